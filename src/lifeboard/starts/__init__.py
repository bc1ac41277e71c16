"""What a start means: its cells, and where they go on a board."""

import numbers
import os
import re
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from ..arguments import board_shape, cell_array
from ..bits import Bounds
from ..cellset import Bitmap
from ..drawable import Drawable
from ..errors import LifeError, did_you_mean
from ..formats.record import Record
from ..quadtree import Quadtree
from ..text import dimensions, printable, quoted
from .exercise import PLACINGS, Placing

DEFAULT_SIZE = 50

StartLike: TypeAlias = "str | os.PathLike[str] | Drawable | ArrayLike | Start | None"


class Start(NamedTuple):
    """A start's cells, and its place in the exercise if it was given by one of those names."""

    record: Record
    placing: Placing | None = None

    def on_board(self, size: Any) -> tuple[tuple[int, int], Bounds, tuple[int, int]]:
        """Return the board's shape, the start's extent, and where that extent's corner goes."""
        record, box = self.record, self.record.extent()
        rows, cols = board_shape(record.shape or DEFAULT_SIZE if size is None else size)
        if self.placing and isinstance(size, numbers.Real):
            rows = cols = self.placing.raised(record.name or "", rows)
        if box.height > rows or box.width > cols:
            needed = dimensions(box.height, box.width)
            raise LifeError(
                f"{printable(record.name or 'the start')} does not fit on a board of "
                f"{dimensions(rows, cols)}: it needs {needed} cells (width x height); use "
                f"--size {needed}, or size=({quoted(box.height)}, {quoted(box.width)}) in Python, "
                "or more"
            )
        if self.placing:
            return (rows, cols), box, self.placing.corner((rows, cols), box.height, box.width)
        return (rows, cols), box, ((rows - box.height) // 2, (cols - box.width) // 2)


def resolve(start: StartLike) -> Start:
    """Return what a name, a pattern, a world, an array or None stands for."""
    if isinstance(start, Start):
        return start
    if start is None:
        return Start(Record(Quadtree.empty()))
    if isinstance(start, Drawable):
        return Start(start._record())
    if isinstance(start, str):
        return _named(start)
    if isinstance(start, numbers.Real):
        raise LifeError(f"{quoted(start)} is not a start; for an empty board, pass it as size=")
    array = cell_array(start)
    return Start(Record(Bitmap.of(array), shape=(array.shape[0], array.shape[1])))


def _named(text: str) -> Start:
    for name, placing in PLACINGS.items():
        if re.sub(r"[\s\-_']", "", text.lower()) == name.replace("-", ""):
            array = cell_array([[cell == "O" for cell in row] for row in placing.rows.split()])
            return Start(Record(Bitmap.of(array), name=name), placing)
    raise LifeError(
        f"there is no pattern {quoted(text)}{did_you_mean(text, [*PLACINGS, 'random'])}; "
        f"choose from {', '.join(PLACINGS)}"
    )
