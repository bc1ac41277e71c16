"""Judging a program by what it showed while it ran."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cells.bits import Cells
from ..cells.cellset import window
from ..cells.snapshot import Snapshot
from ..formats import plain
from ..formats.plain.words import is_prose
from ..formats.request import Reading, Request
from ..support.errors import LifeError, question_in
from . import frames, likeness, rings
from .evidence import Evidence, Question
from .language import _
from .likeness import Kind
from .mistakes import Steps
from .verdict import Verdict

_ESCAPE = re.compile(r"\x1b(?:\[[\d;?]*[a-ln-zA-Z]|c)")  # any but one that sets a colour
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MOST_FRAMES = 200


def judge(evidence: Evidence, question: Question) -> Verdict | None:
    """Return the verdict on the frames that are most like Life, or None if none is sure to be."""
    shown = [evidence.drawn, _printed(evidence.printed)]
    films = [
        (likeness.of(Steps(film[:-1], film[1:]), question.rule), -place, film)
        for place, arrays in enumerate([*shown, *evidence.held.values()])
        for film in _films(arrays)
    ]
    if not films:
        return None
    like, place, film = max(films, key=lambda each: (each[0], min(len(each[2]), 3), each[1]))
    if like.kind is Kind.NOTHING:
        return None
    is_a_variable = -place >= len(shown)
    if question.bordered is None and not question.shape and rings.is_dead(film[1:]):
        # A dead ring is a part of the board, unless the program gives a sign of it.
        question = replace(question, bordered=None if evidence.mentions_ring else False)
    found = frames.judge(film, evidence.base, question, start=None)
    if found.conclusive and not found and not found.mistake:
        # What is shown may be a window on a larger board, or only some of the generations.
        shapes = {arrays[0].shape for arrays in evidence.held.values() if arrays}
        with_ring = film.shape[1] + 2, film.shape[2] + 2
        is_whole = is_a_variable or film.shape[1:] in shapes or with_ring in shapes
        if not is_whole or like.kind is Kind.NEAR:
            return None
    source = _("It was watched as it ran.")
    return replace(found, explanation=f"{found}\n{source}")


def _films(arrays: Sequence[NDArray[Any]]) -> Iterator[Cells]:
    """Yield the arrays of the usual shape as frames, with each of their two values for alive."""
    shapes = Counter(array.shape for array in arrays if array.ndim == 2 and min(array.shape) > 2)
    if not shapes:
        return
    usual = [array for array in arrays if array.shape == shapes.most_common(1)[0][0]]
    stack = np.stack(usual[:_MOST_FRAMES])
    changes = (stack[1:] != stack[:-1]).any(axis=(1, 2))  # a frame may be shown more than once
    stack = stack[np.r_[True, changes]]
    values = np.unique(stack)
    for dead in values if len(values) == 2 else ():
        film = (stack != dead).astype(np.uint8)
        while len(film) > 1 and film[0].sum() <= 2:  # it was shown before its start was put on it
            film = film[1:]
        if len(film) > 1:
            yield film


def _printed(text: str) -> list[Cells]:
    """Return the grids in a text, which blank lines, words or a cleared screen set apart."""
    lines = _ESCAPE.sub("\n\n", _COLOUR.sub("", text)).replace("]]\n", "]]\n\n").split("\n")
    parted = "\n".join("" if is_prose(line) else line for line in lines)
    grids = []
    for block in re.split(r"\n\n+", parted)[:_MOST_FRAMES]:
        with suppress(LifeError):
            grid = _grid(block) if block.count("\n") > 1 else None
            if grid and (box := grid.topology.box):
                grids.append(window(grid.cells, box))
    return grids


def _grid(text: str) -> Snapshot | None:
    """Return a printed grid. Either of two symbols may be taken for alive, since both are tried."""
    try:
        return plain.read(text, Request(), as_board=True)
    except LifeError as error:
        choices = question.choices if (question := question_in(error)) else ()
        symbols = [str(each.options["alive"]) for each in choices if "alive" in each.options]
        if not symbols:
            raise
        return plain.read(text, Request(reading=Reading(alive=min(symbols))), as_board=True)
