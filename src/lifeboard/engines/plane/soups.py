"""A machine for running one soup after another, on a field of its own."""

import numpy as np

from .. import jit
from . import field, native
from .layout import FIELD, LAGS, PATCH, SIDE
from .store import Pool

_MOST_CELLS = 10_000
_MOST_SHAPES = 200_000
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class SoupMachine:
    """Runs soups under one rule, for one thread. It gives each shape of cluster a number.

    Attributes:
        courses: for each shape and axis, the two ends of a box that holds it, and their speed. The
            caller fills them in, for `may_collide`.
    """

    def __init__(self, rule: int) -> None:
        self._code, self._record = field.compiled(rule, jit.host()), np.zeros(1, FIELD)
        self._record["kernel"], self._age = self._code.address("advance"), self._record["age"]
        sizes = dict.fromkeys(["now", "before"], PATCH * SIDE**2) | {"hints": 4 * LAGS}
        sizes |= dict.fromkeys(["stamps", "awake", "changes", "seeing", "touched"], 9 * SIDE**2)
        # Memory costs nothing until it is written to, and soups stay near the middle.
        self._arrays = {name: np.zeros(size, np.int32) for name, size in sizes.items()}
        for name, array in self._arrays.items():
            self._record[name] = array.ctypes.data
        self._shapes = Pool(32, np.uint32, True)
        self._shapes.resize(_MOST_SHAPES)
        self.courses = np.zeros((_MOST_SHAPES, 2, 3))
        self._soup, self._found = np.zeros(32, np.uint8), np.zeros((7, _MOST_CELLS), np.int32)
        arrays = self._record, self._soup, self.courses, self._found, self._found[3:]
        self._field, self._digest, self._courses, self._out, self._lists = (
            array.ctypes.data for array in arrays
        )

    @property
    def generation(self) -> int:
        """How far the present soup has come."""
        return int(self._age[0])

    def begin(self, digest: bytes) -> None:
        """Start on 16 rows of two bytes, whose high bits are the westmost."""
        self._soup.data[:] = digest.translate(_REVERSED)
        native.call("begin_soup", self._field, self._digest)

    def settle(self, limit: int) -> list[int] | None:
        """Run until the soup looks settled, and return the shapes of its clusters.

        None means that it reached the `limit`, or grew too large.
        """
        if not native.call("settle", self._field, limit):
            return None
        count = native.call(
            "clusters", self._field, self._shapes.address, self._lists, _MOST_CELLS, self._out
        )
        return None if count < 0 else list(self._found[0, :count].tolist())

    def may_collide(self, shapes: list[int]) -> bool:
        """Return whether any of the clusters that `settle` gave may yet meet."""
        return bool(native.call("may_collide", self._courses, self._out, _MOST_CELLS, len(shapes)))

    def cells(self, shape: int) -> list[tuple[int, int]]:
        """Return the cells of a shape."""
        rows = self._shapes.items[shape].view(np.uint8)
        live = np.flatnonzero(np.unpackbits(rows, bitorder="little"))
        return [divmod(place, 32) for place in live.tolist()]
