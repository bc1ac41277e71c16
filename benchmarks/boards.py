"""Board.step beside plain NumPy, on a periodic 4096x4096 soup and one thread."""

import time

import numpy as np

import lifeboard as lb


def numpy_step(cells, n):
    for _ in range(n):
        rows = cells + np.roll(cells, 1, -2) + np.roll(cells, -1, -2)
        total = rows + np.roll(rows, 1, -1) + np.roll(rows, -1, -1)
        cells = ((total == 3) | ((total == 4) & (cells == 1))).view(np.uint8)
    return cells


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


soup = lb.Board.random(4096, seed=1, edge="periodic")
cells = soup.to_array()
assert np.array_equal(soup.copy().step(10), numpy_step(cells, 10))
ours = min(seconds(lambda: soup.copy().step(1000, threads=1)) for _ in range(5)) / 1000
theirs = min(seconds(lambda: numpy_step(cells, 10)) for _ in range(5)) / 10
print(f"lifeboard  {cells.size / ours / 1e9:6.1f} billion cell updates a second")
print(f"NumPy      {cells.size / theirs / 1e9:6.1f}")
print(f"ratio      {theirs / ours:6.0f} (target: 75)")
