"""The examples of the README and the manual, run as they stand.

A page's Python blocks share their names. A line `expression  # value` must print that value. Shell
lines that start with `life` must succeed; in a `console` block, with the output that is shown.
"""

import ast
import re
import shlex

import pytest
from helpers import ROOT
from matplotlib import pyplot

import lifeboard as lb

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_python(code, names):
    lines = code.splitlines()
    for statement in ast.parse(code).body:
        claim = re.search(r"  # (\S.*)", lines[statement.end_lineno - 1])
        if isinstance(statement, ast.Expr) and claim and not claim[1][0].islower():
            assert repr(eval(ast.unparse(statement), names)) == claim[1]
        else:
            exec(ast.unparse(statement), names)


@pages
def test_examples(page, life):
    names = {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if language == "python":
            run_python(code, names)
        elif language == "sh":
            for line in re.findall(r"^life (.*)", code, re.MULTILINE):
                assert life(*shlex.split(line, comments=True))[0] == 0, line
        elif language == "console":
            for line, shown in re.findall(r"^\$ life (.*)\n((?:[^$].*\n|\n)*)", code, re.MULTILINE):
                assert life(*shlex.split(line))[1] == shown
    pyplot.close("all")


@pages
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_every_public_name_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name in lb.__all__:
        assert re.search(rf"`(lb\.)?{name}\b", manual), name
    for owner in (lb.Board, lb.Plane, lb.Pattern, lb.Rule):
        for name in (name for name in dir(owner) if not name.startswith("_")):
            assert re.search(rf"\.{name}\b", manual), name


def test_the_architecture_names_files_that_exist():
    files = {path.as_posix() for folder in ("src", "tests") for path in (ROOT / folder).rglob("*")}
    page = (ROOT / "docs/architecture.md").read_text()
    for name in re.findall(r"`([a-z_/]+\.pyi?|[a-z_/]+/)`", page):
        assert (ROOT / name).exists() or any(f.endswith("/" + name.rstrip("/")) for f in files)
