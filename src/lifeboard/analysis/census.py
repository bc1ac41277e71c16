"""The census of a stretch of soups: the work that is handed to each worker.

Nearly all ash is made of a few hundred shapes of cluster. Each is separated into objects once,
and after that only looked up. What that cannot decide goes to `identify`.
"""

import threading
from collections import Counter
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from ..engines.plane.soups import SoupMachine
from ..rule import Rule
from ..starts.soups import digest, soup
from .fate import identify
from .objects import separate

MAX_GENERATIONS = 60_000
SAMPLES = 3
CANDIDATES = 8  # for the longest-lived

_LONGEST_PERIOD = 32  # that is looked for in a cluster
_ATTEMPTS = 16  # at other phases, if an oscillator is in pieces
_MOST_SHAPES = 200_000

_machines = threading.local()


@dataclass
class Tally:
    """What the soups with the numbers up to `stop` left."""

    stop: int = 0
    census: Counter[str] = field(default_factory=Counter)
    samples: dict[str, list[int]] = field(default_factory=dict)
    unsettled: list[int] = field(default_factory=list)
    slowest: list[tuple[int, int]] = field(default_factory=list)  # rough lifespan, and number

    def __add__(self, later: "Tally") -> "Tally":
        samples = {
            code: (self.samples.get(code, []) + later.samples.get(code, []))[:SAMPLES]
            for code in self.samples | later.samples
        }
        slowest = sorted(self.slowest + later.slowest, reverse=True)[:CANDIDATES]
        unsettled = self.unsettled + later.unsettled
        return Tally(later.stop, self.census + later.census, samples, unsettled, slowest)


class _Box(NamedTuple):
    """A rectangle, ends included, that moves by (vy, vx) in each generation."""

    top: float
    bottom: float
    left: float
    right: float
    vy: float = 0
    vx: float = 0


class _Shape(NamedTuple):
    """A periodic cluster, and a box that holds it in all its phases."""

    codes: tuple[str, ...]
    box: _Box


class _Counter:
    def __init__(self, rule: Rule) -> None:
        self.rule, self.machine = rule, SoupMachine(rule._table)
        self.shapes: dict[int, _Shape | None] = {}

    def ash(self, seed: str, thorough: bool) -> tuple[list[str], int] | None:
        """Return what a soup leaves and roughly when, or None if it does not settle."""
        machine, shapes, attempts = self.machine, self.shapes, 0
        machine.begin(digest(seed))
        while attempts < _ATTEMPTS and (clusters := machine.settle(MAX_GENERATIONS)) is not None:
            placed = []
            for number, top, left in clusters:
                shape = shapes[number] if number in shapes else self._learn(number)
                if not shape:
                    attempts += 1
                    break
                placed.append((shape, top, left))
            else:
                if not _may_collide(placed):
                    return [
                        code for shape, _, _ in placed for code in shape.codes
                    ], machine.generation
        if thorough:
            report = identify(
                soup(seed), rule=self.rule, max_generations=MAX_GENERATIONS, max_population=10_000
            )
            if report.census is not None:
                return list(Counter(report.census).elements()), report.lifespan or 0
        return None

    def _learn(self, number: int) -> _Shape | None:
        cells, shape = self.machine.cells(number), None
        objects = separate(cells, self.rule._table, _LONGEST_PERIOD, growth=2) or []
        velocities = {(each.dy / each.period, each.dx / each.period) for each in objects}
        if len(velocities) == 1 and cells == {cell for each in objects for cell in each.at(0)}:
            ((vy, vx),) = velocities
            seen = [
                (y - vy * t, x - vx * t)
                for each in objects
                for t in range(each.period)
                for y, x in each.at(t)
            ]
            ys, xs = zip(*seen, strict=True)
            box = _Box(min(ys), max(ys), min(xs), max(xs), vy, vx)
            shape = _Shape(tuple(each.apgcode for each in objects), box)
        self.shapes[number] = shape
        return shape


def _may_collide(placed: list[tuple[_Shape, int, int]]) -> bool:
    """Return whether something that moves may yet come within two cells of something else."""
    moving: list[tuple[float, ...]] = []
    still: list[tuple[float, ...]] = []
    for (_, (top, bottom, left, right, vy, vx)), y, x in placed:
        (moving if vy or vx else still).append((top + y, bottom + y, left + x, right + x, vy, vx))
    if not moving:
        return False
    tops, bottoms, lefts, rights, *_ = zip(*still or moving, strict=True)
    ash = min(tops), max(bottoms), min(lefts), max(rights), 0, 0  # most have left all of it behind
    return any(
        _meet(ship, other)
        for i, ship in enumerate(moving)
        for other in moving[:i] + (still if _meet(ship, ash) else [])
        if ship[4:] != other[4:]
    )


def _meet(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    """Return whether two boxes, given as the fields of a `_Box`, will be within two cells."""
    first, last = 0.0, inf
    for low, high, speed in (
        (b[0] - a[1] - 2, b[1] - a[0] + 2, a[4] - b[4]),
        (b[2] - a[3] - 2, b[3] - a[2] + 2, a[5] - b[5]),
    ):
        if speed < 0:
            low, high, speed = -high, -low, -speed
        if high < 0 or (low > 0 and not speed):
            return False
        if speed:
            first, last = max(first, low / speed), min(last, high / speed)
    return first <= last


def count(rule: Rule, seed: str, start: int, stop: int, thorough: bool = True) -> Tally:
    """Return the tally of the soups from `start` to `stop`. It depends on nothing else."""
    counter = getattr(_machines, "counter", None)
    if not counter or counter.rule != rule or len(counter.shapes) > _MOST_SHAPES:
        counter = _machines.counter = _Counter(rule)
    tally, sampled = Tally(stop), set[str]()
    for number in range(start, stop):
        ash = counter.ash(f"{seed}{number}", thorough)
        if ash is None:
            tally.unsettled.append(number)
            continue
        tally.census.update(ash[0])
        tally.slowest.append((ash[1], number))
        for code in set(ash[0]) - sampled:
            tally.samples.setdefault(code, []).append(number)
            if len(tally.samples[code]) == SAMPLES:
                sampled.add(code)
    return Tally() + tally
