"""Running a soup on tiles until it looks settled, and cutting what is left into clusters."""

import numpy as np

from ..layout import REACH
from .hashlife import block, keep_block
from .support import (
    Record,
    compiled,
    exported,
    int32s,
    int64s,
    pool_at,
    popcount,
    tiles_at,
    wide,
    words,
)
from .tiles import cells, link_up, links, slot_of, sweep, tile_at

_BUSIEST = 2000  # awake tiles, beyond which a soup has exploded
_HISTORY = 64


@exported
def begin_soup(address: int, digest: int) -> int:
    """Clear the tiles, and put in 16x16 cells: two bytes a row, with bit 0 westmost."""
    tiles = tiles_at(address)
    for tile in range(tiles.count - 1, 0, -1):  # backwards, so that no probe meets a gap
        place = int64s(tiles.places + 16 * tile)
        int32s(tiles.index)[slot_of(tiles, place[0], place[1])] = 0
        for i in range(32):
            words(cells(tiles, tile, 0))[i] = 0
        for i in range(8):
            links(tiles, tile, 0)[i] = 0
    tiles.count, tiles.phase, tiles.awake, tiles.last, tiles.before_last, tiles.age = (
        1,
        0,
        0,
        0,
        0,
        0,
    )
    tile = tile_at(tiles, wide(0), wide(0))
    for row in range(16):
        int32s(cells(tiles, tile, 0))[row] = int32s(digest)[row // 2] >> 16 * (row & 1) & 0xFFFF
    link_up(tiles, tile, wide(1))
    return 0


@compiled
def awake_population(tiles: Record) -> int:
    total = 0
    for i in range(tiles.awake):
        for word in range(16):
            total += popcount(words(cells(tiles, int32s(tiles.lists)[i], 0))[word])
    return total


@exported
def settle(address: int, history: int, limit: int) -> int:
    """Run until the awake tiles' population repeats. Return 0 if it does not by the `limit`.

    It is looked at every 32 generations, so lags of 1, 3 and 15 cover the periods that soups leave.
    """
    tiles, past = tiles_at(address), int64s(history)
    while tiles.age < limit and tiles.awake < _BUSIEST and tiles.count + 20 * _BUSIEST < tiles.room:
        sweep(tiles, wide(REACH))
        sweep(tiles, wide(REACH))
        tiles.age += 2 * REACH
        now = tiles.age // (2 * REACH)
        past[now % _HISTORY] = awake_population(tiles)
        if tiles.awake == 0:
            return 1
        for lag, times in ((1, 3), (3, 5), (15, 16)):
            same = 0
            while (
                same < times
                and now - same - lag > 0
                and past[(now - same) % _HISTORY] == past[(now - same - lag) % _HISTORY]
            ):
                same += 1
            if same == times:
                return 1
    return 0


@exported
def clusters(address: int, pool: int, scratch: int, most: int, out: int) -> int:
    """Write (block, top, left) for each group of cells that are within two of each other.

    Return their number, or -1 if there are over `most` cells, or a group does not fit in a block.
    """
    tiles, blocks = tiles_at(address), pool_at(pool)
    ys, xs, count = int32s(scratch), int32s(scratch + 4 * most), 0
    for tile in range(1, tiles.count):
        place = int64s(tiles.places + 16 * tile)
        for pair in range(16):
            word = words(cells(tiles, tile, 0))[pair]
            while word:
                if count == most:
                    return -1
                bit = popcount(~word & word - np.uint64(1))
                ys[count], xs[count] = (
                    32 * place[0] + 2 * pair + (bit >> 5),
                    32 * place[1] + (bit & 31),
                )
                word, count = word & word - np.uint64(1), count + 1
    found = start = 0
    while start < count:
        stop, top, left = start + 1, wide(ys[start]), wide(xs[start])
        i = start
        while i < stop:  # the group is gathered at the front of what is left
            y, x = wide(ys[i]), wide(xs[i])
            top, left = min(top, y), min(left, x)
            for j in range(stop, count):
                if np.uint64(ys[j] - y + 2) <= 4 and np.uint64(xs[j] - x + 2) <= 4:
                    ys[j], xs[j], ys[stop], xs[stop] = ys[stop], xs[stop], ys[j], xs[j]
                    stop += 1
            i += 1
        rows = int32s(block(blocks, blocks.count))
        for row in range(32):
            rows[row] = 0
        for i in range(start, stop):
            if ys[i] - top > 31 or xs[i] - left > 31:
                return -1
            rows[ys[i] - top] |= 1 << xs[i] - left
        record = int64s(out + 24 * found)
        record[0], record[1], record[2] = keep_block(blocks), top, left
        found, start = found + 1, stop
    return found
