"""The file of a search, which is its result and also where it goes on from."""

import json
from collections import Counter
from pathlib import Path

from .. import files
from ..errors import LifeError
from ..rule import Rule
from ..text import printable, quoted
from .census import Tally
from .fate import by_count

FORMAT, VERSION = "lifeboard census", 1


def write(path: Path, seed: str, rule: Rule, tally: Tally) -> None:
    """Write the state of a search. Soups are named by their seeds."""
    census = by_count(tally.census)
    content = {
        "format": FORMAT,
        "version": VERSION,
        "seed": seed,
        "rule": str(rule),
        "soups": tally.stop,
        "census": census,
        "samples": {code: [f"{seed}{n}" for n in tally.samples[code]] for code in census},
        "unsettled": [f"{seed}{n}" for n in tally.unsettled],
        "slowest": {f"{seed}{n}": generation for generation, n in tally.slowest},
    }
    with files.replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1) + "\n")


def read(path: Path, seed: str | None, rule: Rule) -> tuple[str, Tally]:
    """Return the seed and the tally in a file, unless it belongs to another search."""
    name = printable(str(path))
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != FORMAT:
            raise KeyError
        if content["version"] > VERSION:
            raise LifeError(f"{name} is from a later lifeboard; upgrade with pip install -U")
        own = str(content["seed"])
        if seed not in (None, own) or Rule(content["rule"]) != rule:
            raise LifeError(
                f"{name} holds a search with the seed {quoted(own)} and the rule "
                f"{Rule(content['rule'])}; give those to go on with it, or name another file"
            )

        def numbers(seeds: list[str]) -> list[int]:
            return [int(each.removeprefix(own)) for each in seeds]

        census = Counter({code: int(n) for code, n in content["census"].items()})
        samples = {code: numbers(content["samples"][code]) for code in census}
        slowest = list(
            zip(map(int, content["slowest"].values()), numbers(content["slowest"]), strict=True)
        )
        return own, Tally(
            int(content["soups"]), census, samples, numbers(content["unsettled"]), slowest
        )
    except LifeError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise LifeError(
            f"{name} is not the file of a search, or is damaged; name another"
        ) from None
