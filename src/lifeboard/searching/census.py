"""The census of a range of soups: the work that is handed to each worker.

Nearly all ash is made of a few thousand shapes of cluster. Each is separated into objects once,
and after that only looked up. What that cannot decide goes to `identify`.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from ..analysis.fate import fate_on_plane
from ..analysis.findings import Findings
from ..analysis.names import by_count
from ..cells.algebra import compact
from ..cells.celllist import keys_of, sorted_once
from ..engines.soups.machine import Ash, SoupMachine, Trajectory
from ..rules.rule import Rule
from ..starts.hashsoups import soup, soup_cells
from .shapes import Cell, shape_of

MAX_GENERATIONS, _MAX_POPULATION = 60_000, 10_000
SAMPLES = 3
CANDIDATES = 8  # for the longest-lived

_machines = threading.local()


@dataclass(frozen=True)
class Series:
    """The soups of one search, and their rule. Soup n's own seed is `seed` followed by n."""

    seed: str
    rule: Rule
    symmetry: str = "C1"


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
            code: sorted(self.samples.get(code, []) + later.samples.get(code, []))[:SAMPLES]
            for code in self.samples | later.samples
        }
        slowest = sorted(self.slowest + later.slowest, reverse=True)[:CANDIDATES]
        unsettled = self.unsettled + later.unsettled
        return Tally(
            max(self.stop, later.stop), self.census + later.census, samples, unsettled, slowest
        )

    def named(self, seed: str) -> dict[str, Any]:
        """Return all but `stop` in the order in which it is shown, with soups named by seed."""
        census = by_count(self.census)
        return {
            "census": census,
            "samples": {code: [f"{seed}{n}" for n in self.samples[code]] for code in census},
            "unsettled": [f"{seed}{n}" for n in self.unsettled],
            "slowest": {f"{seed}{n}": generation for generation, n in self.slowest},
        }


class _ShapeCounter:
    def __init__(self, rule: Rule) -> None:
        self.rule, self.machine = rule, SoupMachine(rule, self._learn)
        self.codes: dict[int, tuple[str, ...]] = {}  # of the objects in each shape

    def _learn(self, number: int, cells: list[Cell]) -> Trajectory | None:
        if not (shape := shape_of(cells, self.rule)):
            return None
        self.codes[number] = shape.codes
        return shape.course


def count(series: Series, start: int, stop: int, thorough: bool = True) -> Tally:
    """Return the tally of the soups from `start` to `stop`. It depends on nothing else."""
    rule, counter = series.rule, getattr(_machines, "counter", None)
    if not counter or counter.rule != rule or counter.machine.full:
        counter = _machines.counter = _ShapeCounter(rule)
    seeds = [f"{series.seed}{number}" for number in range(start, stop)]
    ash = counter.machine.settle(soup_cells(seeds, series.symmetry), MAX_GENERATIONS)
    tally = Tally(stop)
    found_in: defaultdict[str, list[int]] = defaultdict(list)

    def add(code: str, times: int, numbers: list[int]) -> None:
        tally.census[code] += times
        found_in[code] += numbers

    for shape, times, soups in _by_shape(ash):
        numbers = [start + soup for soup in soups]
        for code in counter.codes[shape]:
            add(code, times, numbers)
    for number, age in enumerate(ash.ages.tolist(), start):
        if age >= 0:
            tally.slowest.append((age, number))
        elif thorough and (fate := _fate(series, number)).get("census") is not None:
            for code, times in fate["census"].items():
                add(code, times, [number])
            if "lifespan" in fate:  # as what grows has none
                tally.slowest.append((fate["lifespan"], number))
        else:
            tally.unsettled.append(number)
    tally.samples = {code: sorted(set(numbers)) for code, numbers in found_in.items()}
    return Tally() + tally  # which keeps only the first samples, and the slowest


def _by_shape(ash: Ash) -> Iterator[tuple[int, int, list[int]]]:
    """Return each shape, how often it was left, and the first few soups that left it."""
    shapes, counts = np.unique(ash.shapes, return_counts=True)
    pairs = sorted_once(keys_of(ash.shapes.astype(np.int64), ash.soups))
    starts = [*pairs.searchsorted(keys_of(shapes.astype(np.int64), 0)).tolist(), len(pairs)]
    soups = pairs.astype(np.int32).tolist()  # the low half
    samples = (soups[first : min(stop, first + SAMPLES)] for first, stop in pairwise(starts))
    return zip(shapes.tolist(), counts.tolist(), samples, strict=True)


def _fate(series: Series, number: int) -> Findings:
    start = soup(f"{series.seed}{number}", series.symmetry)
    cells = compact(start.cells)
    return fate_on_plane(cells, series.rule, MAX_GENERATIONS, _MAX_POPULATION, is_soup=True)
