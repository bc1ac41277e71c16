"""The sources of linear growth: the guns, rakes and puffers that some cells have become.

A trace through one period cuts the cells into parts that leave each other alone for that long.
A part is *passive* if it is periodic by itself, as a block or a glider is, and else *active*.
A second trace cuts up the next period. There each active part is back, moved by its source's
shift, and so is each object of a trail: the next one has taken its place. So parts belong together
if one descends from the other, or takes its place. A group that grows is a source with its trail.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..cells.algebra import Compact, differing, size_of, united, within
from ..cells.bounds import Bounds, enclosing, grown, longer_side, moved
from ..cells.celllist import WIDEST, CellList
from ..cells.levels import Ids
from ..engines.small.stepping import after
from ..engines.small.tracer import Tracer, outcomes, split
from ..rules.rule import Rule
from ..rules.symmetry import Offset
from ..support.graphs import components
from ..views.progress import watched
from .periods import Recurrence, period_of

_MAX_TRACED, _MAX_RETRACED = 300_000_000, 30_000_000  # cells times generations
_SHORTEST_SPAN = 96  # generations, in which the pieces of a passive object must have touched
# Of a span. Equal guns that fire in turn take two or three periods of their growth to come back.
_FACTORS = 1, 2, 6, 12, 24, 48, 96
LEAD_IN = 4  # generations of a trace before its span, which keep a dying spark with its maker


class Source(NamedTuple):
    """Something that grows, and how it changes in `span` generations.

    Attributes:
        cells: with its trail.
        box: the bounds of its active parts.
        shifts: of those parts. There are several if they move apart.
        added: the end by which its trail gets longer; None if it stretches a wick.
    """

    cells: Compact
    span: int
    box: Bounds
    shifts: set[Offset]
    added: Compact | None


class _Part(NamedTuple):
    """Cells that nothing else affects for a span.

    Attributes:
        mark: what it is known again by: its cells; or if it is active, those that differ after the
            span. That leaves out a wick, which is longer each time.
    """

    cells: CellList
    is_active: bool
    mark: CellList


def sources_of(
    cells: Compact, rule: Rule, period: int, likely: int
) -> tuple[list[Source], Compact] | None:
    """Return the sources of cells that grow alike in each `period`, and all the other cells.

    Both are as they will be after `LEAD_IN` and some periods. None means that they are too many to
    trace, or that an active part did not come back. A shorter period that the sources are
    `likely` to have is tried first.
    """
    is_guess = 0 < likely < period
    shortest = likely if is_guess else period
    span = next(shortest * n for n in _FACTORS if shortest * n >= _SHORTEST_SPAN)
    splitter, budget, wait = _Splitter(rule, span), _MAX_TRACED, 16 * span
    while size_of(cells) < WIDEST // 2 and 2 * span * cells.population <= budget:
        found = _grouped(cells, rule, span, splitter)
        if is_guess and not (found and found[0]):
            return sources_of(cells, rule, period, 0)
        if found and not any(map(_may_be_stream, found[0])):
            return found
        cells, budget, wait = after(cells, rule, wait), _MAX_RETRACED, 4 * wait
    return None


def _may_be_stream(source: Source) -> bool:
    """Return whether a wick is so short that it might be ships, which fly all of it in a span."""
    is_wick = len(source.shifts) == 1 and not source.added
    return is_wick and longer_side(source.box) <= 2 * source.span


def _grouped(
    cells: Compact, rule: Rule, span: int, splitter: "_Splitter"
) -> tuple[list[Source], Compact] | None:
    old, _, parents = splitter.trace(CellList.of(cells))
    new, children, _ = splitter.trace(CellList.of(after(cells, rule, span)))
    shifts = _shifts(old, new, span)
    if shifts is None:
        return None
    if len(set(shifts.values())) > 1:  # or have equal parts only swapped their phases?
        marks = {part.mark for part in splitter.trace(CellList.of(after(cells, rule, 2 * span)))[0]}
        if any(old[n].mark.shifted(2 * dy, 2 * dx) not in marks for n, (dy, dx) in shifts.items()):
            return None
    parts, count = old + new, len(old)
    numbers = {(part.is_active, part.mark): number for number, part in enumerate(new, count)}

    def successor(number: int, shift: Offset) -> int:
        """Return the new part that is an old one moved by `shift`; with none, the old one."""
        part = old[number]
        return numbers.get((part.is_active, part.mark.shifted(*shift)), number)

    links = {*zip(parents.tolist(), (children + count).tolist(), strict=True)}
    for shift in set(shifts.values()):
        links |= {(n, successor(n, shift)) for n in range(count) if shifts.get(n, shift) == shift}
    sources, rest = [], []
    for group in components(len(parts), links):
        before, later = [n for n in group if n < count], {n for n in group if n >= count}
        own = {n: shifts[n] for n in before if n in shifts}
        gain = _population(parts, later) - _population(parts, before)
        if not own or gain <= 0:
            rest += before
            continue
        moves, box = set(own.values()), enclosing(*(parts[n].cells.box for n in own))
        added = _cells(parts, later - {successor(n, shift) for n in before for shift in moves})
        is_all = added.population == gain
        sources.append(Source(_cells(parts, before), span, box, moves, added if is_all else None))
    return sources, _cells(parts, rest)


class _Splitter:
    """Cuts cells into parts. It tries each shape only once."""

    def __init__(self, rule: Rule, span: int) -> None:
        self._rule, self._span = rule, span
        self._changes: dict[bytes, CellList | None] = {}  # of each shape at (0, 0), if it is active

    def trace(self, cells: CellList) -> tuple[list[_Part], Ids, Ids]:
        """Return the parts after the lead-in, and the part of each cell then and a span later."""
        tracer = Tracer(cells, outcomes(self._rule))
        for _ in range(LEAD_IN):
            tracer.follow()
        cells, owners = tracer.cells, tracer.owners
        for _ in watched(range(self._span)):
            tracer.follow()
        distinct, numbers = np.unique(tracer.first_owners()[owners], return_inverse=True)
        parts = [self._part(each) for each in split(cells, numbers)]
        return parts, numbers, distinct.searchsorted(tracer.owners)

    def _part(self, cells: CellList) -> _Part:
        if cells.shape not in self._changes:
            shape, changes = cells.moved_to(0, 0), None
            if not period_of(shape, self._rule, self._span):
                changes = CellList.of(differing(shape, after(shape, self._rule, self._span)))
            self._changes[cells.shape] = changes
        if changes := self._changes[cells.shape]:
            return _Part(cells, True, changes.shifted(*cells.box[:2]))
        return _Part(cells, False, cells)


def _shifts(old: list[_Part], new: list[_Part], span: int) -> dict[int, Offset] | None:
    """Return how far each active part of `old` has moved, by its number; None if one is gone.

    A small part may have several doubles. The shift that explains the most cells is taken first.
    """
    doubles, explained = defaultdict(list), defaultdict(set)
    for part in new:
        if part.is_active:
            doubles[part.mark.shape].append(part.mark.box)
    left = {number for number, part in enumerate(old) if part.is_active}
    for number in left:
        mark = old[number].mark
        for box in doubles[mark.shape]:
            dy, dx = box.top - mark.box.top, box.left - mark.box.left
            if max(abs(dy), abs(dx)) <= span:
                explained[dy, dx].add(number)
    shifts: dict[int, Offset] = {}
    while left:
        weights = {s: _population(old, each & left) for s, each in explained.items()}
        if not any(weights.values()):
            return None
        shift = max(weights, key=weights.__getitem__)
        shifts |= dict.fromkeys(explained[shift] & left, shift)
        left -= explained[shift]
    return shifts


def _cells(parts: list[_Part], numbers: Iterable[int]) -> Compact:
    return united(parts[number].cells for number in numbers)


def _population(parts: list[_Part], numbers: Iterable[int]) -> int:
    return sum(parts[number].cells.population for number in numbers)


def joined(sources: list[Source]) -> Source | None:
    """Return sources as one, if they move alike and none stretches a wick."""
    first, added = sources[0], [CellList.of(each.added) for each in sources if each.added]
    if len(added) < len(sources) or any(each.shifts != first.shifts for each in sources):
        return None
    cells = united(CellList.of(each.cells) for each in sources)
    box = enclosing(*(each.box for each in sources))
    return first._replace(cells=cells, box=box, added=united(added))


def recurrence_of(source: Source, rule: Rule) -> Recurrence | None:
    """Return the least period after which the active parts are back, if they move as one.

    So must be the start of the trail, for its next object may depend on the last.
    """
    if len(source.shifts) > 1:
        return None
    [shift] = source.shifts
    return _least(source, rule, _fractions(Recurrence(source.span, *shift)), None, source.span)


def trail_period(source: Source, own: Recurrence, objects: int, rule: Rule) -> int | None:
    """Return the period in which a trail repeats, if that is shorter than its source's `own`.

    Each kind of object comes a multiple of `objects` times in that longer period.
    """
    shorter = [each for each in _fractions(own)[:-1] if objects * each.period % own.period == 0]
    # The source stays within half a period of its box, and its trail leaves at under twice c.
    found = shorter and _least(source, rule, shorter, own.period // 2, 3 * own.period)
    return found.period if found else None


def _least(
    source: Source, rule: Rule, candidates: list[Recurrence], inner: int | None, outer: int
) -> Recurrence | None:
    """Return the first candidate that holds between two distances from the source's box.

    It is tried much later, when the far end of the trail has left those places.
    """
    [(dy, dx)], span = source.shifts, source.span
    spans = 1 << (4 * (size_of(source.cells) + span)).bit_length()
    box = moved(source.box, spans * dy, spans * dx)

    def seen(cells: Compact) -> Compact:
        near = within(cells, grown(box, outer))
        return near if inner is None else differing(near, within(near, grown(box, inner)))

    now = within(after(source.cells, rule, spans * span), grown(box, outer + 2 * span))
    first, age = seen(now), 0
    for period, down, right in candidates:
        now, age = after(now, rule, period - age), period
        if seen(now.shifted(-down, -right)) == first:
            return Recurrence(period, down, right)
    return None


def _fractions(whole: Recurrence) -> list[Recurrence]:
    """Return each recurrence that repeats to make this one, from the shortest up."""
    most = math.gcd(*whole)
    return [Recurrence(*(n // k for n in whole)) for k in range(most, 0, -1) if most % k == 0]
