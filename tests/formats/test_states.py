"""Files of rules with more states, rule tables and MCell, and formats that cannot hold them."""

import os
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifeboard as lb
from lifeboard.formats import runs
from lifeboard.rules.rule import LOADED
from lifeboard.support.errors import Remedy, reworded

pytestmark = pytest.mark.filterwarnings("ignore:.* does not keep the rule")

BRAIN, MANY = "/2/3", "23/3/256"
HISTORY = "x = 5, y = 1, rule = LifeHistory\nABCDE!"
TABLE = "@RULE {}\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"


def states(start):
    return start.to_array().tolist()


def test_the_letters_of_states():
    text = "x = 10, y = 2, rule = 23/3/256\nA.2XpApXqA2yAyO$9.B!\n"
    pattern = lb.parse(text)
    assert states(pattern) == [[1, 0, 24, 24, 25, 48, 49, 241, 241, 255], [0] * 9 + [2]]
    assert pattern.to_rle() == text
    assert states(lb.parse("x = 5, y = 1, rule = 23/3/256\nobp\nAx2z!")) == [[1, 0, 25, 1, 1, 1]]
    assert lb.Pattern([[1, 0, 1]], rule=BRAIN).to_rle().endswith("\nA.A!\n")


def test_nodes_of_level_1():
    pattern = lb.parse("[M2]\n#R 23/3/256\n1 0 1 200 3\n2 1 0 0 1\n")
    assert states(pattern) == [[0, 1, 0, 0], [200, 3, 0, 0], [0, 0, 0, 1], [0, 0, 200, 3]]
    assert pattern.bounds[:2] == (-1, -2)


def test_a_vast_macrocell_file_keeps_its_states():
    doubling = "".join(f"{k} {k - 1} {k - 1} {k - 1} {k - 1}\n" for k in range(2, 80))
    vast = lb.parse(f"[M2]\n#R 345/2/4\n1 1 2 3 0\n{doubling}")
    vast.save("vast.mc")
    assert lb.load("vast.mc") == vast
    assert (vast.population, states(vast[1:3, 0:2])) == (3 * 4**78, [[1, 2], [3, 0]])
    with pytest.raises(lb.LifeError) as error:
        vast.to_rle()
    assert reworded(error.value, {Remedy.OTHER_FORMAT: "so"}).endswith("cells; so")


@given(st.integers(1, 30), st.integers(3, 12), st.sampled_from([3, 4, 11, 256]), st.integers(0, 99))
@settings(max_examples=5)
def test_states_come_back(rows, cols, count, seed):
    random, rule = np.random.default_rng(seed), f"23/3/{count}"
    array = random.integers(count, size=(rows, cols)).repeat(random.integers(1, 13, cols), axis=1)
    array *= random.random(array.shape[:1])[:, None] < 0.8
    board = lb.Board(array, rule=rule)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runs, "_PIECE", 50)  # so that pieces end in all sorts of places
        patch.setattr("lifeboard.cells.bits._SLAB", 64)
        for suffix in (".rle", ".mc", ".png", ".npy", ".mat", ".csv", ".tsv", ".txt"):
            board.save(f"saved{suffix}")
            asked = None if suffix in (".rle", ".mc", ".png") else rule
            again = lb.Board(f"saved{suffix}", rule=asked)
            assert (states(again), again.rule) == (array.tolist(), board.rule), suffix
    assert max(map(len, Path("saved.rle").read_text().splitlines())) <= 70
    assert np.array_equal(np.loadtxt("saved.csv", delimiter=",", ndmin=2), array)
    assert pickle.loads(pickle.dumps(board)) == board


def test_states_that_are_far_apart_come_back():
    near = lb.Pattern([[2, 0, 1]], rule=BRAIN)
    pattern = near | near.shifted(dx=2**65, dy=-(2**66))
    pattern.save("far.mc")
    assert lb.parse(pattern.to_rle()) == lb.load("far.mc") == pattern
    assert pickle.loads(pickle.dumps(pattern)) == pattern


@pytest.mark.parametrize("suffix", [".rle", ".mc", ".png"])
@pytest.mark.parametrize("grid", ["K9*,6", "K9,6*+1", "C9,6", "S7", "T9-2,6", "T0,7", "P7,0"])
def test_grids_come_back(grid, suffix):
    kind = lb.Plane if "0" in grid else lb.Board
    world = kind(np.array([[1, 2], [0, 1]]), rule=BRAIN, grid=grid)
    world.save(f"saved{suffix}")
    for again in (kind(f"saved{suffix}"), pickle.loads(pickle.dumps(world))):
        assert (again, again.grid) == (world, grid)


@pytest.mark.parametrize(
    "text", ["0,1,2\n2,0,1", "012\n201", '"0";"1";"2"\n"2";"0";"1"\n;;', "# a\n0 1.0 2e0\n2 0 1"]
)
def test_a_table_of_states_needs_its_rule(text):
    assert states(lb.parse(text, rule=BRAIN)) == [[0, 1, 2], [2, 0, 1]]
    with pytest.raises(lb.LifeError, match="rule="):
        lb.parse(text)


@pytest.mark.parametrize("row", ["#DIV/0!,1,2", "0,1", "0,1,3"])
def test_a_broken_table_of_states_is_refused(row):
    with pytest.raises(lb.LifeError):
        lb.parse(f"0,1,2\n{row}\n2,0,1", rule=BRAIN)


def test_a_matrix_of_states_needs_its_rule():
    np.save("a.npy", [[0, 3]])
    for rule in (None, BRAIN):
        with pytest.raises(lb.LifeError, match=r"holds 3.*rule="):
            lb.load("a.npy", rule=rule)


def test_two_columns_may_be_states_or_a_list():
    assert states(lb.parse("1 0\n2 1", rule=BRAIN)) == [[1, 0], [2, 1]]
    assert lb.parse("1 0\n2 1", rule=BRAIN, pairs="xy").cells().tolist() == [[0, 1], [1, 2]]
    assert lb.parse("x y\n1 0\n2 1", rule=BRAIN).cells().tolist() == [[0, 1], [1, 2]]


@pytest.mark.parametrize("suffix", [".cells", ".cells.gz", ".lif", ".pbm", ".pgm"])
def test_a_format_of_two_states_refuses_more(life, suffix):
    with pytest.raises(lb.LifeError, match=f"{suffix[:4]}.* only dead and alive"):
        lb.Pattern([[1, 2]], rule=BRAIN).save(f"a{suffix}")
    status, _, err = life(f"run glider --rule {BRAIN} -n 1000000000 -o a{suffix}")
    assert (status, "only dead and alive" in err, os.listdir()) == (2, True, [])


def test_history_gives_its_states_only_when_asked():
    assert states(lb.parse(HISTORY)) == states(lb.parse(HISTORY, rule="B36/S23"))
    assert states(lb.parse(HISTORY)) == [[1, 0, 1, 0, 1]]
    for start in (lb.parse(HISTORY, rule="LifeHistory"), lb.Plane(HISTORY, rule="B36/S23History")):
        assert (states(start), start.rule.states) == ([[1, 2, 3, 4, 5]], 7)
    with pytest.warns(lb.LifeWarning, match="marks are gone"):
        lb.Plane(lb.parse(HISTORY), rule="LifeHistory")
    with pytest.raises(lb.LifeError, match=r"line 2.*boundary.*rule='B36/S23History'"):
        lb.parse("x = 1, y = 1, rule = B36/S23History\nF!")


def test_a_world_warns_when_it_is_saved_without_its_marks(life):
    for world in (lb.Board(HISTORY).step().copy(), lb.parse(HISTORY).shifted(dx=1)):
        with pytest.warns(lb.LifeWarning, match="marks.*--rule LifeHistory"):
            world.save("a.rle")
    Path("a.rle").write_text(HISTORY)
    assert "--rule LifeHistory" in life("run a.rle -n 4 -o a.rle")[2]


@pytest.mark.parametrize("name", ["a.rle", "a.mc"])
def test_our_own_history_comes_back_with_its_states(name):
    board = lb.Board([[1, 2, 3], [4, 5, 6]], rule="B36/S23History", edge="alive")
    board.save(name)
    assert (lb.Board(name), lb.load(name).comments) == (board, ())
    lb.parse(HISTORY, rule="LifeHistory").save(name)
    assert states(lb.load(name, rule="Life")) == [[1, 0, 1, 0, 1]]


def test_runs_of_states_need_no_header_if_the_rule_has_states():
    assert states(lb.parse("A!", rule=BRAIN)) == [[1]]
    assert states(lb.parse("#N two\n.A$\n2B!\n", rule=BRAIN)) == [[0, 1], [2, 2]]


def test_the_first_remedy_for_a_matrix_of_states_is_a_rule():
    np.save("a.npy", [[0, 2]])
    with pytest.raises(lb.LifeError, match=r"holds 2 [^;]*--rule.*array > 0"):
        lb.load("a.npy")


def test_a_rule_that_is_asked_for_must_have_the_states():
    assert lb.load("glider", rule=BRAIN).rule == lb.Rule(BRAIN)
    assert states(lb.parse("x = 2, y = 1, rule = NotHere\nAB!", rule=BRAIN)) == [[1, 2]]
    assert lb.parse("x = 3, y = 1, rule = B3/S23 3o!", rule=BRAIN).population == 3
    with pytest.raises(lb.LifeError, match=r"line 3: at 'C', .*state 3"):
        lb.parse("x = 2, y = 2, rule = 345/2/4\nAB$\nC!", rule=BRAIN)


def test_a_table_is_found_beside_its_file_and_named_once_in_a_saved_one():
    text = "x = 2, y = 1, rule = Beside\nAB!"
    os.mkdir("folder")
    for name in ("Beside.rule", "folder/Beside.rule"):
        Path(name).write_text(TABLE.format("Beside"))
    Path("folder/a.rle").write_text(text)
    with pytest.raises(lb.LifeError, match="Beside"):
        lb.parse(text)
    lb.load("folder/a.rle").save("b.mc")
    assert lb.load("b.mc").to_rle().count("Beside.rule") == 1
    assert lb.load("b.mc").comments == ()
    assert "#" not in lb.Pattern([[3]], rule="WireWorld").to_rle()


def test_a_table_may_follow_the_cells():
    text = "x = 3, y = 1, rule = Within\nA.B!\n\n" + TABLE.format("Within")
    assert lb.parse(text).rule.next_state([[0, 0, 0], [0, 1, 0], [0, 0, 0]]) == 2
    with pytest.raises(lb.LifeError, match="line 9"):
        lb.parse(text.replace("0,2\n", "0,7\n"))
    assert lb.parse(text.replace("= Within", "= /2/3")).rule == lb.Rule(BRAIN)


def test_a_grid_below_twice_the_radius():
    rule = "R5,C2,S33-57,B34-45"
    assert lb.parse(f"x = 1, y = 1, rule = {rule}:T180,10\no!").shape == (10, 180)
    with pytest.warns(lb.LifeWarning, match="raised to :T30,10"):
        assert lb.parse(f"x = 1, y = 1, rule = {rule}:T30,4\no!").shape == (10, 30)
    with pytest.warns(lb.LifeWarning, match="Golly would raise"):
        lb.Board("glider", (4, 30), rule=rule).save("small.mc")
    assert lb.load("small.mc").shape == (4, 30)


def test_a_plane_with_b0_saves_what_differs_from_its_background():
    plane = lb.Plane("glider", rule="B03/S23").step(1)
    plane.save("a.rle")
    again = lb.Plane("a.rle")
    assert (again.background, lb.load("a.rle").population) == (1, 17)  # as bgolly counts
    assert again.step(1).population == 6
    with pytest.warns(lb.LifeWarning, match="background is alive"):
        plane.save("a.lif")


def test_only_what_is_new_has_a_higher_version():
    old = [lb.load("glider"), lb.Plane("glider"), lb.Board("glider", rule="B0/S")]
    new = [lb.Board(rule=BRAIN), lb.Board(grid="S5"), lb.Plane(grid="T0,5"), lb.Plane(rule="B0/S")]
    assert [world.__getstate__()["version"] for world in old + new] == [1, 1, 1, 2, 2, 2, 2]


def mcell(*lines):
    return "\n".join(["#MCell 4.20", *lines])


def test_mcell():
    pattern = lb.parse(
        mcell("#GAME Generations", "#RULE 345/2/40", "#BOARD 8x5", "#WRAP 1", "#D Hi", "#L A.aB$2")
        + "\n#L C"
    )
    assert (str(pattern.rule), pattern.edge, pattern.comments) == ("345/2/40", "periodic", ("Hi",))
    assert (pattern.shape, pattern.bounds) == ((5, 8), (2, 3, 2, 3))
    assert pattern.to_array()[2:4, 3:6].tolist() == [[1, 0, 26], [3, 3, 0]]
    wires = lb.parse(mcell("#GAME Rules table", "#GOLLY WireWorld", "#RULE 1,0,0", "#L ABC"))
    assert (wires.rule, wires.shape, states(wires)) == (lb.Rule("WireWorld"), None, [[1, 2, 3]])
    with pytest.warns(lb.LifeWarning, match="in state 1"):
        assert states(lb.parse(mcell("#GAME Life", "#RULE 23/3", "#L A.D"))) == [[1, 0, 1]]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["#GAME Margolus", "#RULE MS,D0;8;4", "#L A"], "line 2: .*'Margolus'"),
        (["#RULE 23/9", "#L A"], "line 2: .*23/9"),
        (["#BOARD big", "#L A"], "line 2: a board"),
        (["#L A", "#L 2o"], "line 3: expected counts"),
        (["#L A3"], "cut short"),
        (["#L Aa", "#L ."], "cut short"),
        (["#D nothing"], "cut short"),
    ],
)
def test_mcell_that_cannot_be_read(lines, message):
    with pytest.raises(lb.LifeError, match=message):
        lb.parse(mcell(*lines))


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 2, rule = 23/3/99:T9,9\nA.2pB$rX!",
        "[M2]\n#R /2/3\n1 0 1 2 0\n2 1 0 0 1\n",
        mcell("#RULE 2/3/30", "#BOARD 9x9", "#L 2A.aB$C"),
        "0,1,2\n2,0,1\n",
    ],
)
@settings(max_examples=20)
@given(st.data())
def test_any_text_gives_states_or_an_error(text, data):
    pieces = st.sampled_from([*"019bo$!#.,\n -AXapyz", "9" * 30, "yX", "é", "٣", ""])
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(pieces) + text[at + data.draw(st.integers(0, 2)) :]
    with warnings.catch_warnings(action="ignore", category=lb.LifeWarning):
        try:
            pattern = lb.parse(text, rule=data.draw(st.sampled_from([None, MANY])))
        except lb.LifeError as error:
            assert str(error).startswith("the pattern")
        else:
            assert lb.parse(pattern.to_rle()) == pattern


def test_a_table_within_a_pattern_is_saved_with_it():
    Path("own.rle").write_text("x = 1, y = 1, rule = Within\nA!\n" + TABLE.format("Within"))
    lb.Plane("own.rle").step().save("own.rle")
    LOADED.clear()
    assert Path("own.rle").read_text().endswith("\nB!\n" + TABLE.format("Within"))
    assert states(lb.load("own.rle")) == [[2]]
    with pytest.warns(lb.LifeWarning, match="beside it as Within.rule"):
        lb.load("own.rle").save("own.mc")


@pytest.mark.parametrize("suffix", [".rle", ".mc", ".png"])
def test_a_table_with_a_built_in_name_is_never_taken_for_that(suffix):
    Path("mine.rule").write_text(TABLE.format("WireWorld"))
    mine = lb.Pattern([[1]], rule=lb.Rule.from_file("mine.rule"))
    with pytest.warns(lb.LifeWarning, match="beside it as WireWorld.rule"):
        mine.save("saved" + suffix)
    assert lb.load("saved" + suffix).rule == mine.rule != lb.Rule("WireWorld")
    LOADED.clear()
    with pytest.raises(lb.LifeError, match=r"not the built-in rule; put WireWorld\.rule beside"):
        lb.load("saved" + suffix)
    Path("mine.rule").rename("WireWorld.rule")
    mine.save("saved" + suffix)  # with no warning
    assert lb.load("saved" + suffix).rule == mine.rule


def test_mcells_diversities_are_refused():
    text = "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#DIV #SYSTEM,act={}\n#L 3A"
    assert lb.parse(text.format(0)).population == 3
    with pytest.raises(lb.LifeError, match=r"line 4: .*diversities"):
        lb.parse(text.format(1))


def test_a_variable_that_ends_with_the_wrong_bracket():
    table = TABLE.replace("1,0,0,0,0,2", "var a={{1,2]\na,0,0,0,0,0").format("Bracket")
    start = lb.parse("x = 3, y = 1, rule = Bracket\nA.B!\n" + table)
    assert (start.population, start.after(1).population) == (2, 0)
