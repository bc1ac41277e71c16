"""Python programs in the shapes that people give them. Each is judged right, and with a slip."""

import json
import signal
from pathlib import Path

import pytest

import lifeboard as lb

COUNT = """
def count(grid, r, c, alive=1):
    near = [(r + i, c + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
    return sum(grid[i % len(grid)][j % len(grid[0])] == alive for i, j in near)
"""

ANIMATION = """
import numpy as np
import matplotlib.pyplot as plt
from matplotlib.animation import FuncAnimation
def update(frame, img, grid, N):
    n = sum(np.roll(grid, (r, c), (0, 1)) for r in (-1, 0, 1) for c in (-1, 0, 1)) - grid
    grid[:] = 255 * ((n == 3 * 255) | (n == 2 * 255) & (grid == 255))
    img.set_data(grid)
def main():
    grid = np.random.choice([0, 255], (20, 20))
    fig, ax = plt.subplots()
    ani = FuncAnimation(fig, update, fargs=(ax.imshow(grid), grid, 20))
    plt.show()
if __name__ == "__main__":
    main()
"""

WINDOW_OF_OBJECTS = """
import tkinter as tk
class Cell:
    def __init__(self):
        self.alive, self.around = False, 0
class App(tk.Tk):
    def __init__(self):
        tk.Tk.__init__(self)
        self.cells = [[Cell() for c in range(9)] for r in range(8)]
        self.bind("<space>", self.advance)
    def advance(self, event):
        for r, row in enumerate(self.cells):
            for c, cell in enumerate(row):
                rows = self.cells[max(0, r - 1) : r + 2]
                cell.around = sum(x.alive for each in rows for x in each[max(0, c - 1) : c + 2])
        for row in self.cells:
            for cell in row:
                cell.alive = cell.around == 3 or (cell.alive and cell.around == 4)
App().mainloop()
"""

GLOBAL_AND_KEYBOARD = (
    COUNT
    + """
import os, time
size = int(input("Size of the board? "))
board = [[" "] * size for _ in range(size)]
def display(board):
    os.system("clear")
    print("\\n".join("".join(row) for row in board))
def tick():
    global board
    board = [["#" if count(board, r, c, "#") in ((2, 3) if board[r][c] == "#" else (3,)) else " "
              for c in range(size)] for r in range(size)]
while True:
    display(board)
    tick()
    time.sleep(1)
"""
)

NO_FUNCTION = """
import pygame
W, H = 11, 9
old = [[0] * W for _ in range(H)]
old[4][4] = old[4][5] = old[4][6] = 1
while True:
    for event in pygame.event.get():
        pass
    new = [[0] * W for _ in range(H)]
    for y in range(H):
        for x in range(W):
            n = sum(old[(y + j) % H][(x + i) % W] for i in (-1, 0, 1) for j in (-1, 0, 1))
            new[y][x] = int(n == 3 or (n == 4 and old[y][x]))
    old = new
    pygame.display.flip()
"""

CLASS_NEVER_USED = (
    COUNT
    + """
class Life:
    def __init__(self, rows, cols):
        self.grid = [[0] * cols for _ in range(rows)]
    def clear(self):
        self.grid = [[0 for cell in row] for row in self.grid]
    def step(self):
        new = [row[:] for row in self.grid]
        for r, row in enumerate(self.grid):
            for c, cell in enumerate(row):
                new[r][c] = int(count(self.grid, r, c) in ((2, 3) if cell else (3,)))
        self.grid = new
"""
)

IN_TWO_PARTS = (
    COUNT
    + """
def survive(grid, new):
    for r, c in places:
        new[r][c] = int(grid[r][c] and count(grid, r, c) in (2, 3))
def be_born(grid, new):
    for r, c in places:
        new[r][c] |= count(grid, r, c) == 3
places = [(r, c) for r in range(9) for c in range(9)]
grid = [[0] * 9 for _ in range(9)]
for generation in range(3):
    new = [[0] * 9 for _ in range(9)]
    survive(grid, new)
    be_born(grid, new)
    grid = new
"""
)

WITH_A_RING = """
import numpy as np
def next_iteration(field, N, rule):
    n = sum(field[r : r + N, c : c + N] for r in range(3) for c in range(3))
    new = 1 * ((n == 3) | (n == 4) & (field[1:-1, 1:-1] == 1))
    return np.pad(new, 1, "wrap") if rule == 3 else np.pad(new, 1, constant_values=rule - 1)
"""

ONLY_PRINTED = """
import random
def generations(cells):
    for _ in range(12):
        yield "\\n".join("".join(".O"[cells >> 10 * r + c & 1] for c in range(10)) for r in range(10))
        def n(r, c):
            return sum(cells >> (r + i) % 10 * 10 + (c + j) % 10 & 1 for i in (-1, 0, 1) for j in (-1, 0, 1))
        cells = sum(1 << k for k in range(100) if n(*divmod(k, 10)) in ((3, 4) if cells >> k & 1 else (3,)))
for number, picture in enumerate(generations(random.getrandbits(100))):
    print("Generation", number)
    print(picture)
"""  # noqa: E501


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "edge", "right", "slip", "mistake"),
    [
        (ANIMATION, "periodic", " - grid", "", "counts-itself"),
        (WINDOW_OF_OBJECTS, "dead", "max(0, r - 1)", "max(1, r - 1)", None),
        (GLOBAL_AND_KEYBOARD, "periodic", "(2, 3)", "(2, 3, 4)", "wrong-rule"),
        (NO_FUNCTION, "periodic", "(x + i) % W]", "min(x + i, W - 1)]", None),
        (CLASS_NEVER_USED, "periodic", "[row[:] for row in self.grid]", "self.grid[:]", "in-place"),
        (IN_TWO_PARTS, "periodic", "in (2, 3)", "in (3, 4)", "wrong-rule"),
        (WITH_A_RING, None, '"wrap"', '"edge"', "swapped-sides"),
        (ONLY_PRINTED, "periodic", "(3, 4)", "(3, 4, 5)", "wrong-rule"),
    ],
    ids=range(8),
)
def test_a_program_and_its_slip(source, edge, right, slip, mistake):
    Path("a.py").write_text(source)
    verdict = lb.check("a.py")
    assert (verdict.ok, verdict.edge) == (True, edge), verdict
    Path("a.py").write_text(source.replace(right, slip))
    verdict = lb.check("a.py")
    assert (verdict.ok, verdict.conclusive) == (False, True), verdict
    assert verdict.mistake == mistake


@pytest.mark.slow
def test_a_notebook_and_a_named_method(life):
    cells = ["%matplotlib inline\n!pip install nothing", CLASS_NEVER_USED, "not Python at all?"]
    notebook = {"cells": [{"cell_type": "code", "source": [cell]} for cell in cells]}
    Path("a.ipynb").write_text(json.dumps(notebook))
    assert life("check a.ipynb:Life.step")[0] == 0
    status, out, _ = life("check a.ipynb:Life.clear")
    assert (status, out.startswith("Not judged")) == (2, True)


def test_a_program_that_has_lifeboard_step_is_not_judged():
    Path("a.py").write_text(
        "import lifeboard\ndef step(board):\n    return lifeboard.step(board)\n"
    )
    verdict = lb.check("a.py")
    assert not verdict.conclusive and "not lifeboard's" in str(verdict)


def test_a_program_runs_on_a_copy_of_its_files():
    Path("rules.py").write_text(CLASS_NEVER_USED)
    Path("start.txt").write_text("7")
    main = "from rules import Life\nn = int(open('start.txt').read())\nopen('start.txt', 'w')\n"
    Path("a.py").write_text(main + "Life(n, n + 1).step()\n")
    assert "of 8x7" in str(lb.check("a.py"))
    assert Path("start.txt").read_text() == "7"


@pytest.mark.slow
def test_calls_that_disagree_are_shown():
    old = "def attempt(grid):\n    life = Life(1, 1)\n    life.grid = grid\n    life.step()\n"
    used = "def advance(grid):\n    return [[int(count(grid, r, c) == 3) for c in range(len(row))]"
    used += " for r, row in enumerate(grid)]\n"
    main = "def on_key(grid):\n    return advance(grid)\nhandlers = [on_key]\n"
    Path("a.py").write_text(CLASS_NEVER_USED + old + "    return life.grid\n" + used + main)
    verdict = lb.check("a.py")
    assert not verdict.conclusive and "--call 'on_key(board)'  Wrong" in str(verdict)
    assert lb.check("a.py", call="on_key(board)").mistake == "wrong-rule"
    assert lb.check("a.py", call="attempt(board)").ok


@pytest.mark.slow
def test_an_endless_main_loop_is_stopped_in_a_background_job_too():
    Path("a.py").write_text(CLASS_NEVER_USED + "while True:\n    pass\n")
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as `&` in a shell script leaves it
    try:
        assert lb.check("a.py").ok
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_size_may_be_known_to_a_method_alone():
    method = CLASS_NEVER_USED.replace("enumerate(row)", "zip(range(SIDE), row, strict=True)")
    run = "def run(grid, noOfGens):\n    life = Life(1, 1)\n    life.grid = grid\n"
    run += "    for _ in range(noOfGens):\n        life.step()\n    return life.grid\n"
    Path("a.py").write_text(f"SIDE = 9\n{method}{run}")
    assert lb.check("a.py:run").ok


def test_a_module_may_import_the_board_from_the_main_file():
    near = "def near(r, c):\n    from a import grid\n    return count(grid, r, c)\n"
    Path("rules.py").write_text(COUNT + near)
    Path("a.py").write_text(
        "from rules import near\n"
        "grid = [[0] * 9 for _ in range(9)]\n"
        "def on_key():\n"
        "    grid[:] = [[int(near(r, c) in (3, 3 - grid[r][c])) for c in range(9)]\n"
        "               for r in range(9)]\n"
    )
    assert lb.check("a.py").ok
