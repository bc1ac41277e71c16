"""Cutting a board into tiles that fit in the cache.

Memory cannot feed the kernel, so each tile is advanced by many generations in one visit. For that
it takes along a halo of as many cells on each cut side, which is worked out twice and thrown away.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..bits import last_word_mask, words_for
from ..edge import Edge
from .kernel import BANDS, Tile, folded_shape

# About half of a second-level cache: the rest goes to conflicts, and to the board passing through.
TILE_BYTES = 600 << 10
DEPTH = 64  # generations in a visit; a halo of one word allows no more


class _Span(NamedTuple):
    """A tile along one axis: it starts at `start` on the board, and its core `margin` later."""

    start: int
    length: int
    margin: int
    core: int


def tiles(shape: tuple[int, int], edge: Edge, depth: int, threads: int) -> list[Tile[int]]:
    """Return tiles whose cores cover a board, good for `depth` generations, for some `threads`."""
    rows, cols = shape
    widest = max(math.isqrt(BANDS * TILE_BYTES), TILE_BYTES // folded_shape(rows, 1)[0])
    columns = list(_spans(cols, -(-cols // widest), depth, 64, edge))
    stride = folded_shape(1, max(span.length for span in columns))[1]
    down = -(-rows // max(1, BANDS * TILE_BYTES // stride - depth))
    while down * len(columns) % threads and down * len(columns) < 8 * threads:
        down += 1  # so that no thread waits long for the others
    return [_tile(shape, edge, y, x) for y in _spans(rows, down, depth, 1, edge) for x in columns]


def whole(shape: tuple[int, int], edge: Edge) -> Tile[int]:
    """Return a board as one tile, which needs no halo, however many generations go by."""
    return _tile(shape, edge, *(_Span(0, side, 0, side) for side in shape))


def _spans(size: int, parts: int, halo: int, unit: int, edge: Edge) -> Iterator[_Span]:
    """Cut an axis into about `parts` spans. They, and their cores, start at multiples of `unit`."""
    core = -(-size // (parts * unit)) * unit
    if core + 2 * (halo + unit) > size:  # a span must not wrap round onto itself
        yield _Span(0, size, 0, size)
        return
    for first in range(0, size, core):
        last = min(size, first + core)
        if edge is Edge.PERIODIC:
            start, after = (first - halo) % size // unit * unit, halo
        else:
            start, after = max(0, first - halo) // unit * unit, min(halo, size - last)
        margin = (first - start) % size
        yield _Span(start, margin + last - first + after, margin, last - first)


def _tile(shape: tuple[int, int], edge: Edge, y: _Span, x: _Span) -> Tile[int]:
    rows, cols = shape
    lines, stride = folded_shape(y.length, x.length)
    return Tile(
        boards=1,
        board_rows=rows,
        row_bytes=8 * words_for(cols),
        top=y.start,
        height=y.length,
        width=x.length,
        left_byte=x.start // 8,
        unwrapped=min(x.length, cols - x.start),
        core_top=y.margin,
        core_left=x.margin,
        core_height=y.core,
        core_byte=(x.start + x.margin) % cols // 8,
        core_words=words_for(x.core),
        last_word_mask=last_word_mask(x.core),
        wrap=0xFF if edge is Edge.PERIODIC else 0,
        fill=0xFF if edge is Edge.ALIVE else 0,
        lines=lines,
        stride=stride,
        last_band=(y.length - 1) // lines,
    )
