"""Identifying patterns."""

from functools import partial

from harness import Row, agree, best, seconds

import lifeboard as lb


def rows(folder):
    for name, lifespan, target in (("r-pentomino", 1103, 1), ("lidka", 29055, 5)):
        agree(lb.identify(name).lifespan, lifespan, "the Life Lexicon")
        time = best(3, warm=partial(seconds, partial(lb.identify, name)))["warm"]
        yield Row(f"identify({name!r})", "warm", time, " s", target, most=True)
