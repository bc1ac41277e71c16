"""`life run`, away from a terminal."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import oracle
import pytest
from helpers import LIFE, gif_frames

import lifeboard as lb
from lifeboard.support import parse


def test_figure_8_as_plain_text(life):
    status, out, err = life("run r-pentomino --size 50 --edge dead")
    _, *rows, last = out.splitlines()
    assert (status, err, last) == (0, "", "Generation 100   Population 89")
    expected = oracle.step(lb.Board("r-pentomino", 50).to_array(), 100)
    assert np.array_equal(oracle.picture(" ".join(rows)), expected)


def test_help_and_version(life):
    status, out, _ = life("")
    assert (status, out.count("life run ")) == (0, 3)
    assert life("--version")[:2] == (0, f"lifeboard {lb.__version__}\n")
    assert "--edge" in life("run --help")[1]


def test_json(life):
    status, out, _ = life(
        "run --size 30x20 --edge 3 --rule b36/s23 --seed 4 --density 0.3 -n 7 --json"
    )
    start = lb.Board.random((20, 30), density=0.3, seed=4).to_array()
    assert status == 0
    assert json.loads(out) == {
        "generation": 7,
        "population": oracle.step(start, 7, "periodic", "B36/S23").sum(),
        "rule": "B36/S23",
        "edge": "periodic",
        "width": 30,
        "height": 20,
        "seed": 4,
    }


def test_a_random_start_reports_a_seed_that_repeats_it(life):
    out = life("run")[1]
    assert life("run", "--seed", out.split("seed ")[1].split(",")[0])[1] == out


def test_a_raised_size_is_a_notice(life):
    status, out, err = life("run lwss --size 5 --json")
    assert (status, json.loads(out)["width"], err.count("\n")) == (0, 20, 1)
    assert "at least 20" in err


def test_every_output_at_once(life):
    command = "run glider --size 12 -n 10 --every 4 -o a.gif -o a.png --frames a.npy"
    assert life(f"{command} --populations a.csv")[0] == 0
    expected = oracle.history(lb.Board("glider", 12).to_array(), 10)[[0, 4, 8, 10]]
    assert np.array_equal(np.load("a.npy"), expected)
    assert Path("a.csv").read_text() == "generation,population\n0,5\n4,5\n8,5\n10,5\n"
    assert len(gif_frames("a.gif")[0]) == 4
    assert life(f"{command} --populations a.svg")[0] == 0
    assert "<svg" in Path("a.svg").read_text()
    assert sorted(os.listdir()) == ["a.csv", "a.gif", "a.npy", "a.png", "a.svg"]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1e30", 10**30),
        ("2**40", 2**40),
        ("2^40", 2**40),
        ("1_000", 1000),
        ("1,000,000", 10**6),
        ("1.5E3", 1500),
        ("9007199254740993", 2**53 + 1),
    ],
)
def test_numbers_are_read_exactly(text, number):
    assert parse.number(text, "-n") == number


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--edge 4", "periodic (3)"),
        ("--rule 3", "use `--edge 3`"),
        ("--rule B3/S29", "B3/S29"),
        ("--size 0", "1 or more"),
        ("--size 1e9", "memory"),
        ("--size big", "WIDTHxHEIGHT"),
        ("-n -5", "0 or more"),
        ("-n 1.5", "whole number"),
        ("-n 9^9999999999", "2^4096"),
        ("-n 1e9999999999", "2^4096"),
        ("--every 0", "--every"),
        ("--threads 0", "--threads"),
        ("--density 2", "from 0 to 1"),
        ("--density half", "--density"),
        ("--delay nan", "--delay"),
        ("--view tv", "terminal"),
        ("--sise 5", "--size"),
        ("glidr --size 20", "did you mean 'glider'"),
        ("--view window", "--view terminal"),
        ("--view terminal --json", "--json"),
        ("-o a.png --populations a.png", "two outputs"),
        # These would run for years, were the files not checked first.
        ("-n 1e18 -o missing/a.png", "no folder missing"),
        ("-n 1e18 -o a.doc", ".gif"),
        ("-n 1e18 -o a.png --cell-size 10000000", "cell size"),
        ("-n 1e18 -o a.gif", "--every"),
        ("-n 1e18 --frames a.npy", "disk"),
        ("-n 1e18 --populations a.csv", "disk"),
        ("block --size 33000 -n 1e18 -o a.mc -o a.cells", "limit of 1 GiB"),
        ("block --size 24000 -n 1e18 -o a.mc -o a.csv.gz", "limit of 1 GiB"),
        ("-n 1e18 --every 1e17 -o a.mc -o a.gif --cell-size 1400", "pixels"),
        ("--size 900 --rule 34Life -n 1e18 --until-stable -o a.doc", ".gif"),
    ],
)
def test_a_users_error_is_short_and_names_the_remedy(life, arguments, message):
    status, out, err = life(f"run {arguments}")
    assert (status, out, os.listdir()) == (2, "", [])
    assert message in err
    assert err.count("\n") <= 2


def test_until_stable_says_how_far_it_looked(life):
    err = life("run soup:a1 --rule B2/S --until-stable -n 2000")[2]
    assert "too many cells" in err
    assert "2000" not in err


def test_a_closed_pipe_ends_quietly():
    command = [*LIFE, "run", "--view", "terminal", "-n", "1e6"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_memory_cap_on_a_board_is_not_passed_over_in_silence(life):
    assert "--memory has no effect" in life("run glider --size 20 --memory 1G --json")[2]
    assert "--memory" not in life("run glider --memory 1G --json")[2]
