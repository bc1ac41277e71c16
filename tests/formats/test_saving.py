"""Saving loses nothing that its format can hold, and destroys no input."""

import os
import pickle
import warnings
from pathlib import Path

import numpy as np
import oracle
import pytest
import scipy.io
from helpers import ROOT, edges, seeds
from hypothesis import given, settings
from hypothesis import strategies as st

import lifeboard as lb

HISTORY = "x = 5, y = 1, rule = LifeHistory\nABCDE!\n"
ANTILIFE = "x = 3, y = 3, rule = B0123478/S01234678:{}\nbo$2bo$3o!"
GLIDER = oracle.picture(".O. ..O OOO")

FACTS = {
    "states": lambda pattern: pattern.window(*pattern.bounds).tolist(),
    "place": lambda pattern: pattern.bounds,
    "rule": lambda pattern: pattern.rule,
    "generation": lambda pattern: pattern.generation,
    "size": lambda pattern: pattern.shape,
    "edge": lambda pattern: pattern.edge,
    "name": lambda pattern: pattern.name,
    "comments": lambda pattern: pattern.comments,
}
COMMENTS = [
    *("Rule: B36/S23", "B2/S", "Name: other", "edge = wrap", "x y", "20 20", "x = 3, y = 3"),
    *("[[ RLE g 3o! PASTE g 0 0 ]]", "```", "[[0, 1], [1, 1]]", "a: [1]", "Author: me", ".O.", ""),
    *("Generation 3", "lifeboard rule=HighLife", "print(1)"),
]


def promises():
    """Yield each extension in the manual's table, and what its row says that it keeps."""
    for row in (ROOT / "docs/formats.md").read_text().split("\n\n")[2].split("\n")[2:]:
        _, _, written, kept, _ = row.split("|")
        facts = [fact for fact in FACTS if fact in kept or "everything" in kept]
        yield from ((x.strip(" ,;"), facts) for x in written.split() if x[0] == "." and facts)


@pytest.mark.parametrize(("suffix", "facts"), [*promises()])
@given(
    st.tuples(st.integers(1, 9), st.integers(1, 9)),
    seeds,
    st.none() | edges,
    st.sampled_from(["B3/S23", "B36/S23", "B03/S23", "/2/3", "R2,C2,S6-9,B7"]),
    st.sampled_from([None, "Glïder", "Rule: B2/S"]),
    st.lists(st.sampled_from(COMMENTS), max_size=3),
)
@settings(max_examples=25)
def test_a_format_keeps_what_the_manual_says(
    suffix, facts, shape, seed, edge, rule, name, comments
):
    rule = lb.Rule(rule if "states" in facts else rule.replace("/2/3", "B3/S23"))
    array = oracle.soup(shape, seed) * (rule.states - 1)
    array[0, 0] = 1
    start = lb.Pattern(array, rule=rule, name=name, comments=comments)
    on_plane = edge is None and "place" in facts
    world = lb.Plane(start.shifted(dx=-9, dy=4)) if on_plane else lb.Board(start, 12, edge=edge)
    world = world.copy().step(2) if world.copy().step(2).population else world
    with warnings.catch_warnings(action="ignore"):
        world.animate("a.gif", 1) if suffix == ".gif" else world.save(f"a{suffix}")
        again = lb.load(f"a{suffix}", rule=None if "rule" in facts or rule.states == 2 else rule)
    for fact in {"states", *facts}:
        assert FACTS[fact](again) == FACTS[fact](world.to_pattern()), fact


def test_a_comment_does_not_become_the_rule():
    lb.Pattern(GLIDER, comments="Rule: B36/S23").save("a.cells")
    assert lb.load("a.cells").rule == lb.Rule("B3/S23")


def test_a_gif_of_more_states_than_it_has_colours_is_not_misread():
    lb.Board(np.arange(256).reshape(16, 16), rule="23/3/256").animate("a.gif", 0)
    with pytest.raises(lb.LifeError, match="several states have one colour"):
        lb.load("a.gif")


@pytest.mark.parametrize("text", [HISTORY, "x = 3, y = 1, rule = B36/S23Super\nGHpA!\n"])
def test_an_unchanged_pattern_keeps_its_marks(life, text):
    Path("h.rle").write_text(text)
    assert life("convert h.rle a.mc") == life("convert a.mc a.rle") == (0, "", "")
    assert Path("a.rle").read_text() == text
    for start in (lb.load("h.rle"), lb.Plane("h.rle")):
        again = pickle.loads(pickle.dumps(start))
        again.save("a.rle")
        assert Path("a.rle").read_text() == text
        assert (again.rule.states, again.population) == (2, start.population)


def test_marks_that_are_lost_get_a_notice():
    later = pickle.loads(pickle.dumps(lb.parse(HISTORY).after(1)))
    for save in (later.to_rle, lambda: lb.parse(HISTORY).save("a.png")):
        with pytest.warns(lb.LifeWarning, match="marks of LifeHistory were dropped"):
            save()


@pytest.mark.parametrize(("grid", "edge"), [("T10,10", "periodic"), ("P10,10", "dead")])
def test_b0_on_a_grid_is_read_as_golly_means_it(grid, edge):
    dead_cells = np.pad(GLIDER, (4, 3))
    board = lb.Board(lb.parse(ANTILIFE.format(grid)))
    assert np.array_equal(board.step(20), 1 - oracle.step(dead_cells, 20, edge))
    assert lb.Board(lb.parse(board.to_pattern().to_rle())) == board


def test_but_a_file_that_version_0_1_may_have_written_has_the_live_cells():
    with pytest.warns(lb.LifeWarning, match="Golly takes them for those that differ"):
        assert lb.parse("#CXRLE Pos=0,0\n" + ANTILIFE.format("T10,10")).population == 5


def test_what_golly_would_not_read_back_gets_a_notice():
    wide = lb.Pattern.from_cells([(0, 0), (0, 2**31)])
    for pattern, bad, good in (
        (wide, "a.rle", "a.mc"),
        (lb.load("glider", rule="B03/S23"), "a.mc", "a.rle"),
    ):
        pattern.save(good)
        with pytest.warns(lb.LifeWarning, match="Golly would"):
            pattern.save(bad)
        assert lb.load(bad) == pattern


@pytest.mark.parametrize(
    "command",
    [
        "run a.csv --populations a.csv",
        "run a.csv --populations link.csv",
        "run a.npy --frames a.npy",
        "run a.png --sheet a.png -n 2",
        "run a.png -o a.png --gridlines",
        "run a.gif -o a.gif",
        "run plane.png -o plane.png -n 20000",
        "convert two.rle two.rle",
        "run work.mat:field -o work.mat",
        "run work.mat -o work.mat",
        "convert work.mat work.mat",
        "rewind work.mat -o work.mat",
    ],
)
def test_no_output_destroys_the_start(life, command):
    board = lb.Board("glider", 10)
    for suffix in ("csv", "npy", "png"):
        board.save(f"a.{suffix}")
    board.animate("a.gif", 1)
    scipy.io.savemat("work.mat", {"field": board.to_array(), "note": "mine"})
    lb.load("r-pentomino").save("plane.png")
    Path("two.rle").write_text("x = 1, y = 1\no!\nx = 2, y = 1\n2o!\n")
    os.link("a.csv", "link.csv")
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    status, _, err = life(command)
    assert (status, "would destroy" in err) == (2, True)
    assert {name: Path(name).read_bytes() for name in os.listdir()} == before


@pytest.mark.parametrize("name", ["a.rle", "a.csv", "a.mat", "a.png"])
def test_a_later_generation_may_take_the_place_of_the_start(life, name):
    lb.Board("glider", 10).save(name)
    assert life(f"run {name} -n 4 -o {name}")[0] == 0
    assert np.array_equal(lb.Board(name), oracle.step(lb.Board("glider", 10), 4))
