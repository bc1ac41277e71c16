"""Loading and saving a soup as RLE, and the memory that each reader of text takes."""

import json
import subprocess
import sys
from functools import partial

import numpy as np
import peers
from harness import Row, agree, best, duration, seconds

import lifeboard as lb


def rows(folder):
    yield from _speeds(folder)
    yield from _memory(folder)


def _speeds(folder):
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


def _picture(cells, dead="0", alive="1", separator=""):
    return "\n".join(separator.join(row) for row in np.array([dead, alive])[cells].tolist())


def _pairs(cells, form):
    return (form.format(col, row) for row, col in np.argwhere(cells).tolist())


# Each form is an extension of our own, or makes a text; and has so many bytes for a cell of a soup.
_FORMS = {
    "RLE": (".rle", 0.76),
    "Macrocell": (".mc", 1.15),
    "Plaintext": (".cells", 1),
    "Life 1.05": (lambda cells: "#Life 1.05\n" + _picture(cells, ".", "*"), 1),
    "Life 1.06": (".lif", 4.7),
    "A table of 0 and 1": (".csv", 2),
    "A table of TRUE and FALSE": (lambda cells: _picture(cells, "FALSE", "TRUE", ";"), 5.5),
    "A JSON matrix": (lambda cells: json.dumps(cells.tolist()), 3),
    "JSON cells": (lambda cells: "[" + ",".join(_pairs(cells, '{{"x":{},"y":{}}}')) + "]", 9.5),
    "A list of cells": (lambda cells: "x y\n" + "\n".join(_pairs(cells, "{} {}")), 4.7),
    "Octave's text": (
        lambda cells: (
            "# name: a\n# type: matrix\n# rows: {}\n# columns: {}\n".format(*cells.shape)
            + _picture(cells, separator=" ")
        ),
        2,
    ),
    "PBM as text": (lambda cells: "P1\n{1} {0}\n".format(*cells.shape) + _picture(cells), 1),
}
_LOAD = """if True:
    import sys, lifeboard as lb
    def kib(key):
        return int(open("/proc/self/status").read().split(key)[1].split()[0])
    lb.parse(b"P1 1 1 1"), lb.parse(b"1")  # so that the imports do not count
    before = kib("VmRSS:")
    print(lb.load(sys.argv[1]).population, 1024 * (kib("VmHWM:") - before))"""


def _memory(folder):
    if sys.platform != "linux":
        return
    for name, (form, cell_bytes) in _FORMS.items():
        ratios, (small, most) = [], (4, 50) if "JSON" in name else (8, 10)
        for size in (small << 20, 10 * small << 20):
            soup = lb.Pattern(lb.Board.random((int(size / cell_bytes) // 4096, 4096), seed=1))
            path = folder / f"soup{'.txt' if callable(form) else form}"
            if callable(form):
                path.write_text(form(soup.to_array()))
            else:
                lb.Pattern(soup.to_array()).save(path)
            out = subprocess.check_output([sys.executable, "-c", _LOAD, path])
            population, peak = map(int, out.split())
            agree(soup.population, population, name)
            ratios.append(peak / path.stat().st_size)
        measured = f"{ratios[0]:.1f} at {small} MiB, {ratios[1]:.1f} at {10 * small} MiB"
        yield Row(f"{name}: memory to load", measured, max(ratios), "x the file", most, most=True)
