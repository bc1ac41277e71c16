"""Calling a student's functions by the handout's names, in Python or in Matlab."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..language import _
from ..runners.octave import runner as octave
from ..runners.octave.source import pieces_of
from ..runners.python import runner as python
from ..runners.runner import CallError, Runner, Value
from . import right
from .exercise import PARAMETERS, function_named
from .versions import Version

_EVENTS = 5  # for which a script may run, to set what its functions need


class Answer(NamedTuple):
    """What a call gave.

    Attributes:
        value: as floats; None if the call failed.
        form: the kind of grid in which the program gave a field.
        error: why it failed, as a clause that names any line.
        is_sure: False if the failure may be ours, or this computer's.
    """

    value: NDArray[Any] | None
    form: str = ""
    error: str = ""
    is_sure: bool = True


@contextmanager
def opened(folder: Path, version: Version, seconds: float) -> Iterator["Program"]:
    """Start a student's program on a copy of a folder."""
    if version.is_matlab:
        running = octave.opened(folder, seconds)
    else:
        running = python.opened(folder, seconds, version.files)
    with running as runner:
        yield Program(runner, version)


class Program:
    """A student's program. Its methods raise `LifeError` if its process has ended.

    Attributes:
        forms: the kinds of grid in which a field can be passed, the usual one first.
    """

    def __init__(self, runner: Runner, version: Version) -> None:
        self.base, self.forms = runner.base, ["double"]
        self._runner, self._version = runner, version
        self._names: dict[str, str] = {}  # under which each of the nine runs
        self._parameters: dict[str, tuple[str, ...]] = {}
        self._orders: Mapping[str, tuple[str, ...]] = {}

    def load(self) -> dict[str, tuple[str, ...]]:
        """Return the parameters of those of the nine functions that can be called."""
        if not self._version.is_matlab:
            # The script is left before it calls one of the nine, which may never return.
            event, events = self._runner.start("", {}), 0
            while event.kind != "end" and not function_named(event.stop) and events < _EVENTS:
                event, events = self._runner.resume(mute=True), events + (event.kind != "stop")
        self._runner.replace({})
        # Of glider and Glider, the handout's spelling counts.
        functions = sorted(self._runner.functions("").items(), key=lambda f: f[0] not in PARAMETERS)
        for name, function in functions:
            known = function_named(name) or function_named(function.alias)
            if known and known not in self._names and "." not in name:
                count = max(function.required, len(PARAMETERS[known]))
                usual = PARAMETERS[known] if function.is_variadic else ()
                self._names[known] = name
                self._parameters[known] = tuple(function.parameters[:count]) or usual
                self.forms = [k for k in function.grids if k in ("double", "list", "array int64")]
        return self._parameters

    def use_right(self, names: Collection[str], orders: Mapping[str, tuple[str, ...]]) -> None:
        """Put right versions of these functions in place, and the student's of all others.

        Each takes its parameters in the order that is given for it.
        """
        code = right.in_matlab if self._version.is_matlab else right.in_python
        self._runner.replace({self._names.get(n, n): code(n, orders[n]) for n in names})
        self._orders = orders

    def call(self, name: str, arguments: Mapping[str, Any], form: str) -> Answer:
        """Call a function. The arguments have the handout's names, and i and j count from 0."""
        given = {key: _value(key, each, form, self.base) for key, each in arguments.items()}
        theirs = dict(zip(self._orders[name], self._parameters[name], strict=False))
        of_the_script = {key: each for key, each in given.items() if key in ("N", "rule")}
        try:
            passed = {parameter: given[key] for key, parameter in theirs.items()}
            values = self._runner.call(self._names[name], passed, of_the_script).values
        except CallError as error:
            return Answer(None, error=str(error), is_sure=error.is_sure)
        # A start may give its N too, and a function may work in place.
        grids = (v for path, v in values.items() if path.startswith("result") and np.ndim(v.data))
        result = next(grids, values.get("result", Value("literal")))
        if result.kind == "literal" and result.data is None and "field" in theirs:
            field = values.get(theirs["field"], result)
            is_changed = not np.array_equal(field.data, arguments["field"])
            is_in_place = name == "next_iteration" or (name == "add_boundaries" and is_changed)
            result = field if is_in_place else result
        return _answer(result)

    def doubt(self) -> str:
        """Return a reason why a function that fails here may work for its author, or ""."""
        if self._runner.lack:
            return self._runner.lack
        files = self._version.files if self._version.is_matlab else ()
        functions = (p for file in files for p in pieces_of(file, "") if p.is_function)
        if any(re.search(r"\b(?:global|evalin)\b", piece.bare) for piece in functions):
            return _("it fails by itself, but may need the script's global variables.")
        return ""


def _value(key: str, value: Any, form: str, base: int) -> Value:
    if key != "field":
        return Value("literal", int(value) + base * (key in ("i", "j")))
    return Value(form, np.asarray(value, np.int64))


def _answer(result: Value) -> Answer:
    if result.kind == "ragged":
        return Answer(None, error=_("the rows of its result differ in length."))
    if result.kind == "literal" and result.data is None:
        return Answer(None, error=_("it returns nothing."))
    if np.asarray(result.data).dtype.kind not in "biuf":
        return Answer(None, result.kind, _("its result is not a matrix of numbers"), is_sure=False)
    return Answer(np.asarray(result.data, float), result.kind)
