"""Marking one student: each version of the program, and each function within its time."""

import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from ...support.errors import LifeError
from ...support.text import printable
from ..language import _
from . import program
from .exercise import PARAMETERS
from .files import File, Unpacker
from .judge import Habits, Judge
from .marks import Mark, Part, not_judged, wrong
from .versions import Version, versions_in

SECONDS = 5.0  # for all the calls of one function, which take a right one under a tenth of that
MOST_VERSIONS = 5
_LOADING = 20.0  # seconds

_Result = TypeVar("_Result")


def mark(
    student: str, files: list[File], points: Mapping[str, float], stop: threading.Event
) -> Mark:
    """Return a student's marks. Once `stop` is set, raise `CancelledError` instead."""

    def marked(parts: Mapping[str, Part], notes: list[str]) -> Mark:
        scored = {
            name: replace(parts[name], points=possible if parts[name].ok else 0, possible=possible)
            for name, possible in points.items()
        }
        total = round(sum(part.points for part in scored.values()), 6)
        return Mark(student, total, round(sum(points.values()), 6), scored, tuple(notes))

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, unpacker, marks = Path(scratch, "all"), Unpacker(), []
        try:
            unpacker.unpack(files, folder)
            versions = versions_in(folder)
            if not versions:
                raise LifeError(" ".join(unpacker.troubles) or _no_program(files))
            for number, version in enumerate(versions[:MOST_VERSIONS]):
                copy = Path(scratch, str(number))
                parts = _parts(_alone(version, folder, copy), copy, not unpacker.troubles, stop)
                notes = [_chosen(versions, version, folder)] if len(versions) > 1 else []
                marks.append(marked(parts, unpacker.troubles + notes))
                if all(part.ok for part in parts.values()):
                    break
        except CancelledError:
            raise
        except Exception as error:  # Whatever one student hands in, the others must be marked.
            reason = str(error) if isinstance(error, LifeError) else repr(error)
            marks.append(marked(dict.fromkeys(PARAMETERS, not_judged(printable(reason))), []))
    return max(marks, key=lambda mark: mark.points)


def _no_program(files: list[File]) -> str:
    if any(file.suffix == ".mlx" for file in files):
        return _("a live script cannot be run here; save it as a .m file.")
    return _("no .m, .py or .ipynb file defines any of the nine functions.")


def _chosen(versions: list[Version], version: Version, folder: Path) -> str:
    own = [file for file in version.files if not all(file in other.files for other in versions)]
    return _(
        "There are {count} versions. The marks are for the best of the first {tried}: {files}."
    ).format(
        count=len(versions),
        tried=min(len(versions), MOST_VERSIONS),
        files=", ".join(file.relative_to(folder).as_posix() for file in own),
    )


def _alone(version: Version, folder: Path, copy: Path) -> Version:
    """Copy a student's folder without the other versions, and return this one as it is there."""

    def rivals(home: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(home, name) in version.rivals]

    shutil.copytree(folder, copy, ignore=rivals)
    return version._replace(files=[copy / file.relative_to(folder) for file in version.files])


def _parts(
    version: Version, folder: Path, is_complete: bool, stop: threading.Event
) -> dict[str, Part]:
    """Judge each function. After one that does not come back, start afresh for the others."""
    parts: dict[str, Part] = {}
    habits = Habits()
    while waiting := [name for name in PARAMETERS if name not in parts]:
        at_stake = waiting
        try:
            # The process is ended first, and that sets free a thread that waits for it.
            with (
                ThreadPoolExecutor(1) as thread,
                program.opened(folder, version, 2 * _LOADING + SECONDS * len(waiting)) as running,
            ):
                judge = _within(_LOADING, thread, partial(Judge, running, habits), stop)
                for name in waiting:
                    at_stake = [name]
                    if name in judge.parameters:
                        parts[name] = _within(SECONDS, thread, partial(judge.judge, name), stop)
                    else:
                        parts[name] = _absent(name, is_complete and name not in version.functions)
        except LifeError as error:
            habits.runs_away = True
            parts |= dict.fromkeys(at_stake, not_judged(f"{error}."))
    return parts


def _absent(name: str, is_sure: bool) -> Part:
    if is_sure:
        return wrong(_("there is no function {function}.").format(function=name))
    reason = _("no {function} was found that can be called from outside, as the handout has it.")
    return not_judged(reason.format(function=name))


def _within(
    seconds: float, thread: ThreadPoolExecutor, work: Callable[[], _Result], stop: threading.Event
) -> _Result:
    """Return the result of some work, or stop waiting for it."""
    future, deadline = thread.submit(copy_context().run, work), time.monotonic() + seconds
    while not stop.is_set():
        if wait([future], 0.1).done:
            return future.result()
        if time.monotonic() > deadline:
            reason = _("it was still running after {seconds:g} s; look for an endless loop")
            raise LifeError(reason.format(seconds=seconds))
    raise CancelledError
