"""Files as each release wrote them. They must open for ever, so never write them anew."""

import pickle
import shutil

import numpy as np
import oracle
import pytest
from support import ROOT

import lifeboard as lb

SAVED = ROOT / "tests/saved/0.1"
GLIDER = oracle.picture(".O. ..O OOO")


def opened(name):
    path = SAVED / name
    return pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else path


@pytest.mark.parametrize("extension", ["rle", "mc", "png", "gif", "pickle"])
def test_a_board(extension):
    board = lb.Board(opened(f"board.{extension}"))
    expected = oracle.step(lb.Board("glider", (8, 12)), 3, "alive", "B36/S23")
    assert np.array_equal(board, expected)
    if extension != "gif":
        assert (board.generation, board.edge, str(board.rule)) == (3, "alive", "B36/S23")
        assert board.rule == opened("rule.pickle")


@pytest.mark.parametrize("name", ["plane.rle", "plane.mc", "plane.pickle", "pattern.pickle"])
def test_a_plane(name):
    plane = lb.Plane(opened(name))
    assert (plane.generation, plane.bounds) == (8, (-5, 10**20 + 2, 3, 3))
    assert np.array_equal(plane, GLIDER)


def test_a_search_goes_on():
    shutil.copy(SAVED / "census.json", "census.json")
    resumed, unbroken = lb.search(5, path="census.json"), lb.search(5, seed="each")
    assert (resumed.census, resumed.samples) == (unbroken.census, unbroken.samples)
