"""Linear growth on the plane: its period, its source, and what that leaves."""

import math
from collections import Counter
from itertools import islice

import numpy as np

from ..cells.algebra import Compact, size_of
from ..cells.celllist import EMPTY
from ..cells.objects import NarrowedGaps
from ..cells.snapshot import Snapshot
from ..engines.contract import advanced
from ..engines.factory import engine_for
from ..engines.small.layout import ARRANGEMENT_BITS
from ..engines.small.stepping import after, populations
from ..engines.small.tracer import Follower, outcomes
from ..evolution import ash
from ..evolution.periods import MULTIPLES, Recurrence, first_gain, steady_gain
from ..evolution.sources import LEAD_IN, Source, joined, recurrence_of, sources_of, trail_period
from ..rules.rule import Rule
from ..support.limits import MAX_GENERATIONS
from ..views.progress import watched
from .findings import Findings, growing
from .names import by_count, census_of, growth_code
from .report import speed_of

_USUAL = 480  # a multiple of the periods of most ships and oscillators, Corderships too


def linear_growth(
    now: Compact, age: int, rule: Rule, counts: list[int], cycle: int, gain: int
) -> Findings | None:
    """Report on cells, given their next `counts` and the `steady_gain` of those, if they grow so.

    That is enough for a census. For a report, any "traced" sources have yet to be `described`.
    """
    own_cycle = _source_cycle(counts) if gain > 0 or not cycle else 0
    if own_cycle and not cycle:
        counts = _predicted(counts, own_cycle)
        cycle, gain = steady_gain(counts)
    if gain <= 0 or now.population > ash.MAX_TRACED:
        return None
    cycles = 1 << (64 * (size_of(now) + cycle) // cycle).bit_length()  # for all to pass each other
    far = advanced(engine_for(Snapshot(now, rule)), cycles * cycle)
    if far.population() != now.population + cycles * gain:
        return None
    # An engine that is its mirror image after half a period gains as much in each half. But only
    # after a full period is all that was there back again, as a count of neighbourhoods shows.
    tallies, later = [_neighbourhoods(now, rule)], now
    for multiple in range(1, MULTIPLES + 1):
        for _ in range(2):
            later = after(later, rule, cycle)
            tallies.append(_neighbourhoods(later, rule))
        if ((tallies[0] <= tallies[multiple]) & (tallies[multiple] <= tallies[2 * multiple])).all():
            period = multiple * cycle
            traced = sources_of(now, rule, period, own_cycle * math.gcd(multiple, 4))  # it may turn
            findings = _explained(traced, rule, period, _extended(counts, cycle, cycle, period))
            return growing(period, first_gain(counts, age, cycle, period)) | findings
    return None


def _source_cycle(counts: list[int]) -> int:
    """Return the period of the population, with that of the usual objects left out; or 0.

    A gun of period 690 for ships of period 96 takes 11,040 generations to repeat its gains. That is
    too long to count three times, but the gains in `_USUAL` generations repeat after 690.
    """
    if len(counts) <= _USUAL:
        return 0
    cycle, gain = steady_gain(_gains(counts, _USUAL))
    return cycle if cycle and _USUAL % cycle and not gain else 0


def _predicted(counts: list[int], source_cycle: int) -> list[int]:
    """Return the populations for three periods of the whole."""
    rest = steady_gain(_gains(counts, source_cycle))[0]
    whole = math.lcm(source_cycle, rest)
    return _extended(counts, source_cycle, rest, whole) if 0 < whole <= MAX_GENERATIONS else counts


def _gains(counts: list[int], time: int) -> list[int]:
    return [later - count for count, later in zip(counts, counts[time:], strict=False)]


def _neighbourhoods(cells: Compact, rule: Rule) -> np.ndarray:
    """Return how many live cells have each arrangement around them."""
    follower = Follower(NarrowedGaps(cells).cells, outcomes(rule))
    follower.follow()
    return follower.seen[np.arange(512) & ARRANGEMENT_BITS[0, 0] > 0]


def _extended(counts: list[int], a: int, b: int, period: int) -> list[int]:
    """Return populations whose gains in time `a` have period `b`, for the lead-in and 3 periods."""
    counts = counts[: a + b]
    while len(counts) <= LEAD_IN + 3 * period:
        counts.append(counts[-a] + counts[-b] - counts[-a - b])
    return counts


def _explained(
    traced: tuple[list[Source], Compact] | None, rule: Rule, period: int, counts: list[int]
) -> Findings:
    """Report on the sources of cells that grow alike in each `period`, and count the rest."""

    def counted(cells: Compact, period: int) -> list[int]:
        return list(islice(watched(populations(cells, rule)), 3 * period + 1))

    sources, rest = traced or ([], EMPTY)
    objects = ash.objects_of(rest, rule, period) if sources and rest else []
    if not sources or objects is None:
        return {"apgcode": growth_code(counts)}
    together = growth_code(
        [a - b for a, b in zip(counts[LEAD_IN:], counted(rest, period), strict=True)]
    )
    codes = (
        [growth_code(counted(each.cells, each.span)) for each in sources]
        if sources[1:]
        else [together]
    )
    census = by_count(Counter(filter(None, codes)) + Counter(census_of(objects, rule)))
    return {"apgcode": together, "traced": sources, "census": census if all(codes) else None}


def described(findings: Findings, rule: Rule) -> Findings:
    """Return findings with what their "traced" sources do, in place of those.

    The period gets longer if a source turns, in a way that no count shows.
    """
    findings = dict(findings)
    if sources := findings.pop("traced", None):
        recurrences = [recurrence_of(each, rule) for each in sources]
        period = math.lcm(findings["period"], *(each.period for each in recurrences if each))
        findings |= growing(period, period // findings["period"] * findings["growth"])
        findings["sources"] = len(sources)
        if len(sources) == 1 and recurrences[0]:
            findings |= _only_source(sources[0], recurrences[0], rule)
        elif all(recurrences) and (whole := joined(sources)):
            findings |= _interleaved(whole, rule)
    return findings


def _interleaved(whole: Source, rule: Rule) -> Findings:
    """Report on several sources as one, if their ships make a single, even stream."""
    found = recurrence_of(whole, rule)
    findings = _only_source(whole, found, rule) if found else {}
    if not findings.get("pseudo_period"):
        return {}
    is_one_stream = [*findings["output"].values()] == [
        findings["source_period"] // findings["pseudo_period"]
    ]
    return findings | {"sources": 1} if is_one_stream else {}


def _only_source(source: Source, found: Recurrence, rule: Rule) -> Findings:
    """Report on the only source, all of which moves as one."""
    speed = speed_of(*(n // math.gcd(*found) for n in found))
    findings = {"source_period": found.period, "source_speed": speed}
    objects = source.added and ash.objects_of(source.added, rule, source.span)
    if not objects:  # it stretches a wick, or else what it makes is too large to split
        return findings | {"growth_kind": "puffer" if speed and not source.added else None}
    periods = source.span // found.period
    output = {code: count // periods for code, count in census_of(objects, rule).items()}
    kind = "gun" if not speed else "rake" if all(o.dy or o.dx for o in objects) else "puffer"
    pseudo = trail_period(source, found, math.gcd(*output.values()), rule)
    return findings | {"growth_kind": kind, "output": output, "pseudo_period": pseudo}
