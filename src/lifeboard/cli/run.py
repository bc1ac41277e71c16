"""`life run`"""

import json
import sys
from enum import StrEnum
from functools import partial
from typing import Annotated

from typer import Argument, Exit

from ..cells.bounds import longer_side
from ..cells.capabilities import require_determinism
from ..cells.snapshot import Snapshot
from ..formats.request import Reading
from ..model.board import Board
from ..model.world import World, simulation_of
from ..support import parse
from ..support.arguments import as_float
from ..support.errors import LifeError
from ..support.limits import MAX_GENERATIONS
from ..views import characters, console, showing
from ..views.frame import DELAY, MAX_DELAY, remark_on
from ..views.progress import watched_by
from ..views.run import RunFrames
from ..views.still import StillFrame
from ..views.style import Style
from . import options
from .notices import notice
from .options import grouped
from .outputs import Outputs, require_start_kept
from .recording import Recording
from .stop import STOPS, Stop
from .worlds import WorldOptions

EXAMPLES = """\
Keys while it plays: space pauses, left and right step, + and - change the speed, q quits.

life run lwss --size 30 --edge periodic
life run r-pentomino --size 50 -o run.gif --populations run.csv
life run random --size 1000 --seed 1 -n 1e4 --view none
life run glider --size 10 -n 4 --sheet glider.pdf --gridlines --labels 1
"""

_GENERATIONS = 100
_LONGEST_ANIMATED = 10_000
_LARGEST_PRINTED = 100


class View(StrEnum):
    """Where to watch."""

    TERMINAL = "terminal"
    WINDOW = "window"
    NONE = "none"


def run(
    start: Annotated[str, Argument(metavar="START", help=options.START_OR_RANDOM)] = "random",
    size: Annotated[
        str | None, grouped("World", "N|WxH", "The board's side, or width x height (50).")
    ] = None,
    edge: Annotated[
        str | None,
        grouped(
            "World", "NAME", "What is outside: dead (the default), alive, periodic; or 1, 2, 3."
        ),
    ] = None,
    rule: Annotated[
        str | None,
        grouped(
            "World", "RULE", "Such as B36/S23, HighLife or WireWorld; or a FILE.rule (B3/S23)."
        ),
    ] = None,
    seed: Annotated[
        str | None,
        grouped("World", "N", "Repeat a random start or random updates (drawn, and reported)."),
    ] = None,
    density: Annotated[
        float | None, grouped("World", "P", "The share of live cells in a random start (0.5).")
    ] = None,
    synchrony: Annotated[
        float | None, grouped("World", "P", "The probability that a cell is updated (1).")
    ] = None,
    noise: Annotated[
        float | None, grouped("World", "P", "The probability that a cell then flips (0).")
    ] = None,
    grid: Annotated[str | None, grouped("World", "GRID", options.GRID, "--grid")] = None,
    generations: Annotated[
        str | None,
        grouped("Time", "N", "How many more: 100, 1e6, 2^40 (100).", "-n", "--generations"),
    ] = None,
    until_stable: Annotated[
        bool,
        grouped("Time", "", "Stop where it turns periodic, within -n (1e5).", "--until-stable"),
    ] = False,
    every: Annotated[
        str | None, grouped("Time", "K", "Show only each Kth generation, and the last.")
    ] = None,
    delay: Annotated[float, grouped("Time", "SECONDS", "How long a frame shows (0.1).")] = DELAY,
    threads: Annotated[
        str | None, grouped("Time", "N", "The most threads to use (one for each core).")
    ] = None,
    memory: Annotated[
        str | None,
        grouped("Time", "SIZE", "A cap for the plane, such as 2G (a third of what is free)."),
    ] = None,
    view: Annotated[
        View | None,
        grouped(
            "Output",
            "WHERE",
            "terminal, window or none (terminal, if there is one and no file is asked for).",
        ),
    ] = None,
    output: Annotated[
        list[str] | None,
        grouped(
            "Output",
            "FILE",
            "Write an animation (.gif, .mp4), or the last generation (.rle, .mc, .png, .svg, "
            ".pdf, .csv and more). Repeatable.",
            "-o",
            "--output",
        ),
    ] = None,
    sheet: Annotated[
        str | None, grouped("Output", "FILE", "Draw all frames side by side (.png, .svg, .pdf).")
    ] = None,
    frames: Annotated[
        str | None, grouped("Output", "FILE", "Write all frames as an array (.npy, .mat).")
    ] = None,
    populations: Annotated[
        str | None,
        grouped("Output", "FILE", "Write the populations (.csv) or a chart (.png, .svg, .pdf)."),
    ] = None,
    cell_size: Annotated[
        int | None, grouped("Output", "PIXELS", "The side of a cell in pictures.")
    ] = None,
    colors: Annotated[
        str | None, grouped("Output", "DEAD,ALIVE", "Two colours, such as black,gold (white,lime).")
    ] = None,
    as_json: Annotated[
        bool, grouped("Output", "", "Print the result as JSON, and nothing else.", "--json")
    ] = False,
    gridlines: options.Gridlines = False,
    labels: options.Labels = None,
    ring: options.Ring = False,
    counts: options.Counts = False,
    pairs: options.Pairs = None,
    origin: options.Origin = None,
    header: options.Header = None,
    alive: options.Alive = None,
) -> None:
    """Play a start, generation by generation.

    --size or --edge asks for a board, as do random, a matrix, and a finite grid.
    All else runs on the infinite plane.
    """
    n = None if generations is None else parse.number(generations, "-n")
    delay = as_float(delay, "--delay", MAX_DELAY)
    style = Style.of(cell_size, None if colors is None else colors.split(","), caption=True)
    style = style.annotated(gridlines, options.labels(labels), ring, counts)
    if as_json and view is View.TERMINAL:
        raise LifeError("--json prints nothing but JSON; leave out --view terminal")
    wanted = WorldOptions.of(size, edge, rule, grid)
    cap = None if memory is None else options.memory(memory)
    number = None if seed is None else parse.number(seed, "--seed")
    world = _world(start, Reading.of(pairs, origin, header, alive), wanted, number, density, cap)
    world = _with_randomness(world, synchrony, noise, number)
    if cap is not None and isinstance(world, Board):
        notice("--memory has no effect, since it is a cap for the plane")
    if until_stable:
        require_determinism(simulation_of(world).randomness, "--until-stable")
    frames_of = partial(
        RunFrames,
        simulation_of(world),
        every=1 if every is None else parse.number(every, "--every", 1),
        threads=None if threads is None else parse.number(threads, "--threads", 1),
    )
    source = frames_of(0 if until_stable else _GENERATIONS if n is None else n)
    outputs = Outputs(source, output or [], sheet, frames, populations, delay, style)
    require_start_kept(start, source.topology, outputs.stills, outputs.paths, style)
    if view is View.WINDOW:
        from ..views import figure

        figure.require_display()

    stop = Stop()
    try:
        with stop.listening():
            if until_stable:
                source = frames_of(_until_stable(world, n, stop))
            view = view or _usual_view(source, every, quiet=bool(outputs.paths) or as_json)
            if stop.cut_short and not outputs.paths:  # there is nothing to catch up for
                stop.announce(source.first + source.n)
            elif outputs.paths or view is View.NONE:
                last = Recording(source, outputs, stop).make(replayed=view is not View.NONE)
                if view is View.NONE or stop.cut_short:
                    _print_result(last, world, view, as_json)
        if view is not View.NONE and not stop.cut_short:
            showing.play(source, view, delay, style)
            _print_result(source.latest.snapshot(), world, view, as_json)
    except KeyboardInterrupt:
        stop.announce(source.latest.generation)
        raise
    if stop.failed:
        raise Exit(2)


def _usual_view(source: RunFrames, every: str | None, quiet: bool) -> View:
    short = source.n <= _LONGEST_ANIMATED or every
    return View.TERMINAL if short and not quiet and console.is_terminal(sys.stdout) else View.NONE


def _world(
    start: str,
    reading: Reading,
    wanted: WorldOptions,
    seed: int | None,
    density: float | None,
    memory: int | None,
) -> World:
    if options.is_random(start, reading):
        return wanted.random_world(0.5 if density is None else density, seed, memory)
    resolved = wanted.start(start, reading)
    if density is not None:
        notice("--density has no effect, since the start is not random")
    return wanted.world(resolved, memory)


def _with_randomness(
    world: World, synchrony: float | None, noise: float | None, seed: int | None
) -> World:
    """Return the world with --synchrony, --noise and --seed. Report a seed that it draws."""
    own = simulation_of(world)
    if synchrony is None and noise is None and not own.randomness:
        if seed is not None and own.seed is None:
            notice("--seed has no effect, since the start is not random")
        return world
    if not isinstance(world, Board):
        raise LifeError("--synchrony and --noise are only for a board; give it a --size")
    board = Board(world, synchrony=synchrony, noise=noise, seed=seed)
    if seed is None and own.seed is None and board.seed is not None:
        notice(f"--seed {board.seed} repeats this run")
    return board


def _until_stable(world: World, most: int | None, stop: Stop) -> int:
    """Return the generations after which the world is periodic, if they are not over `most`.

    If the search is interrupted, return the number of generations that it has examined.
    """
    from ..analysis.fate import identify

    limit, examined = MAX_GENERATIONS if most is None else most, 0

    def follow(done: int) -> None:
        nonlocal examined
        examined = done

    try:
        with watched_by(follow):
            report = identify(world, max_generations=max(1, limit))
    except STOPS as cause:
        stop.note(cause)
        return min(examined, limit)
    if report.lifespan is not None and (most is None or report.lifespan <= most):
        notice(f"stable at generation {world.generation + report.lifespan}. {report.summary}")
        return report.lifespan
    if report.kind == "grows":
        notice(f"never stable. {report.summary}")
        return _GENERATIONS if most is None else most
    if report.examined is not None and report.examined < limit:
        end = world.generation + report.examined
        notice(f"not found stable by generation {end}; after that it has too many cells to judge")
        return report.examined if most is None else most
    notice(f"not found stable by generation {world.generation + limit}; raise -n to look further")
    return limit


def _print_result(last: Snapshot, world: World, view: View, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_facts(last, simulation_of(world).seed)))
    elif view is not View.TERMINAL or not console.is_terminal(sys.stdout):
        _print_summary(last, with_cells=view is View.NONE)


def _facts(last: Snapshot, seed: int | None) -> dict[str, object]:
    height, width = last.topology.shape or (None, None)
    grid = None if last.topology.edge else last.topology.grid  # or else the edge says it all
    return {
        "generation": last.generation,
        "population": last.cells.population,
        "rule": str(last.rule),
        "edge": last.topology.edge,
        "width": width,
        "height": height,
        "seed": seed,
        **({"grid": grid} if grid else {}),
        **(last.randomness._asdict() if last.randomness else {}),
    }


def _print_summary(last: Snapshot, with_cells: bool) -> None:
    print(", ".join(filter(None, [last.title, remark_on(last)])))
    if with_cells and 0 < longer_side(last.extent()) <= _LARGEST_PRINTED:
        print(characters.plain(StillFrame(last, margin=0))[0])
    print(f"Generation {last.generation}   Population {last.cells.population}")
