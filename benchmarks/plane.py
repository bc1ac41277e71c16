"""The plane, with nothing chosen by the user: the time to step and count, warm, without loading."""

import gzip
import importlib.util
import os
import statistics
import subprocess
import sys
import time

import peers
from harness import Row, agree, best, duration, seconds

import lifeboard as lb

# A soup's side, or a file of Golly's; and the generations.
TUNED_ON = (
    (1024, 4096),
    (4096, 1000),
    ("Life/Methuselahs/lidka-predecessor.rle", 2**15),
    ("HashLife/metapixel-galaxy.mc.gz", 2**20),
    ("HashLife/catacryst.mc", 2**24),
    ("HashLife/metacatacryst.mc", 2**30),
    ("HashLife/unlimited-novelty.mc", 2**20),
)
OTHERS = (
    ("HashLife/gotts-dots.mc", 2**30),
    ("HashLife/hexadecimal.mc.gz", 2**20),
    ("Life/Breeders/switch-engine-breeder.rle", 2**17),
    ("HashLife/wedge-grow.mc", 2**24),
)

# In a process of its own, since a lifetree never gives its memory back.
LIFELIB = """if True:
    import sys, time, lifelib
    pattern = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=4000).load(sys.argv[1])
    start = time.perf_counter()
    population = pattern[int(sys.argv[2])].population
    print(time.perf_counter() - start, population)
"""


def lifelib(path, n):
    out = subprocess.run(
        [sys.executable, "-c", LIFELIB, path, str(n)], capture_output=True, check=True
    )
    time, population = out.stdout.split()[-2:]
    return float(time), int(population)


def lifeboard(pattern, n):
    plane = lb.Plane().place(pattern)  # this loads it into the engine
    start = time.perf_counter()
    population = plane.step(n).population
    return time.perf_counter() - start, population


def compare(source, n, folder):
    """Return a workload's name, our time, and the time of each peer that finished."""
    path = folder / "start.mc"
    if isinstance(source, int):
        name = f"{source}x{source} soup"
        lb.Pattern(lb.Board.random(source, seed=1).to_array()).save(path := folder / "start.rle")
    else:
        name, data = os.path.basename(source), (peers.PATTERNS / source).read_bytes()
        path = path.with_suffix(".rle" if ".rle" in name else ".mc")
        path.write_bytes(gzip.decompress(data) if name.endswith(".gz") else data)
    pattern = lb.load(path)
    ours, population = lifeboard(pattern, n)

    def checked(name, run):
        def trial():
            time, theirs = run()
            if time is not None:
                agree(population, theirs, name)
            return time or float("inf")

        return trial

    trials = {"lifeboard": lambda: lifeboard(pattern, n)}
    if importlib.util.find_spec("lifelib"):
        trials["lifelib"] = lambda: lifelib(path, n)
    for algorithm in ("HashLife", "QuickLife") if peers.BGOLLY else ():
        if algorithm == "HashLife" or n < 2**20:  # QuickLife would take hours
            trials[algorithm] = lambda a=algorithm: peers.golly(path, n, a, patience=10 + 20 * ours)
    times = best(1, **{name: checked(name, run) for name, run in trials.items()})
    close = {k: checked(k, trials[k]) for k, t in times.items() if t < 5 or k == "lifeboard"}
    times |= {k: min(t, times[k]) for k, t in best(2, **close).items()}
    return f"{name}, {n:,} generations", times.pop("lifeboard"), times


def rows(folder):
    if not peers.PATTERNS.is_dir():
        yield Row("The plane", "Golly's patterns", None, "missing; name them in GOLLY_PATTERNS")
        return
    for peer, there in (
        ("bgolly", peers.BGOLLY),
        ("python-lifelib", importlib.util.find_spec("lifelib")),
    ):
        if not there:
            yield Row("The plane", peer, None, "missing")
    for workloads, which, target in (
        (TUNED_ON, "seven", 1.5),
        (OTHERS, "four others", None),
    ):
        ratios = []
        for source, n in workloads:
            name, ours, times = compare(source, n, folder)
            shown = (f"{k} {duration(t) if t < 1e9 else 'stopped'}" for k, t in times.items())
            ratios += [min(times.values()) / ours] if times else []
            measured = f"**{duration(ours)}**; {', '.join(shown)}"
            yield Row(name, measured, ratios[-1] if times else None, "x the best peer", 1)
        if ratios:
            mean = statistics.geometric_mean(ratios)
            yield Row(f"Geometric mean of the {which}", "", mean, "x the best peer", target)

    command = [sys.executable, "-m", "lifeboard", "run", "glider", "--view", "none"]
    env = os.environ | {"LIFEBOARD_CACHE": str(folder / "cache")}
    first, *later = (
        seconds(lambda: subprocess.run(command, env=env, capture_output=True, check=True))
        for _ in range(6)
    )
    yield Row(
        "life run glider --view none, the first time", "with compiling", first, " s", 30, True
    )
    yield Row("life run glider --view none, after that", "", min(later), " s", 1.5, True)
