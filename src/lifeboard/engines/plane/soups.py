"""A machine for running one small soup after another. `loops/soups.py` has its loops."""

import numpy as np

from .. import jit
from . import kernel, native
from .store import Store
from .tiles import Tiles

_TILES = 100_000
_MOST_CELLS = 10_000
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class SoupMachine:
    """Runs soups under one rule, for one thread. It gives each shape of cluster a number."""

    def __init__(self, rule: int) -> None:
        self._code = kernel.compiled(rule, jit.host())
        address = self._code.address("middle")
        self._tiles = Tiles(
            np.zeros((0, 2), np.int64), np.zeros((0, 32), np.uint32), address, _TILES
        )
        self._store = Store(address, 1 << 40)
        self._soup = np.zeros(32, np.uint8)
        self._found = np.zeros((_MOST_CELLS, 3), np.int64)
        self._arrays = (
            self._soup,
            np.zeros(64, np.int64),
            np.zeros(_MOST_CELLS, np.int64),
            self._found,
        )
        self._digest, self._history, self._scratch, self._out = (
            a.ctypes.data for a in self._arrays
        )

    @property
    def generation(self) -> int:
        """How far the present soup has come."""
        return self._tiles.age

    def begin(self, digest: bytes) -> None:
        """Start on 16 rows of two bytes, whose high bits are the westmost."""
        self._soup.data[:] = digest.translate(_REVERSED)
        native.call("begin_soup", self._tiles.address, self._digest)

    def settle(self, limit: int) -> list[list[int]] | None:
        """Run until the soup looks settled, and return its clusters as [shape, top, left].

        None means that it reached the `limit`, or grew too large.
        """
        blocks = self._store.blocks
        if blocks.free < 2 * _MOST_CELLS:
            self._store.reserve(blocks, 2 * _MOST_CELLS)
        if not native.call("settle", self._tiles.address, self._history, limit):
            return None
        count = native.call(
            "clusters", self._tiles.address, blocks.address, self._scratch, _MOST_CELLS, self._out
        )
        return None if count < 0 else list(self._found[:count].tolist())

    def cells(self, shape: int) -> frozenset[tuple[int, int]]:
        """Return the cells of a shape."""
        rows = self._store.blocks.items[shape].view(np.uint8).reshape(32, 4)
        live = np.argwhere(np.unpackbits(rows, axis=1, bitorder="little"))
        return frozenset((row, col) for row, col in live.tolist())
