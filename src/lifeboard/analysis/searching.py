"""Censusing many soups, on whatever runs the batches."""

import os
import signal
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .. import files
from ..arguments import whole
from ..errors import LifeError
from ..limits import usable_cores
from ..plane import Plane
from ..rule import Rule, RuleLike
from ..starts.soups import as_text, soup
from ..text import as_str, brief, counted, printable, quoted
from ..views.progress import progress
from . import census, checkpoint
from .census import Tally
from .fate import by_count, lifespan_of
from .report import label
from .shapes import LONGEST_PERIOD

_BATCH = 1000
_PROBE = 24  # soups that are tried first, in case the rule is explosive
_SAVE_SECONDS = 2.0
_COMMON, _RARE, _LONGEST = 15, 8, 5  # rows of the table


@dataclass(frozen=True)
class SearchResult:
    """What a search found. Each soup is named by its seed, which `soup` takes.

    Attributes:
        soups: how many were run.
        census: from apgcode to count, commonest first.
        samples: from apgcode to the first few soups that leave it.
        unsettled: the soups that did not settle within the budget, and so are not in the census.
    """

    seed: str
    rule: Rule
    soups: int
    census: dict[str, int]
    samples: dict[str, list[str]]
    unsettled: list[str]
    _slowest: dict[str, int] = field(repr=False)  # when each was seen to be settled, latest first

    @cached_property
    def longest(self) -> dict[str, int]:
        """The longest-lived soups, with their lifespans."""
        found: dict[str, int] = {}
        for seed, settled_by in self._slowest.items():
            if sum(lifespan >= settled_by for lifespan in found.values()) < _LONGEST:
                start = Plane(soup(seed), rule=self.rule).to_pattern()
                found[seed] = lifespan_of(start, settled_by, LONGEST_PERIOD)
        return dict(sorted(found.items(), key=lambda item: -item[1])[:_LONGEST])

    def __str__(self) -> str:
        total, codes = sum(self.census.values()), list(self.census)
        lines = [
            f"{counted(self.soups, 'soup')} of {self.rule} with the seed {self.seed} left "
            f"{counted(total, 'object')} of {counted(len(codes), 'kind')}.",
            f"\n{'Count':>13}  {'Share':>7}  Object",
        ]
        for code in codes[:_COMMON]:
            lines.append(
                f"{brief(self.census[code]):>13}  {self.census[code] / total:>7.3%}  "
                f"{label(code, self.rule)}"
            )
        # What moves or oscillates is a rarer find than one more large still life.
        rare = sorted(codes[_COMMON:], key=lambda code: (code[1] == "s", self.census[code], code))
        for title, rows in (
            (
                "Rare finds",
                [
                    f"{brief(self.census[c]):>13}  {label(c, self.rule)} in "
                    f"soup:{self.samples[c][0]}"
                    for c in rare[:_RARE]
                ],
            ),
            (
                "Longest-lived",
                [f"{brief(n):>13}  generations: soup:{s}" for s, n in self.longest.items()],
            ),
            (
                f"Not settled, and not counted: {len(self.unsettled)}",
                [f"{'':>15}soup:{s}" for s in self.unsettled[:20]],
            ),
        ):
            lines += [f"\n{title}", *rows] if rows else []
        return "\n".join(map(printable, "\n".join(lines).split("\n")))

    _repr_pretty_ = as_str


def search(
    soups: int,
    *,
    seed: str | int | None = None,
    rule: RuleLike = "B3/S23",
    executor: Any = None,
    workers: int | None = None,
    path: files.PathLike | None = None,
) -> SearchResult:
    """Run 16x16 soups on the plane until they settle, and count what they leave.

    Args:
        soups: how many. Their seeds are `seed` followed by 0, 1, 2 and so on.
        seed: by default that of the file at `path`, or else a new one.
        rule: any without B0 in which soups settle.
        executor: a `concurrent.futures.Executor`, or a Dask client. The result is the same.
        workers: without an executor, the processes to use; by default one for each core.
        path: a .json file for the result. It is kept up to date, and a search goes on from it.
    """
    soups, rule = whole(soups, "soups", 1), Rule(rule)
    root, tally = None if seed is None else as_text(seed), Tally()
    workers = usable_cores() if workers is None else whole(workers, "workers", 1)
    if not (executor is None or hasattr(executor, "submit")):
        raise LifeError(f"executor must be an Executor or a Dask client, not {quoted(executor)}")
    target = None if path is None else files.writable(path, [".json"])
    if target and target.exists() and target.stat().st_size:
        root, tally = checkpoint.read(target, root, rule)
        if tally.stop > soups:
            raise LifeError(
                f"{printable(str(target))} already has {tally.stop} soups; ask for at least so many"
            )
    root = f"{os.urandom(4).hex()}_" if root is None else root
    Plane(rule=rule)._engine()  # this refuses B0, and compiles once before the workers start
    if len(census.count(rule, root, 0, _PROBE, thorough=False).unsettled) > _PROBE // 3:
        raise LifeError(
            f"most soups of {rule} do not settle, so there is no ash to count; try a rule that is "
            "not explosive"
        )

    saved = time.monotonic()
    with ExitStack() as stack:
        if executor is None and workers > 1 and soups - tally.stop > 4 * _BATCH:
            executor = _processes(workers, stack)
        show, first = stack.enter_context(progress("Searching", soups - tally.stop)), tally.stop
        batches = _batches(executor, rule, root, range(first, soups, _BATCH), soups, workers, stack)
        try:
            for batch in batches:
                tally += batch
                show(tally.stop - first)
                if target and time.monotonic() > saved + _SAVE_SECONDS:
                    checkpoint.write(target, root, rule, tally)
                    saved = time.monotonic()
        except BrokenExecutor:
            raise LifeError("a worker process was killed; run the search again to go on") from None
        finally:
            if target:
                checkpoint.write(target, root, rule, tally)
    counts = by_count(tally.census)
    samples = {code: [f"{root}{n}" for n in tally.samples[code]] for code in counts}
    unsettled = [f"{root}{n}" for n in tally.unsettled]
    slowest = {f"{root}{n}": generation for generation, n in tally.slowest}
    return SearchResult(root, rule, tally.stop, counts, samples, unsettled, slowest)


def _processes(workers: int, stack: ExitStack) -> Executor:
    """Return loky's pool: the standard one would run the user's script again in each worker."""
    import loky

    ignoring = (signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for this process to handle
    pool: Any = loky.ProcessPoolExecutor(
        workers, timeout=10, initializer=signal.signal, initargs=ignoring
    )
    stack.callback(pool.shutdown, kill_workers=True)
    return pool  # type: ignore[no-any-return]


def _batches(
    executor: Any, rule: Rule, seed: str, starts: range, stop: int, workers: int, stack: ExitStack
) -> Iterator[Tally]:
    """Yield the batches' tallies in order, so that a checkpoint is just a number of soups."""
    jobs = ((rule, seed, start, min(start + _BATCH, stop)) for start in starts)
    if executor is None:
        yield from (census.count(*job) for job in jobs)
        return
    if hasattr(executor, "get_executor"):  # Dask
        workers, executor = sum(executor.nthreads().values()), executor.get_executor(pure=False)
    pending: deque[Future[Tally]] = deque()
    if not type(executor).__module__.startswith("loky"):  # which ends its own, and minds cancelling
        stack.callback(lambda: [future.cancel() for future in pending])
    for job in jobs:
        pending.append(executor.submit(census.count, *job))
        if len(pending) > max(64, 8 * workers):  # enough that a slow soup holds nobody up
            yield pending.popleft().result()
        while pending and pending[0].done():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
