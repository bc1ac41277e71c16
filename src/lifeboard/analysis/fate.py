"""What a pattern is, and what becomes of it.

The population is only a hint. When it turns regular, we check whether the cells recur, fall into
periodic objects, or grow by the same amount in each period. That answer is then tested by running
the pattern until everything that moves has passed everything else. That is for two states on the
plane; `any_rule.py` has the other families, tubes and strips.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice

from ..cells.algebra import Compact, compact, shift_between, size_of
from ..cells.capabilities import can_trace, require_determinism, require_plane
from ..cells.celllist import CellList
from ..cells.layers import same_cells
from ..cells.objects import Object
from ..cells.snapshot import Snapshot, require_states_of
from ..engines.factory import engine_for
from ..engines.small.separation import as_objects, periodic_object, periodic_parts
from ..engines.small.stepping import after, populations
from ..engines.small.tracer import generations
from ..engines.small.wechsler import wechsler
from ..evolution import ash
from ..evolution.board_objects import objects_on_board
from ..evolution.periods import (
    Recurrence,
    board_period,
    has_outgrown,
    period_of,
    recurrence,
    steady_gain,
)
from ..evolution.plane_state import PlaneState
from ..model.board import Board
from ..model.drawable import StartLike, snapshot_of, start_of
from ..model.pattern import Pattern
from ..model.placement import plane_for
from ..rules.rule import LIFE, Rule, RuleLike
from ..support.arguments import as_integer
from ..support.limits import MAX_GENERATIONS, MAX_POPULATION
from ..views.progress import progress
from . import any_rule
from .findings import Findings, fate, first_generation, kind_of
from .growth import described, linear_growth
from .names import apgcode_from, catalogue_name, census_of, name_in_other_rule
from .outlook import outlook
from .report import Report, with_figures_of

_NAMED = 10_000  # cells, and cells a side, below which a pattern is given a name or an apgcode
_FEW_CELLS = 200  # cells
_SLOW_TO_SETTLE = 2048  # generations
_MAX_COUNTED, _COUNTED_PER_AGE = 100_000_000, 6000  # cells times generations


def identify(
    start_or_world: StartLike,
    *,
    rule: RuleLike | None = None,
    max_generations: int = MAX_GENERATIONS,
    max_population: int = MAX_POPULATION,
) -> Report:
    """Say what a start or a world is, and what becomes of it. A world stays as it is.

    A board, or a file that names its edge or grid, is judged there, and all else on the plane. What
    is not decided within `max_generations`, or before the plane has `max_population` cells, is
    "unknown".
    """
    limit = as_integer(max_generations, "max_generations", 1)
    max_cells = as_integer(max_population, "max_population", 1)
    rule = None if rule is None else Rule(rule)
    start = start_of(start_or_world, rule)
    require_determinism(start.snapshot.randomness, "looking for a period")
    if start.snapshot.topology.is_board:
        board = Board(start, rule=rule)
        given, findings = snapshot_of(board), _on_board(board, limit)
    else:
        rule, (topology, cells) = rule or start.snapshot.rule, plane_for(start.snapshot, None)
        require_plane(topology, rule)
        require_states_of(rule, cells)
        now = PlaneState(compact(cells), rule, topology, start.snapshot.generation)
        given = Snapshot(now.cells, rule, now.generation, topology)
        findings = _on_endless_grid(now, limit, max_cells)
    report = Report(rule=given.rule, population=given.cells.population, **findings)
    return with_figures_of(report, given)


def _on_board(board: Board, limit: int) -> Findings:
    runner = engine_for(snapshot_of(board))
    if not (period := board_period(runner, limit)):
        return {"kind": "unknown", "examined": limit}

    def advance(world: Board, n: int) -> Board:
        return world.copy().step(n)

    def recurs(world: Board, _: int) -> bool:
        return same_cells(snapshot_of(world).cells, snapshot_of(advance(world, period)).cells)

    latest = runner.generation - period - board.generation
    lifespan, last = first_generation(board, latest, advance, recurs)
    empty = not last.population and period == 1  # with B0, a board may be empty only at times
    findings = fate(kind_of(lifespan, empty, period), period, lifespan, last.population)
    if can_trace(board.rule) and (found := objects_on_board(snapshot_of(last), period)):
        findings |= {"census": census_of(found[0], board.rule), "uncounted": found[1]}
    return findings


def _on_endless_grid(start: PlaneState, limit: int, max_cells: int) -> Findings:
    cells, rule = start.cells, start.rule
    max_cells = max(max_cells, min(2 * cells.population, 100 * max_cells))  # let big starts double
    look_ahead = cache(partial(outlook, start, min(limit, max_cells)))
    if can_trace(rule, start.topology):
        findings = fate_on_plane(cells.moved_to(0, 0), rule, limit, max_cells, look_ahead)
        findings = described(findings, rule)
    else:
        findings = any_rule.fate_of(start, limit, max_cells)
    if findings["kind"] == "unknown":
        with progress("Identifying", limit) as show:
            show(findings["examined"])
            ahead = look_ahead()
        findings = ahead if "kind" in ahead else findings | ahead
    if findings.get("name") or not 0 < cells.population < _NAMED or size_of(cells) >= _NAMED:
        return findings
    if rule == LIFE:
        return findings | {"name": catalogue_name([wechsler(CellList.of(cells), rule.symmetries)])}
    is_periodic = "dx" in findings
    return findings | {"name": name_in_other_rule(start, findings["period"] if is_periodic else 1)}


def fate_on_plane(
    start: Compact,
    rule: Rule,
    limit: int,
    max_cells: int,
    look_ahead: Callable[[], Findings] = dict,
    is_soup: bool = False,
) -> Findings:
    """Return the fate of `start`, giving up after `limit` generations or above `max_cells`.

    While it is slow to settle, `look_ahead` is asked for the trend of its population. A soup is
    hardly ever periodic as it stands, so no time goes on testing that.
    """
    few = isinstance(start, CellList) and 0 < start.population <= _FEW_CELLS
    if few and (whole := periodic_object(CellList.of(start), rule, 4)):  # the commonest periods
        parts = periodic_parts(whole.phases[0], rule, whole.period)
        objects = [whole] if len(parts) == 1 else as_objects(parts, rule, whole.period, 0) or []
        return _periodic(start, rule, Recurrence(whole.period, whole.dy, whole.dx), objects)
    now, generation = start, 0
    with progress("Identifying", limit) as show:
        while True:
            trend = look_ahead().get("trend") if generation >= _SLOW_TO_SETTLE else None
            if trend == "quadratic":
                return look_ahead()
            longest = min(limit, _early_count(start, now, generation)) if trend == "linear" else 0
            series = _showing(populations(now, rule), generation, limit, show)
            for counts in _counts(series, max(96, generation // 8), longest, max_cells):
                cycle, gain = steady_gain(counts)
                if growth := linear_growth(now, generation, rule, counts, cycle, gain):
                    return growth
            if cycle and not gain and (settled := _settled(start, rule, now, generation, cycle)):
                return settled
            # A period takes three of its length to show in the counts, but only one from the start.
            may_recur = generation > 0 and counts[-1] <= max_cells and not has_outgrown(start, now)
            if may_recur and not is_soup and (found := period_of(start, rule, generation)):
                return _recurring(start, rule, 0, found)
            if generation >= limit or counts[-1] > max_cells:
                return {"kind": "unknown", "examined": generation}
            more = min(limit, max(128, 2 * generation)) - generation
            now, generation = after(now, rule, more), generation + more


def _early_count(start: Compact, now: Compact, age: int) -> int:
    """Return how many generations of linear growth to count now, before that gets slower.

    A young pattern gets less, since it may not be steady yet.
    """
    budget = min(_MAX_COUNTED, _COUNTED_PER_AGE * age)
    has_doubled = now.population > 2 * start.population
    return min(2 * age, budget // now.population) if has_doubled else 2 * age


def _showing(
    series: Iterable[int], first: int, limit: int, show: Callable[[int], None]
) -> Iterator[int]:
    """Yield the populations from generation `first` on, and show each generation as progress."""
    for generation, count in enumerate(series, first):
        show(min(limit, generation))
        yield count


def _counts(
    series: Iterable[int], length: int, longest: int, max_cells: int
) -> Iterator[list[int]]:
    """Yield the next `length` populations, and then ever more of them, up to the `longest`."""
    counts: list[int] = []
    for count in series:
        counts.append(count)
        if count > max_cells or len(counts) > length:
            yield counts
            if count > max_cells or length >= longest:
                return
            length = min(longest, length + length // 4)


def _settled(start: Compact, rule: Rule, now: Compact, age: int, cycle: int) -> Findings | None:
    """Report on cells whose population repeats in each `cycle` at some `age`, if settled."""
    if found := recurrence(now, rule, cycle):
        return _recurring(start, rule, age, found)
    if not (objects := ash.objects_of(now, rule, cycle)):
        return None
    lifespan, last = _lifespan(objects, start, rule, age)
    period = math.lcm(*(each.period for each in objects))
    shifts = {(obj.dy * period // obj.period, obj.dx * period // obj.period) for obj in objects}
    if not lifespan and len(shifts) == 1:  # it is periodic, far more slowly than its population
        return _recurring(start, rule, 0, Recurrence(period, *shifts.pop()))
    return fate("settles", period, lifespan, last.population) | {"census": census_of(objects, rule)}


def lifespan_of(start: Pattern, settled_by: int, longest_period: int) -> int:
    """Return `identify`'s lifespan more quickly, given a generation by which `start` settles."""
    cells, rule = compact(snapshot_of(start).cells), start.rule
    objects = ash.plain_objects(after(cells, rule, settled_by), rule, longest_period)
    if objects is None:
        return identify(start).lifespan or settled_by
    return _lifespan(objects, cells, rule, settled_by)[0]


def _lifespan(objects: list[Object], start: Compact, rule: Rule, age: int) -> tuple[int, Compact]:
    """Return when `start` becomes the `objects` that it is at `age`, and its cells then."""

    def formed(cells: Compact, generation: int) -> bool:
        return ash.consists_of(objects, generation - age, cells)

    return first_generation(start, age, lambda cells, n: after(cells, rule, n), formed)


def _recurring(start: Compact, rule: Rule, age: int, found: Recurrence) -> Findings:
    """Report on cells that recur from some `age` on, or sooner."""
    period, dy, dx = found

    def recurs(cells: Compact, _: int) -> bool:
        return shift_between(cells, after(cells, rule, period)) == (dy, dx)

    lifespan, last = first_generation(start, age, lambda cells, n: after(cells, rule, n), recurs)
    objects = ash.periodic_objects(last, rule, period)
    if not lifespan:
        return _periodic(start, rule, found, objects)
    findings = fate(kind_of(lifespan, not last, period), period, lifespan, last.population)
    return findings | {"census": None if objects is None else census_of(objects, rule)}


def _periodic(
    start: Compact, rule: Rule, found: Recurrence, objects: list[Object] | None
) -> Findings:
    """Report on cells that recur as they stand, and are these `objects`, if those are known."""
    period, dy, dx = found
    findings = fate(kind_of(0, not start, period, bool(dy or dx)), period, 0, start.population)
    findings |= {"dy": dy, "dx": dx, "apgcode": None if start else "xs0_0"}
    if objects and isinstance(start, CellList) and size_of(start) < _NAMED:
        is_single = len(objects) == 1
        phases = objects[0].phases if is_single else islice(generations(start, rule), period)
        spellings = [wechsler(phase, rule.symmetries) for phase in phases]
        findings["apgcode"] = code = apgcode_from(spellings, start.population, bool(dy or dx))
        findings["name"] = catalogue_name(spellings) if rule == LIFE else None
        if is_single:
            return findings | {"census": {code: 1}}
    return findings | {"census": None if objects is None else census_of(objects, rule)}
