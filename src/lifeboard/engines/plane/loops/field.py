"""Running a soup on the field until it looks settled.

A sweep works out the awake patches, HALO generations later. A patch that has changed stays awake,
and wakes the neighbours that can see the change. So what has period 1, 2 or 4 sleeps, and is the
same in both copies of the field, `now` and `before`.
"""

import numpy as np

from ..layout import HALO, LAGS, PATCH, SIDE
from .support import (
    Pointer,
    Record,
    call_kernel,
    compiled,
    exported,
    field_at,
    inlined,
    int32s,
    int64s,
    popcount,
    wide,
    words,
)

MIDDLE = SIDE // 2 * (SIDE + 1)
_SWEEPS = 8  # between two looks at the soup
_RIM = 4  # patches, which nothing can cross between two looks
_BUSIEST = 3000  # awake patches, beyond which a soup has exploded
_NORTH = (1 << HALO) - 1
_SOUTH = _NORTH << PATCH - HALO


@inlined
def cells(copy: int, patch: int) -> Pointer:
    """Return a patch's rows, two to a word."""
    return words(copy + 4 * PATCH * patch)


@exported
def begin_soup(address: int, digest: int) -> int:
    """Clear the field, and put in 16x16 cells: two bytes a row, with bit 0 westmost."""
    field = field_at(address)
    for i in range(field.reached):
        patch = wide(int32s(field.touched)[i])
        int32s(field.stamps)[patch] = 0
        for pair in range(PATCH // 2):
            cells(field.now, patch)[pair] = cells(field.before, patch)[pair] = 0
    for row in range(16):  # which no other patch can see yet
        bits = int32s(digest)[row // 2] >> 16 * (row & 1) & 0xFFFF
        int32s(field.now)[PATCH * MIDDLE + HALO + row] = bits << 2 * HALO
    int32s(field.awake)[0] = int32s(field.touched)[0] = MIDDLE
    int32s(field.stamps)[MIDDLE] = -1
    field.count, field.reached, field.age = 1, 1, 0
    for i in range(2 * LAGS):
        int64s(field.hints)[i] = 0
    return 0


@compiled
def sweep(field: Record) -> None:
    count = field.count
    call_kernel(
        field.kernel, field.now, field.before, 4 * PATCH * SIDE, field.awake, count, field.changes
    )
    awake, seeing, seers = int32s(field.awake), int32s(field.seeing), 0
    for i in range(count):  # with no branches, since none could be foreseen
        patch = wide(awake[i])
        for side in range(3):
            rows, middle = int32s(field.changes)[3 * i + side], patch + (side - 1) * SIDE
            for down, edge in ((-1, _NORTH), (0, -1), (1, _SOUTH)):
                seeing[seers] = middle + down
                seers += rows & edge != 0
    stamps, touched = int32s(field.stamps), int32s(field.touched)
    age, reached, count = field.age + HALO, field.reached, 0
    for i in range(seers):
        patch = wide(seeing[i])
        stamp, stamps[patch] = stamps[patch], age
        awake[count] = touched[reached] = patch
        count, reached = count + (stamp != age), reached + (stamp == 0)
    field.age, field.reached, field.count = age, reached, count
    field.now, field.before = field.before, field.now


@compiled
def hint(field: Record) -> int:
    """Return the births and the deaths of the last sweep as one number, or -1 near the rim."""
    total = 0
    for i in range(field.count):
        patch = wide(int32s(field.awake)[i])
        strip, down = divmod(np.uint32(patch), np.uint32(SIDE))
        if min(strip, down) < _RIM or max(strip, down) >= SIDE - _RIM:
            return -1
        now, before = cells(field.now, patch), cells(field.before, patch)
        for pair in range(PATCH // 2):
            total += popcount(now[pair] & ~before[pair]) << 32 | popcount(before[pair] & ~now[pair])
    return total


@exported
def settle(address: int, limit: int) -> int:
    """Run until the hints repeat. Return 0 if the soup outgrows the field or the `limit` first."""
    field = field_at(address)
    past, runs = int64s(field.hints), int64s(field.hints + 8 * LAGS)  # both by lag, from 1
    while field.age < limit and field.count < _BUSIEST:
        for _ in range(_SWEEPS):
            sweep(field)
            if field.count == 0:
                return 1
        latest, regular = hint(field), False
        if latest < 0:
            break
        for lag in range(LAGS):
            runs[lag] = (runs[lag] + 1) * (past[lag] == latest)
            regular |= runs[lag] > lag + 1
        for lag in range(LAGS - 1, 0, -1):
            past[lag] = past[lag - 1]
        past[0] = latest
        if regular:
            return 1
    return 0
