"""Whether cells come back, and when.

On the plane, populations are quick to count, and say when it is worth looking at the cells.
"""

from collections.abc import Hashable
from itertools import count, islice, repeat
from typing import NamedTuple

import numpy as np

from ..cells.algebra import Compact, shift_between, size_of
from ..cells.capabilities import can_trace
from ..cells.layers import same_cells
from ..engines.contract import Engine, advanced
from ..engines.small.stepping import after, populations
from ..rules.rule import Rule
from ..support.limits import MAX_GENERATIONS
from ..views.progress import progress
from .plane_state import PlaneState

MULTIPLES = 12  # phases can look alike, so a period may be up to this many times the population's
MAX_STEPPED = 10**8  # cells times generations, in the search for a period

_ALIKE, _MAX_ALIKE = 8, 4096  # populations in a row, which must be those of the start
_FIRST_CHECK = 120  # a multiple of the commonest periods


class Recurrence(NamedTuple):
    """The least generations after which some cells are back, and how far they have moved."""

    period: int
    dy: int
    dx: int


def max_period(cells: Compact) -> int:
    """Return the longest period that `period_of` looks for."""
    return min(MAX_GENERATIONS, max(4, MAX_STEPPED // max(1, cells.population)))


def period_at(start: PlaneState, longest: int = MAX_GENERATIONS) -> Recurrence | None:
    """Return how cells recur, in any rule and on any endless grid. The limits are `period_of`'s."""
    if can_trace(start.rule, start.topology):
        return period_of(start.cells, start.rule, longest)
    return _period_by_shapes(start, min(longest, max_period(start.cells)))


def period_of(cells: Compact, rule: Rule, longest: int = MAX_GENERATIONS) -> Recurrence | None:
    """Return how cells on the plane recur; None if not within `longest`, or once `has_outgrown`.

    The rule is one that `can_trace`. The cells are looked at when the populations from there on are
    those from the start on. They are also looked at after each doubling of the time, to give up
    early.
    """
    longest, upcoming = min(longest, max_period(cells)), populations(cells, rule)
    counts, alike, misses = list(islice(upcoming, _ALIKE)), _ALIKE, 0
    now, now_time, last_checked, next_check = cells, 0, cells, _FIRST_CHECK
    for time in range(1, longest + 1):
        counts.append(next(upcoming))
        is_alike = counts[time] == counts[0] and counts[time:] == counts[:alike]
        if is_alike or time == next_check:
            now, now_time = after(now, rule, time - now_time), time
            if (shift := shift_between(cells, now)) is not None:
                return Recurrence(time, *shift)
        misses += is_alike
        if is_alike and misses >= MULTIPLES:  # gliders in flight: look ahead to where they hit
            if alike >= min(longest, _MAX_ALIKE):
                return _period_by_shapes(PlaneState(cells, rule), longest)
            counts += islice(upcoming, alike)
            alike *= 2
        if time == next_check:
            in_another_cycle = shift_between(last_checked, now) is not None
            if in_another_cycle or has_outgrown(cells, now):
                return None
            last_checked, next_check = now, 2 * next_check
    return None


def _period_by_shapes(start: PlaneState, longest: int) -> Recurrence | None:
    """Find a period where the population is no guide, as in a row of all phases, or WireWorld.

    To list each generation would be slow. So one copy walks a generation at a time, another leaps
    by 1, 2, 3, ... generations, and the shapes of both are kept. A leap of 4 ends in generation 10,
    and to compare that with generations 0 to 3 tries the periods 10, 9, 8 and 7 at once.
    """
    walker, walk = start, start.leaps(repeat(1))
    seen_at: dict[Hashable, int] = {}
    for leaper in start.leaps(count(1)):
        seen_at[walker.form()] = walker.generation
        if period := leaper.generation - seen_at.setdefault(leaper.form(), leaper.generation):
            # This may be a cycle that the cells only lead to.
            shift = start.shift_to(start.after(period))
            return None if shift is None or period > longest else Recurrence(period, *shift)
        is_over = leaper.generation - start.generation >= longest
        if is_over or has_outgrown(start.cells, leaper.cells, start.rule.radius):
            break
        walker = next(walk)
    return None


def board_period(board: Engine, longest: int) -> int | None:
    """Advance a board into its cycle, and return the period; None if that is over `longest`.

    The cycle is found if it begins before generation `longest`. This is Brent's method: keep one
    generation, and take a later one whenever the distance to it has doubled.
    """
    first, doublings = board.generation, (longest - 1).bit_length()
    with progress("Identifying", 2**doublings + longest) as show:
        for distance in (*(2**k for k in range(doublings)), longest):
            kept = board.cells()
            for period in range(1, distance + 1):
                if same_cells(kept, advanced(board, 1).cells()):
                    return period
                show(board.generation - first)
    return None


def has_outgrown(start: Compact, now: Compact, radius: int = 1) -> bool:
    """Return whether cells have grown so much that they are taken never to come back."""
    too_many = now.population > 10 * start.population + 1000 * radius**2
    return too_many or size_of(now) > 4 * size_of(start) + 500 * radius


def steady_gain(counts: list[int]) -> tuple[int, int]:
    """Return the least period in which the population gains the same each time, and that gain.

    It is the gain at the first phase: a trail of beacons makes it differ from phase to phase. With
    no such period, both are 0.
    """
    series = np.array(counts, np.int64 if max(counts) < 2**61 else object)
    for period in range(1, len(counts) // 3 + 1):
        if counts[-1] + counts[-1 - 2 * period] == 2 * counts[-1 - period]:
            gains = series[period:] - series[:-period]
            if (gains[period:] == gains[:-period]).all():
                return period, int(gains[0])
    return 0, 0


def first_gain(counts: list[int], age: int, cycle: int, period: int) -> int:
    """Return the gain in a `period`, in the phase of the start, given the counts from `age` on."""
    phase = -age % cycle
    return period // cycle * (counts[phase + cycle] - counts[phase])


def recurrence(cells: Compact, rule: Rule, cycle: int) -> Recurrence | None:
    """Return how cells recur after a small multiple of their population's `cycle`, if they do."""
    now = cells
    for period in range(cycle, cycle * MULTIPLES + 1, cycle):
        now = after(now, rule, cycle)
        if (shift := shift_between(cells, now)) is not None:
            return Recurrence(period, *shift)
    return None
