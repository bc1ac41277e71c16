import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import oracle
import pytest
import scipy.io
from helpers import EDGES, edges, reference_data, seeds
from hypothesis import given
from hypothesis import strategies as st

import lifeboard as lb


def student(mistake=None, edge="periodic"):
    """Return a step function as a student would write it, on lists, with one mistake."""

    def cell(board, row, col):
        rows, cols = len(board), len(board[0])
        outside = (not 0 <= row < rows) + (not 0 <= col < cols)
        if (mistake == "corners" and outside == 2) or (
            mistake == "half-wrapped" and (row == rows or col == cols)
        ):
            return 0
        if outside and edge != "periodic" and mistake != "half-wrapped":
            return int(edge == "alive")
        return board[row % rows][col % cols]

    def step(board):
        new = board if mistake == "in-place" else [row[:] for row in board]
        skip = int(mistake == "outer-ring")
        offsets = [
            (r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c or mistake == "counts-itself"
        ]
        for row in range(skip, len(board) - skip):
            for col in range(skip, len(board[0]) - skip):
                n = sum(
                    cell(board, row + r, col + c)
                    for r, c in offsets[mistake == "missing-neighbour" :]
                )
                survives = (2, 3, 4) if mistake == "wrong-rule" else (2, 3)
                new[row][col] = int(n in survives if board[row][col] else n == 3)
        return [list(row) for row in zip(*new, strict=True)] if mistake == "transposed" else new

    return step


def run(step, cells, n=10):
    frames = [np.array(cells)]
    for _ in range(n):
        frames.append(np.array(step(frames[-1].tolist())))
    return np.array(frames)


MISTAKES = (
    "in-place corners half-wrapped outer-ring counts-itself missing-neighbour transposed wrong-rule"
)


@pytest.mark.parametrize("mistake", MISTAKES.split())
def test_each_mistake_is_named(mistake):
    for seed, edge in enumerate(["periodic", None]):
        frames = run(student(mistake), oracle.soup((12, 12), seed), 15)
        verdict = lb.check(frames, edge=edge, size=12)
        wrong = [oracle.step(a, 1, verdict.edge) != b for a, b in pairwise(frames)]
        first = next(i for i, cells in enumerate(wrong) if cells.any())
        assert (bool(verdict), verdict.mistake, verdict.generation) == (False, mistake, first + 1)
        assert verdict.cells == list(map(tuple, np.argwhere(wrong[first])))
    verdict = lb.check(student(mistake), edge=edge)
    assert (verdict.ok, verdict.mistake) == (False, mistake)
    assert ("B3/S234" in str(verdict)) == (mistake == "wrong-rule")


def test_the_wrong_edge():
    assert lb.check(student(edge="dead"), edge=3).mistake == "wrong-edge"
    assert "alive edge" in str(lb.check(run(student(edge="alive"), oracle.soup((9, 9))), edge=1))


@given(st.integers(3, 12), st.integers(3, 12), edges, seeds, st.booleans())
def test_right_runs_are_never_faulted(rows, cols, edge, seed, bordered):
    frames = oracle.history(
        oracle.soup((rows, cols), seed) | np.eye(rows, cols, dtype="u1"), 4, edge
    )
    ring = {"mode": "wrap"} if edge == "periodic" else {"constant_values": edge == "alive"}
    frames = np.pad(frames, ((0, 0), (1, 1), (1, 1)), **ring) if bordered else frames
    assert lb.check(frames.tolist())
    assert lb.check(frames, edge=edge, size=(rows, cols)).bordered == bordered


@pytest.mark.slow
@pytest.mark.parametrize("edge", EDGES)
def test_right_functions_are_never_faulted(edge):
    def changing(board):
        board[:] = oracle.step(board + 0, 1, edge)

    for function in (student(edge=edge), changing, lambda board: oracle.step(board, 1, edge) > 0):
        verdict = lb.check(function)
        assert (verdict.ok, verdict.edge) == (True, edge)
    assert lb.check(student("outer-ring"), edge=edge, bordered=True)


def test_a_dead_ring_is_right_unless_the_size_says_otherwise():
    frames = np.pad(oracle.history(oracle.soup((8, 8)), 9), ((0, 0), (1, 1), (1, 1)))
    assert "inside a stored edge ring" in str(lb.check(frames))
    assert (
        lb.check(frames, size=10).mistake
        == lb.check(frames, bordered=False).mistake
        == "outer-ring"
    )
    with pytest.raises(lb.LifeError, match="not the size 5x5"):
        lb.check(frames, size=5)


def test_starts():
    frames = oracle.history(lb.Board("glider", 11).to_array(), 5)
    assert lb.check(frames, start="glider") and lb.check(frames[1:], start="glider", size=11)
    assert lb.check(frames, start="glider").edge is None
    assert "cannot tell the dead and the periodic edge apart" in str(lb.check(frames))
    for wrong in (np.roll(frames, 1, axis=1), oracle.history(lb.Board("glider", (7, 7)), 2)):
        verdict = lb.check(wrong, start="glider")
        assert (verdict.mistake, verdict.generation) == ("wrong-start", 0)
    frames[4, 0, 0] = 1
    assert lb.check(frames[1:], start="glider", size=11).generation == 4


def test_frames_that_prove_nothing():
    for frames in (oracle.soup((5, 5)), np.zeros((4, 5, 5))):
        verdict = lb.check(frames)
        assert (verdict.ok, verdict.conclusive) == (False, False)


def test_one_slip_is_not_given_a_name():
    frames = oracle.history(oracle.soup((12, 12)), 6, "periodic")
    frames[-1, 1, 5] ^= 1
    verdict = lb.check(frames)
    assert (verdict.mistake, verdict.cells) == (None, [(1, 5)])
    assert "all within two cells of the top" in str(verdict)


def test_the_smallest_failing_board_and_an_exception_are_shown():
    assert "Wrong on a board of 3x3" in str(lb.check(student("in-place"), edge=3))

    def broken(board):
        return board[len(board)]

    line = broken.__code__.co_firstlineno + 1
    assert f"IndexError in line {line} of test_check.py" in str(lb.check(broken))
    assert "returns is no board" in str(lb.check(lambda board: 7))


@pytest.mark.parametrize(
    ("name", "edge", "mistake", "cells"),
    [
        ("right-alive", "alive", None, 0),
        ("right-periodic-bordered-text", "periodic", None, 0),
        ("wrong-in-place-dead", "dead", "in-place", 74),
        ("wrong-corners-periodic", "periodic", "corners", 2),
        ("wrong-counts-itself-dead", "dead", "counts-itself", 31),
    ],
)
def test_runs_from_octave(name, edge, mistake, cells):
    verdict = lb.check(reference_data(f"octave/{name}.mat"))
    assert (verdict.ok, verdict.edge, verdict.mistake, len(verdict.cells)) == (
        not mistake,
        edge,
        mistake,
        cells,
    )
    if mistake == "corners":
        assert (verdict.generation, verdict.cells) == (1, [(0, 0), (15, 0)])
        assert "(1, 1), (16, 1) (row, column; counted from 1)" in str(verdict)


@pytest.mark.slow
def test_the_published_figures():
    for name in ("glider", "lwss"):
        assert lb.check(reference_data(f"figures/{name}-30-periodic.npy"), start=name, edge=3)
    verdict = lb.check(figure_8 := reference_data("figures/r-pentomino-50-dead.npy"))
    assert (verdict.generation, verdict.cells, verdict.mistake) == (59, [(24, 0)], None)
    assert lb.check(figure_8, start="r-pentomino").mistake == "wrong-start"
    assert "all within two cells of the edge" in str(
        lb.check(reference_data("figures/random-50.npy"))
    )


def test_a_teachers_folder(life):
    frames = oracle.history(oracle.soup((6, 7)), 11, "alive")
    np.save("a.npy", frames)
    scipy.io.savemat("b.mat", {"frames": np.moveaxis(frames, 0, 2), "field": frames[-1], "N": 6})
    Path("c").mkdir()
    for n, frame in enumerate(frames, 1):
        np.savetxt(f"c/run2-gen{n}.csv", frame, "%d", ";")
    Path("d.npy").write_text("oops")
    np.save("e.npy", frames[::2])
    assert life("check a.npy b.mat c")[0] == 0
    assert life("check a.npy d.npy")[0] == life("check d.npy")[0] == 2
    status, out, _ = life("check *")
    assert (status, [line.split()[1][:5] for line in out.splitlines()]) == (
        1,
        ["Right"] * 3 + ["Not", "Wrong"],
    )
    (only,) = json.loads(life("check a.npy --json")[1])
    assert (only["file"], only["ok"], only["edge"]) == ("a.npy", True, "alive")
    Path("c/run2-gen5.csv").unlink()
    assert "number 5 should come next" in life("check c")[2]


HOMEWORK = """import numpy as np
import matplotlib.pyplot as plt

def next_generation(board):
    n = sum(np.roll(board, (r, c), (0, 1)) for r in (-1, 0, 1) for c in (-1, 0, 1)) - board
    return (n == 3) | (n == 2) & (board == 1)

size = int(input("Size? "))
plt.show()
while True:
    print("hello")
"""


@pytest.mark.slow
def test_homework_runs_in_a_process_of_its_own(life):
    Path("good.py").write_text(HOMEWORK)
    Path("bad.py").write_text(HOMEWORK.replace(" - board", "").replace("import matplotlib", "#"))
    Path("endless.py").write_text("def step(board):\n    while True:\n        pass\n")
    Path("typo.py").write_text("def step(board)\n    pass\n")
    assert life("check good.py:next_generation")[:2] == (
        0,
        "Right on all 46 boards, with the periodic edge.\nThe call: next_generation(board)\n",
    )
    assert lb.check("bad.py").mistake == "counts-itself"
    status, *said = life("check endless.py --timeout 1")  # a slow start may not reach the loop
    assert status == 2 and "raise --timeout" in "".join(said)
    assert life("check typo.py")[0] == 2 and "line 1" in life("check typo.py")[2]
    assert "no function 'nope'" in life("check bad.py:nope")[2]


SIDE = 7


@pytest.mark.slow
def test_functions_as_the_exercise_has_them():
    def fixed_size(board):
        return oracle.step([[board[row][col] for col in range(SIDE)] for row in range(SIDE)])

    def with_its_ring(field):
        return np.pad(oracle.step(np.array(field)[1:-1, 1:-1], 1, "alive"), 1, constant_values=1)

    def by_masks(board):
        new = np.zeros(board.shape)
        new[board] = oracle.step(board)[board]
        new[~board] = oracle.step(board)[~board]
        return new

    assert "of 7x7" in str(lb.check(fixed_size)) and lb.check(fixed_size)
    assert lb.check(with_its_ring).bordered and lb.check(with_its_ring)
    assert lb.check(by_masks)
    assert "never changes" in str(lb.check(lambda board: None))


def test_names_and_layouts_do_not_sway_the_verdict(life):
    frames = oracle.history(lb.Board("glider", 20).to_array(), 4)
    np.save("hw.matthias.npy", frames)
    np.save("time-last.npy", np.moveaxis(frames, 0, -1))
    np.save("hw.pyka.npy", np.roll(frames, 1, 1))
    Path("typed").mkdir()
    for n, frame in enumerate(frames):
        Path(f"typed/gen{n}_20x20.txt").write_text(str(lb.Board(frame)))
    assert life("check hw.matthias.npy time-last.npy typed --start glider")[0] == 0
    assert life("check hw.pyka.npy --start glider")[0] == 1


def test_the_wrong_edge_is_seen_through_a_ring_and_a_late_start():
    frames = oracle.history(oracle.soup((9, 9)), 5, "periodic")
    assert (
        lb.check(np.pad(frames, ((0, 0), (1, 1), (1, 1)), "wrap"), edge=1).mistake == "wrong-edge"
    )
    frames = oracle.history(lb.Board("glider", 20).to_array(), 9, "alive")
    assert lb.check(frames[1:], start="glider", edge="dead").mistake == "wrong-edge"


def test_a_mistake_is_named_when_the_frames_begin_at_generation_1():
    frames = oracle.history(lb.Board("r-pentomino", 20).to_array(), 9, rule="B34/S23")[1:]
    verdict = lb.check(frames, start="r-pentomino")
    assert (verdict.mistake, verdict.generation) == ("wrong-rule", 1)
    assert lb.check(np.roll(frames, 1, axis=1), start="r-pentomino").mistake == "wrong-start"


def ringed_run(spoil, n=12):
    """Return the frames of a periodic 10x10 board with its ring, which `spoil` may make wrong."""
    frames = [np.pad(oracle.soup((10, 10), 4), 1, "wrap")]
    for _ in range(n):
        old = frames[-1]
        frames.append(np.pad(oracle.step(old)[1:-1, 1:-1], 1, "wrap"))
        spoil(frames[-1], old)
    return np.array(frames)


def dead_corners(new, old):
    new[[0, 0, -1, -1], [0, -1, 0, -1]] = 0


def never_renewed(new, old):
    new[[0, -1]], new[:, [0, -1]] = old[[0, -1]], old[:, [0, -1]]


def swapped(new, old):
    new[:, [0, -1]] = new[:, [-1, 0]]


@pytest.mark.parametrize(
    ("spoil", "mistake"),
    [(dead_corners, "corners"), (never_renewed, "stale-ring"), (swapped, "swapped-sides")],
)
def test_a_faulty_ring_is_named(spoil, mistake):
    frames = ringed_run(spoil)
    verdict = lb.check(frames if spoil is never_renewed else frames[1:], edge=3)
    assert (verdict.mistake, verdict.bordered) == (mistake, True)


def test_frames_that_never_reach_the_edge_do_not_prove_it():
    frames = oracle.history(lb.Board("glider", 30).to_array(), 19)
    for each in (frames, np.pad(frames, ((0, 0), (1, 1), (1, 1)))):
        verdict = lb.check(each, edge=3)
        assert not verdict.conclusive and "the same with the dead edge" in str(verdict)
    assert lb.check(frames) and "4 sides; 4 corners" in str(lb.check(frames))


@pytest.mark.parametrize(("edge", "n"), [("periodic", 20), ("dead", 20), ("alive", 3)])
def test_a_ring_does_not_make_up_for_a_board_that_is_too_small(edge, n):
    frames = oracle.history(np.pad(oracle.picture(".O. ..O OOO"), (2, 3)), n, edge)
    ring = {"mode": "wrap"} if edge == "periodic" else {"constant_values": edge == "alive"}
    verdict = lb.check(np.pad(frames, ((0, 0), (1, 1), (1, 1)), **ring), start="glider")
    assert verdict.mistake == "wrong-start"


def by_slices(a):
    n = np.array(
        [[a[r - 1 : r + 2, c - 1 : c + 2].sum() for c in range(a.shape[1])] for r in range(len(a))]
    )
    return (n == 3) | (n == 4) & (a == 1)


def by_flat_index(board):
    w, flat = len(board[0]), [cell for row in board for cell in row]
    near = [-w - 1, -w, -w + 1, -1, 1, w - 1, w, w + 1]
    n = [sum(flat[i + d] for d in near if 0 <= i + d < len(flat)) for i in range(len(flat))]
    new = [int(count == 3 or (count == 2 and cell)) for count, cell in zip(n, flat, strict=True)]
    return [new[at : at + w] for at in range(0, len(new), w)]


def neighbours(board, r, c, alive=1):
    rows, cols = len(board), len(board[0])
    near = [(r + i, c + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
    return sum(board[i % rows][j % cols] == alive for i, j in near)


def with_shared_rows(board):
    new = board.copy()
    for r in range(len(board)):
        for c in range(len(board[0])):
            new[r][c] = int(neighbours(board, r, c) in ((2, 3) if board[r][c] else (3,)))
    return new


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "mistake"),
    [(by_slices, "empty-slice"), (by_flat_index, "flat-index"), (with_shared_rows, "in-place")],
)
def test_faults_that_a_ring_or_an_array_would_hide(function, mistake):
    assert lb.check(function).mistake == mistake
    form = np.array if function is by_slices else np.ndarray.tolist
    frames = [oracle.soup((12, 12), 2)]
    for _ in range(6):
        frames.append(np.array(function(form(frames[-1])), int))
    assert lb.check(frames).mistake == mistake


@pytest.mark.slow
@pytest.mark.parametrize(("dead", "alive"), [(0, 255), (" ", "x"), (1, 0)])
def test_cells_may_be_spelled_in_any_way(dead, alive):
    def step(board):
        def fate(r, c):
            survives = board[r][c] == alive and neighbours(board, r, c, alive) == 2
            return alive if survives or neighbours(board, r, c, alive) == 3 else dead

        return [[fate(r, c) for c in range(len(board[0]))] for r in range(len(board))]

    assert lb.check(step).edge == "periodic" and lb.check(step)


def test_a_set_of_cells_is_judged_on_the_plane():
    def step(cells, survival=(2, 3)):
        near = [(x + i, y + j) for x, y in cells for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
        return {p for p, n in Counter(near).items() if n in (survival if p in cells else (3,))}

    assert lb.check(step) and "on the plane" in str(lb.check(step))
    assert lb.check(lambda cells: step(cells, (2,))).mistake == "wrong-rule"


def test_square_boards_are_enough():
    def step(board):
        n = len(board)
        return oracle.step([[board[r][c] for c in range(n)] for r in range(n)]).tolist()

    assert lb.check(step) and "square boards only" in str(lb.check(step))


@pytest.mark.slow
def test_an_argument_for_the_edge_is_tried_with_each():
    def step(board, edge):
        return oracle.step(board, 1, EDGES[edge - 1])

    def with_a_slip(board, edge):
        return step(board, edge) if edge < 3 else student("corners")(np.array(board).tolist())

    assert "with each edge" in str(lb.check(step))
    assert lb.check(with_a_slip).mistake == "corners" and lb.check(with_a_slip, edge="dead")


def test_what_is_no_step_is_not_accused():
    for function in (lambda board: np.flipud(board), lambda board, secret, more, yet: board):
        verdict = lb.check(function)
        assert (verdict.ok, verdict.conclusive) == (False, False)


def test_a_fault_across_the_edge_is_shown_with_the_cells_that_cause_it():
    before = np.zeros((20, 20), np.uint8)
    before[5:8, 19] = 1  # a blinker, whose one end is born in column 0
    verdict = lb.check([before, oracle.step(before, edge="dead")], edge="periodic", bordered=False)
    assert "   6  . . . O . . . . .    . . O O - . . . ." in str(verdict)
    assert "columns 16 to 4, across the edge" in str(verdict)


def test_a_fault_of_the_rule_is_shown_away_from_the_edge():
    def no_births(board):
        return np.array(board) & oracle.step(np.array(board), edge="periodic")

    assert all(1 < index < 28 for cell in lb.check(no_births, size=30).cells for index in cell)


def test_a_step_that_clears_its_outermost_cells_is_not_said_to_wrap():
    def cleared(board):
        after = oracle.step(np.array(board), edge="dead")
        after[[0, -1]] = after[:, [0, -1]] = 0
        return after

    verdict = lb.check(cleared, size=25)
    assert (verdict.mistake, verdict.edge) == ("outer-ring", "dead")
