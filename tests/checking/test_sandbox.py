"""A program reaches nothing but its own files, and does not outlive lifeboard."""

import glob
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from helpers import LIFE, program

import lifeboard as lb
from lifeboard.checking.runners import process, sandbox

STEP = """
import numpy as np
def step(grid):
    n = sum(np.roll(grid, (r, c), (0, 1)) for r in (-1, 0, 1) for c in (-1, 0, 1)) - grid
    return ((n == 3) | (n == 2) & (grid == 1)).astype(int)
"""


@pytest.fixture(autouse=True)
def landlock():
    """Give Landlock's version. The kernel is asked, so that a broken probe skips nothing."""
    py_landlock = pytest.importorskip("py_landlock")
    try:
        return py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        pytest.skip("this kernel has no Landlock")


def outcome(code):
    """Return what some Python prints in the sandbox, or the name of its error."""
    Path("work").mkdir(exist_ok=True)
    script = f"try:\n    exec({code!r})\nexcept OSError as e:\n    print(type(e).__name__)"
    command = [sys.executable, "-c", script]
    with process.limited(command, Path("work").absolute(), 60, stdout=subprocess.PIPE) as child:
        return child.stdout.read().decode().strip()


def test_the_probe_passes():
    assert sandbox.works()


@pytest.mark.parametrize(
    "code",
    [
        "print(open('../other.txt').read())",
        "open('../other.txt', 'w').write('lost')",
        "open('../new.txt', 'w')",
        "import os; os.remove('../other.txt')",
        "import os; os.listdir('..')",
        "import os; os.symlink('../other.txt', 'link'); open('link', 'a').write('more')",
        "import os; open(f'/proc/{os.getppid()}/environ').read()",
    ],
)
def test_other_files_are_out_of_reach(code):
    Path("other.txt").write_text("mine")
    assert outcome(code) == "PermissionError"
    assert (sorted(os.listdir()), Path("other.txt").read_text()) == (["other.txt", "work"], "mine")


def test_its_own_files_and_the_packages_are_not():
    code = (
        "import numpy, tempfile; tempfile.mkstemp(); numpy.save('a', 7); print(numpy.load('a.npy'))"
    )
    assert outcome(code) == "7"


def test_a_file_has_a_limit():
    assert outcome("open('a', 'w').truncate(65 << 20)") == "OSError"


def test_variables_stay_behind(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    assert (
        outcome("import os; print(os.getenv('COURSE_TOKEN'), 'PATH' in os.environ)") == "None True"
    )


def test_there_is_no_tcp(landlock):
    if landlock < 4:
        pytest.skip("this kernel cannot deny it")
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.create_connection({server.getsockname()})"
        assert outcome(code) == "PermissionError"


def test_nor_any_signal(landlock):
    if landlock < 6:
        pytest.skip("this kernel cannot deny it")
    assert outcome(f"import os; os.kill({os.getpid()}, 0)") == "PermissionError"


@pytest.mark.parametrize("suffix", [".py", ".m"])
def test_one_submission_cannot_overwrite_another(suffix):
    Path("class").mkdir()
    other = Path("class/notes.py").absolute()
    other.write_text("# mine")
    code = f"def Glider(N):\n    open('{other}', 'w')"
    if suffix == ".m":
        program("octave-cli")
        code = f"function field = Glider(N)\nfield = fopen('{other}', 'w');\nend"
    Path("class/anna").mkdir()
    Path(f"class/anna/Glider{suffix}").write_text(code)
    assert len(lb.grade("class")) == 2
    assert other.read_text() == "# mine"


@pytest.mark.parametrize("command", ["check class/eva/a.py", "grade class --json"])
def test_a_link_does_not_bring_a_file_in(life, command):
    Path("class/eva").mkdir(parents=True)
    Path("exam.txt").write_text("forty-two")
    Path("class/eva/link.txt").symlink_to("../../exam.txt")
    Path("class/eva/a.py").write_text(
        "def Glider(N):\n    raise ValueError(open('link.txt').read())\nGlider(9)"
    )
    _, out, err = life(command)
    assert ("FileNotFoundError" in out + err, "forty-two" in out + err) == (True, False)


@pytest.mark.parametrize("module", ["multiprocessing", "multiprocessing.dummy"])
def test_a_program_may_have_a_pool(module):
    Path("a.py").write_text(
        f"from {module} import Pool, Value\nValue('i', 0)\n{STEP.replace('step', 'one')}"
        "def step(grid):\n    with Pool(2) as pool:\n        return pool.map(one, [grid])[0]"
    )
    assert lb.check("a.py:step").ok


def test_a_refusal_names_the_sandbox():
    Path("a.py").write_text(f"open({str(Path('a.py').absolute())!r})")
    assert "the sandbox" in str(lb.check("a.py"))


def test_without_a_sandbox_a_program_is_still_checked(monkeypatch):
    monkeypatch.setattr(sandbox, "works", lambda: False)
    sandbox._note_unconfined.cache_clear()
    Path("a.py").write_text(STEP)
    with pytest.warns(lb.LifeWarning, match="unconfined"):
        assert lb.check("a.py").ok


@pytest.mark.parametrize("ending", ["SIGKILL", "SIGHUP"])
def test_no_child_outlives_the_command(ending):
    Path("a.py").write_text(
        "import os\nif not os.fork():\n    os.setsid()\n    if os.fork():\n        os._exit(0)\n"
        "    open('running', 'w')\nos.read(os.pipe()[0], 1)"
    )
    (scratch := Path("scratch").absolute()).mkdir()
    with subprocess.Popen([*LIFE, "check", "a.py"], env=os.environ | {"TMPDIR": scratch}) as life:
        while not glob.glob(f"{scratch}/**/running", recursive=True) and life.poll() is None:
            time.sleep(0.05)
        children = psutil.Process(life.pid).children(recursive=True)
        life.send_signal(getattr(signal, ending))
    assert len(children) >= 3  # the warden, the program, and an orphan in a session of its own
    _, alive = psutil.wait_procs(children, timeout=5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


@pytest.mark.slow
def test_a_build_and_a_command_are_confined_too():
    program("cc")
    other = Path("other.h").absolute()
    other.write_text("int mine;\n")
    Path("work").mkdir()
    Path("work/life.c").write_text(f'#include "{other}"\nint main(void) {{}}\n')
    with pytest.raises(lb.LifeError, match="Permission denied"):
        lb.check("work/life.c")
    assert "Permission denied" in str(lb.check("work", run=f"rm {shlex.quote(str(other))}"))
    assert other.exists()
