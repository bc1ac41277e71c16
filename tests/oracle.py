"""The plain stepper that every engine is held to. It shares no code with lifeboard."""

from functools import cache

import numpy as np


def picture(text):
    """Return the array that is drawn as rows of . and O, split by spaces or slashes."""
    rows = text.replace("/", " ").split()
    return np.array([[cell == "O" for cell in row] for row in rows], np.uint8)


def soup(shape, seed=0, density=0.5):
    return (np.random.default_rng(seed).random(shape) < density).astype(np.uint8)


@cache
def table(rule="B3/S23"):
    """Return the next state for each of the 512 neighbourhoods, read as binary row by row."""
    birth, survival = rule[1:].split("/S")
    states = []
    for index in range(512):
        cells = f"{index:09b}"
        neighbours = str((cells[:4] + cells[5:]).count("1"))
        states.append(neighbours in (survival if cells[4] == "1" else birth))
    return np.array(states, np.uint8)


def step(cells, n=1, edge="dead", rule="B3/S23"):
    """Return a board `n` generations on. `rule` is in the form B3/S23, or is a table."""
    states = table(rule) if isinstance(rule, str) else rule
    cells = np.asarray(cells, np.uint8)
    rows, cols = cells.shape
    for _ in range(n):
        if edge == "periodic":
            ringed = np.pad(cells, 1, mode="wrap")
        else:
            ringed = np.pad(cells, 1, constant_values={"dead": 0, "alive": 1}[edge])
        index = np.zeros(cells.shape, np.uint16)
        for row in range(3):
            for col in range(3):
                index = 2 * index + ringed[row : row + rows, col : col + cols]
        cells = states[index]
    return cells


def history(cells, n, edge="dead", rule="B3/S23"):
    frames = [np.asarray(cells, np.uint8)]
    for _ in range(n):
        frames.append(step(frames[-1], 1, edge, rule))
    return np.stack(frames)
