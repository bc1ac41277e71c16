"""Running somebody's .py file or notebook in this process, until it has shown enough.

It changes the process for good, so it is for a process that was started for the purpose.
"""

import _thread
import ast
import builtins
import importlib.util
import json
import os
import random
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ...support.errors import LifeError
from ...support.text import printable
from ..language import _
from .stand_ins import Enough, Screen

_FRAMES = 90  # a program may draw and pause several times in each generation
_SECONDS = 2.0  # of its own processor time, for all of its main program


@dataclass
class Program:
    """A file that has been run."""

    path: Path
    source: str
    module: ModuleType
    screen: Screen = field(default_factory=Screen)
    troubles: list[str] = field(default_factory=list)  # what went wrong on the way

    @property
    def namespace(self) -> dict[str, Any]:
        return vars(self.module)

    @property
    def trouble(self) -> str:
        """The first thing that went wrong, if any did."""
        if missing := self.screen.missing:
            return _("{module} was missing; install it.").format(module=printable(missing[0]))
        return _("it raised {error}").format(error=self.troubles[0]) if self.troubles else ""


def load(path: Path) -> Program:
    """Return a file that has been run with stand-ins. See `opened` and `run`."""
    program = opened(path)
    run(program)
    return program


def opened(path: Path) -> Program:
    """Return a program that is ready to run, in its folder, as the main module."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = str(path)
    program = Program(path, _source(path), module)
    program.screen.install()
    # `bounded` needs this signal, and a job in the background begins with it ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.chdir(path.parent)
    sys.path.insert(0, str(path.parent))
    sys.argv = [path.name]
    random.seed(1)
    np.random.seed(1)
    return program


def run(program: Program) -> None:
    """Run each statement. If one fails, or is stopped, the definitions below it still count."""
    try:
        tree = ast.parse(program.source, program.path)
    except (SyntaxError, ValueError) as error:
        raise LifeError(
            printable(_("Python 3 cannot read it: {error}").format(error=error))
        ) from None
    program.namespace["__undefined__"] = _undefined(tree)
    future = [s for s in tree.body if isinstance(s, ast.ImportFrom) and s.module == "__future__"]
    seconds = _SECONDS
    for statement in tree.body:
        code = compile(ast.Module([*future, statement], []), program.path, "exec")
        is_import, start = isinstance(statement, ast.Import | ast.ImportFrom), time.process_time()
        try:
            with bounded(program.screen, _FRAMES, 5 * _SECONDS if is_import else max(seconds, 0.2)):
                exec(code, program.namespace)
        except (Enough, SystemExit):
            pass
        except Exception as error:
            program.troubles.append(describe(error, program.path.parent))
        seconds -= 0 if is_import else time.process_time() - start


@contextmanager
def bounded(screen: Screen, frames: int, seconds: float) -> Iterator[None]:
    """End a block with `Enough` when it has shown so many frames, or has taken so long."""
    on_frame, left, done = screen.on_frame, frames, threading.Event()
    deadline = time.process_time() + seconds

    def count_frame() -> None:
        nonlocal left
        on_frame()
        if (left := left - 1) < 0:
            raise Enough

    def interrupt() -> None:
        while not done.wait(0.05):
            if time.process_time() > deadline:  # again and again, as the program may catch it
                _thread.interrupt_main()

    screen.on_frame, timer = count_frame, threading.Thread(target=interrupt, daemon=True)
    try:
        try:
            timer.start()
            yield
        finally:
            done.set()
            timer.join()
    except KeyboardInterrupt:
        raise Enough from None
    finally:
        screen.on_frame = on_frame


def describe(error: BaseException, folder: Path) -> str:
    """Return an exception with the last line at which it was in a file of this folder."""
    own = [
        f for f in traceback.extract_tb(error.__traceback__) if folder in Path(f.filename).parents
    ]
    kind, message = type(error).__name__, str(error)[:300]
    if isinstance(error, PermissionError):
        message += _("; the sandbox gives it only the files in its own folder, and no network")
    if not own:
        return printable(f"{kind}: {message}")
    text = _("{kind} in line {line} of {file}").format(
        kind=kind, line=own[-1].lineno, file=Path(own[-1].filename).name
    )
    code = f" ({own[-1].line})" if own[-1].line and not own[-1].filename.endswith(".ipynb") else ""
    return printable(f"{text}{code}: {message}")


def _source(path: Path) -> str:
    if path.suffix.lower() != ".ipynb":
        try:
            source = importlib.util.decode_source(path.read_bytes())
        except (SyntaxError, ValueError) as error:
            text = _("Python 3 cannot read it: {error}").format(error=error)
            raise LifeError(printable(text)) from None
        as_python_3 = re.sub(r"(?m)^([ \t]*)print +([^(\n].*?),?[ \t]*$", r"\1print(\2)", source)
        return as_python_3 if not _is_python(source) and _is_python(as_python_3) else source
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError):
        raise LifeError(_("this is no notebook of today's format; save it again")) from None
    # IPython's own lines are left out, and so is a cell that is still no Python.
    sources = [
        re.sub(r"(?m)^(\s*)(?:%timeit|%time)? *(?:[%!].*)", r"\1pass", each) for each in sources
    ]
    return "\n".join(each if _is_python(each) else "\n" * each.count("\n") for each in sources)


def _is_python(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError):
        return False
    return True


def _undefined(tree: ast.Module) -> set[str]:
    """Return the names that a file uses and does not set, which an `import *` may give."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return {node.id for node in names} - assigned - set(vars(builtins))
