"""The census of a stretch of soups: the work that is handed to each worker.

Nearly all ash is made of a few hundred shapes of cluster. Each is separated into objects once,
and after that only looked up. What that cannot decide goes to `identify`.
"""

import threading
from collections import Counter
from dataclasses import dataclass, field

from ..engines.plane.soups import SoupMachine
from ..rule import Rule
from ..starts.soups import digest, soup
from .fate import identify
from .shapes import shape_of

MAX_GENERATIONS = 60_000
SAMPLES = 3
CANDIDATES = 8  # for the longest-lived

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


class _Counter:
    def __init__(self, rule: Rule) -> None:
        self.rule, self.machine = rule, SoupMachine(rule._table)
        self.shapes: dict[int, tuple[str, ...]] = {}  # the objects in each; none if not periodic

    def ash(self, seed: str, thorough: bool) -> tuple[list[str], int] | None:
        """Return what a soup leaves and roughly when, or None if it does not settle."""
        machine, known, attempts = self.machine, self.shapes, 0
        machine.begin(digest(seed))
        while attempts < _ATTEMPTS and (shapes := machine.settle(MAX_GENERATIONS)) is not None:
            codes: list[str] = []
            for shape in shapes:
                objects = known[shape] if shape in known else self._learn(shape)
                if not objects:
                    attempts += 1
                    break
                codes += objects
            else:
                if not machine.may_collide(shapes):
                    return codes, machine.generation
        if thorough:
            report = identify(
                soup(seed), rule=self.rule, max_generations=MAX_GENERATIONS, max_population=10_000
            )
            if report.census is not None:
                return list(Counter(report.census).elements()), report.lifespan or 0
        return None

    def _learn(self, number: int) -> tuple[str, ...]:
        shape = shape_of(self.machine.cells(number), self.rule._table)
        if shape:
            self.machine.courses[number] = shape.course
        return self.shapes.setdefault(number, shape.codes if shape else ())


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
