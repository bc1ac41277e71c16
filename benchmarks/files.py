"""Loading and saving a soup as RLE."""

import subprocess
from functools import partial

import peers
from harness import Row, agree, best, duration, seconds

import lifeboard as lb


def rows(folder):
    times = {}
    for height, rounds in ((4096, 5), (40960, 2)):
        path, copy = folder / f"soup-{height}.rle", folder / "copy.rle"
        soup = lb.Pattern(lb.Board.random((height, 4096), seed=1).to_array())
        soup.save(path)
        agree(soup, lb.load(path), "its own file")
        trials = {"load": partial(lb.load, path), "save": partial(soup.save, copy)}
        if peers.BGOLLY and height == 4096:
            agree(soup.population, peers.golly(path, 0, "QuickLife", 1)[1], "bgolly")
            golly = partial(subprocess.run, capture_output=True)
            trials["golly load"] = partial(golly, [peers.BGOLLY, "-q", "-q", "-m", "0", path])
            trials["golly both"] = partial(
                golly, [peers.BGOLLY, "-q", "-q", "-m", "0", "-o", copy, path]
            )
        times[height] = best(rounds, **{k: partial(seconds, work) for k, work in trials.items()})

    t = times[4096]
    for action in ("load", "save"):
        name = f"{action.capitalize()} a 4096x4096 soup as RLE"
        if peers.BGOLLY:
            theirs = t["golly load"] if action == "load" else t["golly both"] - t["golly load"]
            unit = f"x the time of {peers.golly_name()}"
            yield Row(name, duration(t[action]), t[action] / theirs, unit, 2, most=True)
        else:
            yield Row(name, duration(t[action]), None, "bgolly is missing")
        longer = times[40960][action]
        yield Row(
            f"{action.capitalize()} ten times as much",
            duration(longer),
            longer / t[action],
            "x the time",
        )
