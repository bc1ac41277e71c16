import os

import pytest
from hypothesis import HealthCheck, settings

from lifeboard.cli import main
from lifeboard.engines.plane import native

os.environ["MPLBACKEND"] = "agg"
os.environ.pop("LIFEBOARD_THREADS", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def compiled():
    """Compile the plane's engine first, so that no test sees the notice."""
    native.load("plane")
    native.load("soups")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def life(capsys):
    """Run the command in this process. Give its exit status, its output and its notices."""

    def run(*args):
        words = args[0].split() if len(args) == 1 else [str(arg) for arg in args]
        status = main(words)
        return status, *capsys.readouterr()

    return run
