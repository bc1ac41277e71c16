"""Calling a student's Python functions. They run in another process, in `python_child.py`."""

import json
import subprocess
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...support.errors import LifeError
from ..language import _, spoken
from ..process import limited
from .program import Answer, Program

# A form is a container, and the type of its cells.
_ARRAY, _LIST = "array int64", "list int64"


@contextmanager
def opened(folder: Path, files: list[Path], seconds: float) -> Iterator[Program]:
    """Start Python in a folder, which the program may change."""
    command = [sys.executable, "-B", "-P", "-m", f"{__name__}_child", spoken()]
    variables = {"OPENBLAS_NUM_THREADS": "1"}
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with limited(command, folder, seconds, variables=variables, **pipes) as process:
        yield _Python(process, files)


class _Python:
    base = 0

    def __init__(self, process: "subprocess.Popen[bytes]", files: list[Path]) -> None:
        self._process, self._files = process, files
        has_numpy = any(b"numpy" in file.read_bytes() for file in files)
        self.forms: tuple[str, ...] = (_ARRAY, _LIST) if has_numpy else (_LIST, _ARRAY)

    def load(self) -> dict[str, tuple[str, ...]]:
        parameters = self._ask("load", list(map(str, self._files)))
        return {name: tuple(theirs) for name, theirs in parameters.items()}

    def use_right(self, names: Collection[str], orders: Mapping[str, tuple[str, ...]]) -> None:
        self._ask("use_right", list(names), orders)

    def call(self, name: str, arguments: Mapping[str, Any], form: str) -> Answer:
        plain = {key: np.asarray(value).tolist() for key, value in arguments.items()}
        answer = Answer(*self._ask("call", name, plain, form))
        return answer if answer.value is None else answer._replace(value=np.array(answer.value))

    def doubt(self) -> str:
        return str(self._ask("doubt"))

    def _ask(self, *request: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        if not (line := self._process.stdout.readline()):
            raise LifeError(_("Python ended before the program did"))
        answer = json.loads(line)
        if "error" in answer:
            raise LifeError(answer["error"])
        return answer["result"]
