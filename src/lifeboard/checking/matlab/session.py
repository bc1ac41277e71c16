"""One Octave process, with somebody's program in it, whose functions can be called.

A request is a file of JSON, since `matlab -batch` has no input. The answer is a line of output,
among what the program prints. So the user's text is only ever data. driver/ has the other side.
"""

import json
import os
import shutil
import subprocess
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...support.errors import LifeError
from ..language import _
from ..process import copy_of, limited
from .errors import MatlabError, error_of
from .source import Piece, m_files, read_program
from .stand_ins import prepared, stand_ins
from .user import User

_HERE = Path(__file__).parent
_MARK = b"<lifeboard>"  # begins an answer
_MOST_PRINTED = 1 << 22  # bytes that are kept
_LONGEST_LINE = 1 << 28
_MOST_EVENTS = 300  # pictures and questions, in one call or one pass through a loop
_HOMES = {"XDG_CONFIG_HOME": "~/.config", "XDG_DATA_HOME": "~/.local/share"}  # of `pkg install`
_START = "addpath(getenv('LIFEBOARD_PATH')); lifeboard_main"


def command() -> list[str]:
    """Return the command that starts the driver."""
    if octave := shutil.which("octave-cli"):
        return [octave, "--norc", "--no-history", "--no-window-system", "--quiet", "--eval", _START]
    if matlab := shutil.which("matlab"):
        return [matlab, "-batch", _START]
    raise LifeError(
        _(
            "a Matlab program needs GNU Octave: install it from octave.org, or with "
            "`apt install octave` or `brew install octave`. Or keep each generation with "
            "`frames(:, :, k) = field;`, end with `save frames.mat frames`, and check that file"
        )
    )


@contextmanager
def opened(path: Path, seconds: float) -> Iterator["Session"]:
    """Load a copy of a .m file or a folder. Nothing of it runs until it is called.

    After so many seconds in all, the process is ended, and the block ends in a `LifeError`.
    """
    start = command()
    with copy_of(path) as copy:
        folder = copy if copy.is_dir() else copy.parent
        program = read_program(copy)
        for file in m_files(folder):
            file.unlink()
        code, mail = folder.with_name("code"), folder.with_name("mail")
        code.mkdir()
        mail.mkdir()
        theirs = {name: prepared(piece.code) for name, piece in program.items()}
        for name, text in (stand_ins(theirs.values()) | theirs).items():
            (code / f"{name}.m").write_text(text, "utf-8")
        variables = {
            "LIFEBOARD_PATH": os.pathsep.join(map(str, [code, _HERE / "driver"])),
            "LIFEBOARD_MAIL": str(mail),
            "LIFEBOARD_NUMBER": "1",
            "LIFEBOARD_SECONDS": str(seconds),
            "OMP_NUM_THREADS": "1",
        }
        homes = {key: os.getenv(key) or os.path.expanduser(path) for key, path in _HOMES.items()}
        with limited(
            start,
            folder.parent,
            seconds,
            confined="--norc" in start,  # Matlab needs its licence server
            readable=[Path(home, "octave") for home in homes.values()],
            variables=variables | homes,
            cwd=folder,
            stdout=subprocess.PIPE,
        ) as process:
            assert process.stdout
            yield Session(program, code, mail, process.stdout)


class Session:
    """A program in a running Octave.

    Attributes:
        program: its pieces, by the names that they run under.
        printed: what it has printed.
        drawn: the last pictures that it has drawn.
        user: who answers its questions.
        is_stopped: whether it is in the middle of a run, and waits to be told to resume.
    """

    def __init__(
        self, program: dict[str, Piece], code: Path, mail: Path, output: IO[bytes]
    ) -> None:
        self.program, self.printed = program, bytearray()
        self.drawn: deque[NDArray[Any]] = deque(maxlen=_MOST_EVENTS)
        self.user, self.is_stopped = User(), False
        self._code, self._mail, self._output, self._numbers = code, mail, output, count(1)
        self._replaced: dict[str, str] = {}

    @property
    def functions(self) -> dict[str, Piece]:
        """The author's functions, by the names to `call` them by."""
        return {name: piece for name, piece in self.program.items() if piece.is_function}

    def replace(self, versions: Mapping[str, str]) -> None:
        """Run this code in place of the functions of these names. All others are the author's."""
        wanted = dict(versions)
        for name, piece in self.functions.items():  # also the local functions of those names
            if not piece.is_main and piece.name in versions:
                wanted[name] = versions[piece.name]
        changed = sorted({name for name, _code in wanted.items() ^ self._replaced.items()})
        for name in changed:
            file = self._code / f"{name}.m"
            if name in wanted or name in self.program:
                file.write_text(wanted.get(name) or prepared(self.program[name].code), "utf-8")
            else:
                file.unlink()
        self._replaced = wanted
        if changed:
            self.ask(task="reload", names=changed)

    def rewrite(self, name: str, code: str) -> None:
        """Run other code for a piece, which is still the author's, line for line."""
        (self._code / f"{name}.m").write_text(prepared(code), "utf-8")
        self.ask(task="reload", names=[name])

    def forget(self) -> None:
        """Drop what the program has printed and asked so far."""
        self.printed, self.user = bytearray(), User()

    def call(self, name: str, *arguments: ArrayLike, output: int = 0) -> NDArray[Any]:
        """Return one of a function's results, as floats on two axes or more. See `MatlabError`."""
        values = [packed(argument) for argument in arguments]
        answer = self.ask(task="call", name=name, inputs=values, results=output + 1)
        if (result := unpacked(answer["results"][output])) is None:
            raise MatlabError(_("its result is not a matrix of numbers"))
        return result

    def ask(self, **request: Any) -> dict[str, Any]:
        """Send the driver a request, and return its answer: results, or a stop in a loop.

        Whatever the program draws or asks on the way there is seen to.
        """
        if request["task"] != "resume":
            self._leave()
        for _event in range(_MOST_EVENTS):
            answer = self._exchange(request)
            if "error" in answer:
                theirs = {n: p for n, p in self.program.items() if n not in self._replaced}
                raise error_of(answer["error"], theirs)
            if "results" in answer or "loop" in answer:
                return answer
            request = {"task": "resume"}
            if "prompt" in answer:
                request["text"] = self.user.answer(answer["prompt"], answer["is_text"])
            elif (picture := unpacked(answer["picture"])) is not None:
                self.drawn.append(picture)
        raise MatlabError(_("it kept drawing or asking, and never came to an end"), is_lacking=True)

    def _leave(self) -> None:
        """End what is running. A program may catch that, and stop again."""
        while self.is_stopped:
            self._exchange({"task": "leave"})

    def _exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        draft, file = self._mail / "draft", self._mail / str(next(self._numbers))
        draft.write_text(json.dumps(request))
        draft.replace(file)
        while line := self._output.readline(_LONGEST_LINE):
            printed, mark, text = line.partition(_MARK)
            self.printed += printed[: _MOST_PRINTED - len(self.printed)]
            if mark:
                file.unlink()
                answer: dict[str, Any] = json.loads(text.decode(errors="replace"))
                self.is_stopped = "results" not in answer and "error" not in answer
                return answer
        raise LifeError(_("Octave ended before the program did"))


def packed(value: ArrayLike, kind: str = "double") -> dict[str, Any]:
    """Return a number or a matrix as the driver takes it. The `kind` is a class of Matlab's."""
    array = np.atleast_2d(np.asarray(value, float))
    return {"kind": kind, "size": array.shape, "data": array.ravel("F").tolist()}


def unpacked(value: dict[str, Any]) -> NDArray[Any] | None:
    """Return the matrix that the driver has sent; None if it is something else."""
    if "data" not in value:
        return None
    return np.array(value["data"], float).reshape(value["size"], order="F")
