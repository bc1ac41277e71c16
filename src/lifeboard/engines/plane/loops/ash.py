"""Cutting what a soup has left on the field into clusters, and foreseeing whether they collide."""

import numpy as np

from ..layout import HALO, PATCH, SIDE
from .field import cells
from .hashlife import block, keep_block
from .support import (
    Pointer,
    compiled,
    exported,
    field_at,
    floats,
    inlined,
    int32s,
    lowest_bit,
    pool_at,
    wide,
    words,
)

_TALL = PATCH * SIDE


@inlined
def flip(rows: Pointer, y: int, x: int) -> None:
    strip, col = divmod(np.uint32(x), np.uint32(PATCH))
    rows[_TALL * wide(strip) + y] ^= 1 << HALO + wide(col)


@compiled
def lift(rows: Pointer, ys: Pointer, xs: Pointer, start: int, most: int) -> int:
    """Move the cluster of the cell at `start` from the field to the lists. Return where it ends."""
    flip(rows, wide(ys[start]), wide(xs[start]))
    stop = start + 1
    while start < stop < most:
        y, x = wide(ys[start]), wide(xs[start])
        strip, col = divmod(np.uint32(x), np.uint32(PATCH))
        near = 0  # the 5x5 cells round this one, a byte for each row
        for i in range(5):
            at = _TALL * wide(strip) + y + i - 2
            row = wide(rows[at - _TALL]) >> PATCH | rows[at] | wide(rows[at + _TALL]) << PATCH
            near |= (row >> HALO + wide(col) - 2 & 31) << 8 * i
        while near:
            bit = lowest_bit(np.uint64(near))
            ys[stop], xs[stop] = y + (bit >> 3) - 2, x + (bit & 7) - 2
            flip(rows, wide(ys[stop]), wide(xs[stop]))
            near, stop = near & near - 1, stop + 1
        start += 1
    return stop


@exported
def clusters(address: int, pool: int, lists: int, most: int, out: int) -> int:
    """Write the shape of each group of cells that are within two of each other, and its corner.

    The shapes are blocks of the pool. `out` has three rows of `most` int32: shapes, tops and lefts.
    Return their number, or -1 if there are `most` cells, or a group does not fit in a block.
    """
    field, blocks, found = field_at(address), pool_at(pool), int32s(out)
    rows, ys, xs = int32s(field.now), int32s(lists), int32s(lists + 8 * most)
    count = start = 0
    for i in range(field.reached):
        patch = wide(int32s(field.touched)[i])
        for pair in range(PATCH // 2):
            while cells(field.now, patch)[pair]:
                bit = lowest_bit(cells(field.now, patch)[pair])
                ys[start] = patch % SIDE * PATCH + 2 * pair + (bit >> 5)
                xs[start] = patch // SIDE * PATCH + (bit & 31) - HALO
                stop = lift(rows, ys, xs, start, most)
                top, left = wide(ys[start]), wide(xs[start])
                for j in range(start, stop):
                    top, left = min(top, wide(ys[j])), min(left, wide(xs[j]))
                shape = block(blocks, blocks.count)
                for j in range(16):
                    words(shape)[j] = 0
                for j in range(start, stop):
                    if stop >= most or (ys[j] - top | xs[j] - left) > 31:
                        return -1
                    int32s(shape)[ys[j] - top] |= 1 << xs[j] - left
                found[count], found[most + count] = keep_block(blocks), top
                found[2 * most + count], count, start = left, count + 1, stop
    for j in range(start):
        flip(rows, wide(ys[j]), wide(xs[j]))
    return count


@exported
def may_collide(courses: int, out: int, most: int, count: int) -> int:
    """Return whether a cluster that moves may yet come within two cells of another.

    A shape's course is 6 float64. For each axis, they are the least and the greatest coordinate of
    a box that holds it in all phases, and by how much that box moves in a generation.
    """
    found = int32s(out)
    for i in range(count):
        a = floats(courses + 48 * found[i])
        for j in range(count if a[2] or a[5] else 0):
            b = floats(courses + 48 * found[j])
            first, last = 0.0, np.inf
            for axis in range(2):
                gap = found[(axis + 1) * most + j] - found[(axis + 1) * most + i]
                low = gap + b[3 * axis] - a[3 * axis + 1] - 2
                high = gap + b[3 * axis + 1] - a[3 * axis] + 2
                speed = a[3 * axis + 2] - b[3 * axis + 2]
                if speed:
                    first = max(first, min(low / speed, high / speed))
                    last = min(last, max(low / speed, high / speed))
                elif low > 0 or high < 0:
                    last = -1.0
            if first <= last and (a[2] != b[2] or a[5] != b[5]):
                return 1
    return 0
