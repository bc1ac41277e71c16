"""The course exercise, to the cell."""

import runpy

import numpy as np
import oracle
import pytest
from helpers import ROOT, reference_data
from matplotlib import pyplot
from oracle import picture

import lifeboard as lb
from lifeboard.studio.commands import Commands
from lifeboard.studio.document import Document

# Least size, rows above and columns left of the middle cell, and the cells.
STARTS = {
    "r-pentomino": (10, 1, 1, ".OO OO. .O."),
    "glider": (10, 1, 1, ".O. ..O OOO"),
    "lwss": (20, 2, 2, ".OOOO O...O ....O O..O."),
    "mwss": (20, 2, 2, ".OOOOO O....O .....O O...O. ..O..."),
    "hwss": (20, 2, 3, ".OOOOOO O.....O ......O O....O. ..OO..."),
}


def expected_start(name, rows, cols):
    _, up, back, drawing = STARTS[name]
    cells, board = picture(drawing), np.zeros((rows, cols), np.uint8)
    top, left = (rows - 1) // 2 - up, (cols - 1) // 2 - back
    board[top : top + cells.shape[0], left : left + cells.shape[1]] = cells
    return board


@pytest.mark.parametrize("name", STARTS)
@pytest.mark.parametrize("shape", [(20, 20), (21, 21), (25, 25), (50, 50), (9, 14)])
def test_starts_are_at_their_places(name, shape):
    size = shape[0] if shape[0] == shape[1] else shape
    assert np.array_equal(lb.Board(name, size), expected_start(name, *shape))


@pytest.mark.parametrize("name", STARTS)
def test_a_small_size_is_raised_with_a_warning(name):
    least = STARTS[name][0]
    for size in (1, least - 1):
        with pytest.warns(lb.LifeWarning, match=f"at least {least}") as warnings:
            assert np.array_equal(lb.Board(name, size), expected_start(name, least, least))
        assert warnings[0].filename == __file__
    assert lb.Board(name, least).shape == (least, least)


def test_rows_and_cols_are_taken_as_given_and_the_start_moves_in():
    assert np.array_equal(lb.Board("lwss", (4, 5)), picture(STARTS["lwss"][3]))
    with pytest.raises(lb.LifeError, match="5x4"):
        lb.Board("lwss", (4, 4))


@pytest.mark.parametrize(
    ("number", "name", "population"), [(1, "dead", 89), (2, "alive", 184), (3, "periodic", 127)]
)
def test_figure_8(number, name, population):
    for edge in (number, name, name.upper(), str(number), lb.Edge(name), np.int8(number)):
        board = lb.Board("r-pentomino", size=50, edge=edge).step(100)
        assert (board.population, board.generation, board.edge) == (population, 100, name)


@pytest.mark.parametrize("name", ["glider", "lwss"])
def test_figures_9_and_10_by_the_oracle(name):
    frames = lb.Board(name, 30, edge="periodic").history(100)
    assert np.array_equal(frames, oracle.history(expected_start(name, 30, 30), 100, "periodic"))


@pytest.mark.parametrize("name", ["glider", "lwss"])
def test_figures_9_and_10_as_published(life, name):
    published = np.load(reference_data(f"figures/{name}-30-periodic.npy"))
    life(f"run {name} --size 30 --edge periodic --frames frames.npy")
    assert np.array_equal(np.load("frames.npy"), published)


@pytest.mark.parametrize("name", ["lwss", "mwss", "hwss"])
def test_ships_fly_to_the_right(name):
    board = lb.Board(name, 30)
    assert np.array_equal(np.roll(board, 2, axis=1), board.step(4))


@pytest.mark.parametrize(
    ("before", "edge", "rule", "after"),
    [
        ("..../.OO./..../....", "dead", "B2/S", ".OO./..../.OO./...."),
        (".OOO./...../...../.....", "dead", "B3/S23", "..O../..O../...../....."),
        (".OOO./...../...../.....", "periodic", "B3/S23", "..O../..O../...../..O.."),
        ("..../..../..../....", "alive", "B3/S23", ".OO./O..O/O..O/.OO."),
        ("......./....OOO/.......", "dead", "B3/S23", ".....O./.....O./.....O."),
        ("..../.O../..../....", "periodic", "B0/S", "...O/...O/...O/OOOO"),
        ("...O/...O/...O/OOOO", "periodic", "B0/S", "..../.O../..../...."),
    ],
)
def test_small_boards_that_other_programs_got_wrong(before, edge, rule, after):
    assert np.array_equal(lb.step(picture(before), edge=edge, rule=rule), picture(after))
    assert np.array_equal(lb.Board(picture(before), edge=edge, rule=rule).step(), picture(after))
    assert np.array_equal(oracle.step(picture(before), 1, edge, rule), picture(after))


@pytest.mark.parametrize(
    ("start_word", "start", "edge_word", "edge"),
    [
        ("Light Weight Spaceship", "lwss", "tot", "dead"),
        ("Medium Weight Spaceship", "mwss", "tot", "dead"),
        ("Middle Weight Spaceship", "mwss", "Lebendig", "alive"),
        ("heavyweight-spaceship", "hwss", "periodisch", "periodic"),
        ("R_pentomino", "r-pentomino", "PBC", "periodic"),
    ],
)
def test_the_handouts_words(life, start_word, start, edge_word, edge):
    life("run", start_word, "--size", 21, "--edge", edge_word, "-n", 0, "-o", "a.rle")
    studio = Commands(Document.of(None), 1 << 20)
    studio.opener.setup(start_word, "21", edge_word)
    for board in (
        lb.Board(start_word, 21, edge=edge_word),
        lb.Board("a.rle"),
        studio.document.world,
    ):
        assert np.array_equal(board, expected_start(start, 21, 21))
        assert board.edge == edge
    assert lb.catalogue[start_word].name == start
    assert f"  {start} " in life("list", start_word)[1]
    assert f"use `--edge {edge_word}`" in life("run", "--rule", edge_word)[2]


EXAMPLE = str(ROOT / "examples/exercise.py")


@pytest.fixture
def watched(monkeypatch):
    """What Matplotlib shows at each pause: its seconds, the title, and the pixels."""
    seen = []

    def pause(seconds):
        ax = pyplot.gca()
        image = ax.images[-1]
        seen.append(
            (seconds, ax.get_title(), image.to_rgba(image.get_array(), bytes=True)[..., :3])
        )

    monkeypatch.setattr(pyplot, "pause", pause)
    monkeypatch.setattr(pyplot, "show", lambda: None)
    yield seen
    pyplot.close("all")


def in_green(frames):
    return np.where(frames[..., None], (0, 255, 0), (255, 255, 255))


def test_the_example_plays_figure_9(watched):
    runpy.run_path(EXAMPLE, run_name="__main__")
    seconds, titles, pictures = zip(*watched, strict=True)
    assert seconds == (0.5, *[0.1] * 100)
    assert titles == tuple(f"Generation {n}" for n in range(101))
    history = oracle.history(expected_start("glider", 30, 30), 100, "periodic")
    assert np.array_equal(pictures, in_green(history))


@pytest.mark.parametrize(("rule", "edge"), [(1, "dead"), (2, "alive"), (3, "periodic")])
def test_the_example_plays_a_start_that_raises_its_size(watched, rule, edge):
    main = runpy.run_path(EXAMPLE)["main"]
    main.__globals__.update(start="HWSS", N=5, rule=rule, Iterations=25)
    main()
    history = oracle.history(expected_start("hwss", 20, 20), 25, edge)
    assert np.array_equal([picture for _, _, picture in watched], in_green(history))
