"""The fate of cells that cannot be traced: in any family of rules, and on tubes and strips.

States may change while the population stays the same, so the cells themselves are compared. They
have settled when all recur together, or when they are groups that each recur and can never meet.
"""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice, pairwise, repeat
from typing import NamedTuple

import numpy as np

from ..cells.algebra import Compact, by_state, combined, flat, size_of, within
from ..cells.celllist import EMPTY, CellList, among, keys_of
from ..cells.cellset import places
from ..cells.operations import Operation
from ..cells.topology import PLANE
from ..evolution.ash import MAX_TRACED
from ..evolution.periods import MULTIPLES, Recurrence, first_gain, period_at, steady_gain
from ..evolution.plane_state import PlaneState
from ..rules.larger_than_life import LargerThanLife
from ..rules.rule import definition_of, strobes
from ..views.progress import progress
from .findings import Findings, fate, first_generation, growing, kind_of

_FIRST_LOOK = 64  # generations
_SHORT_SHARE = 24  # in cells that were still growing, the longest period sought is age / this
_COUNTED = 96, 192, 384, 1024  # generations in a row; a period of growth must fit three times
_CHEAP = 1000  # optional checks get the budget of work divided by this
_SPARE_DOUBLINGS = 2  # the last doublings in a check of growth, made only if they are cheap
_WORK_PER_CELL = 200_000  # places times generations, for each cell of the largest population


class _PeriodicPart(NamedTuple):
    """Cells that recur when they are left to themselves."""

    now: PlaneState
    recurs: Recurrence

    def at(self, generation: int) -> Compact:
        """Return its cells at any generation, as if it had always been there."""
        periods, rest = divmod(generation - self.now.generation, self.recurs.period)
        cells = self.now.after(rest).cells
        return cells.shifted(periods * self.recurs.dy, periods * self.recurs.dx)

    def velocity(self, axis: int) -> Fraction:
        return Fraction(self.recurs.dx if axis else self.recurs.dy, self.recurs.period)


def fate_of(start: PlaneState, limit: int, max_cells: int) -> Findings:
    """Return the fate of `start`, giving up after `limit` generations or above `max_cells`."""
    before, now, age = start, start, 0
    with progress("Identifying", limit) as show:
        while now.cells.population <= max_cells:
            gained = now.cells.population - before.cells.population
            is_last = age >= limit or not _affordable(now, max(age, _FIRST_LOOK), max_cells)
            seems_settled = gained <= before.cells.population // 4 + 20
            longest = max(age if seems_settled else age // _SHORT_SHARE, _FIRST_LOOK)
            if (seems_settled or is_last) and (groups := _periodic_parts(now, longest)):
                return _settled(start, groups, age)
            if gained > 0 and (growth := _growth(now, age, max_cells)):
                return growth
            if is_last:
                break
            before, more = now, min(limit, max(_FIRST_LOOK, 2 * age)) - age
            for now in before.leaps([more // 8] * 7 + [more - more // 8 * 7]):
                show(age := now.generation - start.generation)
                if now.cells.population > max_cells:
                    break
    return {"kind": "unknown", "examined": age}


def _costs_by_area(now: PlaneState) -> bool:
    return now.topology is not PLANE or isinstance(definition_of(now.rule), LargerThanLife)


def _affordable(now: PlaneState, n: int, max_cells: int) -> bool:
    """Return whether to run `n` generations more, where that costs by the area of the bounds."""
    _, _, height, width = now.cells.bounds or (0, 0, 0, 0)
    return not _costs_by_area(now) or height * width * n <= _WORK_PER_CELL * max_cells


# Settling


def _periodic_parts(now: PlaneState, longest: int) -> list[_PeriodicPart] | None:
    """Return groups that recur within `longest` and never meet; None if not yet settled."""
    if found := period_at(now, longest):
        return [_PeriodicPart(now, found)]
    # Groups with different velocities end up apart by some fraction of the whole size.
    gap = max(8 * now.rule.radius, size_of(now.cells) // 16)
    parts, groups = list(_cut(now.cells, now.endless_axes, gap)), []
    if len(parts) == 1:
        return None
    for part in sorted(parts, key=lambda part: -part.population):
        alone = now._replace(cells=part)
        if not (found := period_at(alone, longest)):
            return None
        groups.append(_PeriodicPart(alone, found))
    never_meet = all(_stays_ahead(a, b) or _stays_ahead(b, a) for a, b in combinations(groups, 2))
    return groups if never_meet else None


def _cut(cells: Compact, axes: list[int], gap: int) -> Iterator[Compact]:
    """Yield the parts that lie between more than `gap` empty rows or columns."""
    box, where = cells.bounds, np.concatenate(list(places(cells)))
    assert box
    for axis in axes:
        lines = np.unique(where[:, axis])
        if cuts := lines[1:][np.diff(lines) > gap].tolist():
            for begin, end in pairwise([box[axis], *cuts, box[axis] + box[axis + 2]]):
                rows = box._replace(top=begin, height=end - begin)
                columns = box._replace(left=begin, width=end - begin)
                yield from _cut(within(cells, columns if axis else rows), axes, gap)
            return
    yield cells


def _stays_ahead(a: _PeriodicPart, b: _PeriodicPart) -> bool:
    """Return whether `a` stays for ever too far below or right of `b` to affect it.

    Within a period, neither can stray from its steady course by more than light goes in two.
    """
    ahead, behind = a.now.cells.bounds, b.now.cells.bounds
    assert ahead and behind
    enough = 2 * a.now.rule.radius * (a.recurs.period + b.recurs.period + 1)
    return any(
        a.velocity(axis) >= b.velocity(axis)
        and ahead[axis] - behind[axis] - behind[axis + 2] >= enough
        for axis in a.now.endless_axes
    )


def _settled(start: PlaneState, groups: list[_PeriodicPart], age: int) -> Findings:
    """Report on a `start` that has become these `groups` after `age` generations."""

    def formed(now: PlaneState, _: int) -> bool:
        whole: Compact = EMPTY
        parts = [group.at(now.generation) for group in groups]
        for part in parts:
            whole = combined(whole, part, Operation.UNION)
        return whole == now.cells and whole.population == sum(part.population for part in parts)

    lifespan, last = first_generation(start, age, PlaneState.after, formed)
    period, population = math.lcm(*(each.recurs.period for each in groups)), last.cells.population
    shifts = {(int(each.velocity(0) * period), int(each.velocity(1) * period)) for each in groups}
    if len(shifts) > 1:
        return fate("settles", period, lifespan, population)
    dy, dx = shifts.pop()
    kind = kind_of(lifespan, not population, period, bool(dy or dx))
    return fate(kind, period, lifespan, population) | ({} if lifespan else {"dy": dy, "dx": dx})


# Growing


def _growth(now: PlaneState, age: int, max_cells: int) -> Findings | None:
    """Report on the cells' growth, if they will go on growing as they do now."""
    if now.cells.population > MAX_TRACED // 4:
        return None
    counts: list[int] = []
    upcoming, tried = now.populations(), 0
    for length in _COUNTED:
        counts += islice(upcoming, length + 1 - len(counts))
        cycle, gain = steady_gain(counts)
        if gain > 0 and cycle != tried and (period := _growth_period(now, cycle, gain, max_cells)):
            return growing(period, first_gain(counts, age, cycle, period))
        # To count is slow, so a long period waits for a great age, unless waiting costs more.
        is_cheap = _costs_by_area(now) and _affordable(now, length, max_cells // _CHEAP)
        if (1 if is_cheap else 32) * length > age:
            break
        tried = cycle
    return None


def _growth_period(now: PlaneState, cycle: int, gain: int, max_cells: int) -> int | None:
    """Return the period of cells that have added `gain` in each `cycle`, if they keep that up."""
    if cycle % 2 and strobes(now.rule):
        cycle, gain = 2 * cycle, 2 * gain
    # Long enough for all to pass each other; by doubling, to stop early at an explosion.
    doublings = (64 * (size_of(now.cells) + cycle) // cycle).bit_length()
    for k, later in enumerate(now.leaps(cycle << max(0, k - 1) for k in range(doublings + 1))):
        if later.cells.population != now.cells.population + (gain << k):
            return None
        if k < doublings - _SPARE_DOUBLINGS:
            if not _affordable(later, cycle << k, max_cells):
                return None
        elif not _affordable(later, cycle << k, max_cells // _CHEAP):
            break
    # The population may repeat sooner than the cells do. Only after a full period is all that was
    # there back again, as a count of neighbourhoods shows.
    tallies, upcoming = [_neighbourhoods(now.cells)], now.leaps(repeat(cycle))
    for multiple in range(1, MULTIPLES + 1):
        tallies += [_neighbourhoods(later.cells) for later in islice(upcoming, 2)]
        if tallies[0] <= tallies[multiple] <= tallies[2 * multiple]:
            return multiple * cycle
    return None


def _neighbourhoods(cells: Compact) -> Counter[bytes]:
    """Return how many live cells have each square of 3x3 states around them."""
    live = CellList.of(flat(cells))
    around = live.keys[:, None] + keys_of(*np.mgrid[-1:2, -1:2]).ravel()
    squares = np.zeros(around.shape, np.uint8)
    for state, those in by_state(cells).items():
        squares[among(around, CellList.of(those).keys_from(*live.box[:2]))] = state
    return Counter(squares.view("S9").ravel().tolist())
