"""Text formats: what they mean, how people really save them, and how they fail."""

import gzip
import os
import subprocess
import warnings
from pathlib import Path

import numpy as np
import oracle
import pytest
from helpers import EDGES, LIFE, edges, rules, seeds
from hypothesis import given, settings
from hypothesis import strategies as st

import lifeboard as lb
from lifeboard.cells.snapshot import Snapshot
from lifeboard.formats import registry, runs
from lifeboard.model.drawable import snapshot_of
from lifeboard.model.pattern import pattern_of

GLIDER = [[0, 1], [1, 2], [2, 0], [2, 1], [2, 2]]
RLE = "#N Glïder\n#O Richard K. Guy\n#C Go!\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!\n"
SAMPLES = {
    "rle": RLE,
    "cells": "!Name: Glïder\n!\n.O.\n..O\nOOO\n",
    "picture": ".#.\n..#\n###\n",
    "1.05": "#Life 1.05\n#D Glïder\n#N\n#P 0 0\n.*\n..*\n***\n",
    "1.06": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "macrocell": "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "table": "0,1,0\n0,0,1\n1,1,1\n",
}
samples = pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)


def cells(text):
    return lb.parse(text).cells().tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = 2, y = 4\n2o3$bo!", [[0, 0], [0, 1], [3, 1]]),
        ("x=3,y=2,rule=B3/S23\n3o$bo!", [[0, 0], [0, 1], [0, 2], [1, 1]]),
        ("2o$obo!", [[0, 0], [0, 1], [1, 0], [1, 2]]),
        ("x = 3, y = 1\noxo!", [[0, 0], [0, 1], [0, 2]]),
        ("x = 1, y = 1\n$$2b.Aoo5b$!", [[2, 3], [2, 4], [2, 5]]),
        ("x = 0, y = 0, rule = B3/S23\n!", []),
        ("x = 0, y = 0\n1\n2bo!", [[0, 12]]),
        ("x = 0, y = 0\no$\n#C not the end!\no!", [[0, 0], [1, 0]]),
        ("#CXRLE Pos=-7,3 Gen=5\nx = 1, y = 1\no!", [[3, -7]]),
        ("#R -7 3\nx = 1, y = 1\no!", [[3, -7]]),
        ("x = 5, y = 1, rule = LifeHistory\nABCDE!", [[0, 0], [0, 2], [0, 4]]),
        ("x = 4, y = 1, rule = B36/S23Super\nGH2pA!", [[0, 0], [0, 2], [0, 3]]),
        ("x = 3, y = 1, rule = B3/S23:T7,5\n3o!", [[2, 2], [2, 3], [2, 4]]),
        ("x = 3, y = 1, rule = B3/S23:T7, 5 3o!", [[2, 2], [2, 3], [2, 4]]),
        ("x = 0, y = 0, rule = B3/S23:P7,5\no!", [[0, 0]]),
        ("#Life 1.06\n10 -4\n11 -4\n12 -4", [[-4, 10], [-4, 11], [-4, 12]]),
        ("#Life 1.05\n#P -5 2\n*\n.\n\n.*\n#P 9 9\n*", [[2, -5], [4, -4], [9, 9]]),
        ("!\n\n.*\n\nO", [[1, 1], [3, 0]]),
        (". X .\n. . X\nX X X", GLIDER),
        (".O./..O/OOO", GLIDER),
        ("# a glider\n.*.\n..*\n***", GLIDER),
        ("! ship\n.O\n2.O\n3O", GLIDER),
        ("!\n12.O\n\nO", [[0, 12], [2, 0]]),
        ("#Life 1.05\n#P-3,-2\n.*\n..*\n***", [[row - 2, col - 3] for row, col in GLIDER]),
        ("#Life 1.05\n#P -70 0\n*" + "." * 68 + "***", [[0, -70], [0, -1], [0, 0], [0, 1]]),
        ("x = 3, y = 3, rule = LifeHistory.A$2.A$3A!", GLIDER),
        ("x = 3, y = 3, rule = B3/S23bo$2bo$3o!", GLIDER),
        ("x = 3, y = 3, rule = B3/S23:T\nbp$2bq$3v!", GLIDER),
        ("xq4_153", [[0, 0], [0, 1], [0, 2], [1, 2], [2, 1]]),
        ("xp2_1yz1zz01", [[0, 0], [0, 40], [10, 1]]),
        ("xs0_0", []),
        ("[M2]\n#R LifeHistory\n1 1 2 0 3\n2 0 0 0 1", [[1, 0], [2, 1]]),
    ],
)
def test_meaning(text, expected):
    assert cells(text) == expected


def test_metadata():
    pattern = lb.parse("#CXRLE Gen=99999999999999999999999\n" + RLE)
    assert (pattern.name, pattern.comments) == ("Glïder", ("Author: Richard K. Guy", "Go!"))
    assert (pattern.generation, str(pattern.rule)) == (10**23 - 1, "B36/S23")
    assert (pattern.shape, pattern.edge) == (None, None)
    assert lb.parse(RLE).to_rle() == RLE.replace("$\n", "$")
    for text in ("#r 23/36\n3o!", "#Life 1.05\n#R 23/36\n*", "x=1,y=1,\nrule=High Life\no!"):
        assert lb.parse(text).rule == lb.Rule("B36/S23")


@samples
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("utf-16-le"),
        lambda text: (text + "\x1a").encode("utf-16") + bytes(64),
        lambda text: text.encode("utf-32"),
        lambda text: text.encode("latin-1"),
        lambda text: text.encode("latin-1") + b"\x1a" + bytes(99),
        lambda text: b"\xef\xbb\xbf" + text.encode("latin-1"),
        lambda text: text.encode().replace("ï".encode(), b"\x81\x1b"),
        lambda text: gzip.compress(gzip.compress(text.encode())),
        lambda text: text.replace("\n", "\r\n") + "\x1a",
        lambda text: text + "\x1a\r\n",
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.rstrip(),
        lambda text: f"\n \n{text}\n\n",
        lambda text: "    " + text.replace("\n", "\n    "),
        lambda text: "\t" + text.replace("\n", "\n\t"),
        lambda text: "> " + text.replace("\n", "\n> "),
        lambda text: text.replace(" ", "\xa0").replace("\n", "\u200b\n"),
        lambda text: f"Look at this!\n```text\n{text}```\nNice, no?",
        lambda text: f"I found it:[code]{text}[/code] Enjoy.",
        lambda text: "<pre>" + text.replace("\n", "<br>") + "</pre>",
    ],
)
def test_files_as_people_save_them(text, saved):
    assert cells(saved(text)) == GLIDER
    assert lb.parse(saved(text)).rule == lb.parse(text).rule


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_only_accent_may_come_late(encoding):
    text = "#C plain\n" * 50_000 + RLE
    assert lb.parse(text.encode(encoding)).name == "Glïder"


@pytest.mark.parametrize(
    "text",
    [
        RLE.replace("\n", " "),
        RLE.replace("\n", "\n\n"),
        RLE.replace("!\n", "\n"),
        RLE.replace("x = 3, y = 3, rule", "X=900,Y=1,RULE"),
        RLE.replace("S23\n", "S23 "),
        RLE.replace("bo$2bo", "b o\\$2 b o"),
        RLE + "And that is x = 1, y = 1\no! #C all\n",
        "Alice wrote on Monday!\nCode: Select all\n" + RLE + "Cheers, Bob",
        "try `x = 3, y = 3, rule = B36/S23 bo$2bo$3o!` please",
        "#C x = 9, y = 9 was the old size\n" + RLE,
    ],
)
def test_pasted_rle(text):
    assert (cells(text), str(lb.parse(text).rule)) == (GLIDER, "B36/S23")


def test_pasted_pictures_and_bare_runs():
    for text in ("My glider:\n.O.\n..O\nOOO\nThanks", "Try this: bo$2bo$3o! Fun.", ".O. ..O OOO"):
        assert cells(text) == GLIDER
    assert cells("O\u2026O") == [[0, 0], [0, 4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("#C one\nx = 3, y = 3\nbo$\n2bk$3o!", "line 4: 'k' does not belong"),
        ("x = 3, y = 3\nbo$\n2bo$3", "line 3: the last count"),
        ("x = 3, y = 3\nbo$0o!", "line 2: a count of 0"),
        ("x = 3, y = 3\n", "cut short"),
        ("x = 3, y = 3\nBO!", "line 2: .*state 2"),
        ("x = 3, y = 3, rule = /2/3\nABC!", "line 2: .*state 3"),
        ("x = 3, y = 3, rule = B3/S23:Q5\no!", "not a grid"),
        ("x = 3, y = 3, rule = LifeHistory\nAF!", "boundary"),
        ("x = 3, y = 3, rule = B3/S23Investigator\nA!", "line 1: .*Investigator"),
        ("x = 3, y = three, rule = B2/S\nbo$2bo$3o!", "line 1"),
        ("bo$2bk$\nbo$3o!", "line 1"),
        (f"x = 1, y = 1\n{'9' * 5000}bo!", r"2\^4096"),
        ("#CXRLE Pos=a,b\nx = 1, y = 1\no!", "line 1: .*whole number"),
        ("x = 3, y = 3, rule = B36/S234bo$2bo$3o!", "where the rule ends"),
        ("#Life 1.06\n1 2\n3\n", "line 3: expected x and y"),
        ("!Name: all on one line .O. ..O OOO", "no cells"),
        (".O.\n..0\nOOO\n.O.\n.O.", "line 2"),
        ("!\n.O.\nsee below\nOOO", "line 3"),
        (".O .\n..O\nOOO", "spaces"),
        ("XOX\nOXO", "which of 'X' and 'O'"),
        ("[M2]\n*$\n4 1 0 0 2", "line 3: node 2 is used before"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3: node 1 has level 3"),
        ("[M2]\n*********$", "line 2"),
        ("[M2]\n*$\n**$\n", "cut short"),
        ("x = 3, y = 3\nbo$2bo", "cut short"),
        ("x = 3, y = 3\nbo$2bo$", "cut short"),
        ("x = 3, y = 3\nbo$2bo$3o\n\nbob", "past the header's width"),
        (
            "x = 0, y = 0\n!\n#C [[ RLE g bo$2bo$3o! PASTE g 0 0 ]]",
            "line 3: this LifeViewer script",
        ),
        ("#C [[ ZOOM 8\n#C RANDOMIZE ]]\nx = 1, y = 1\no!", "line 2: this LifeViewer script"),
        ("30 x 20 y\nbo$2bo$3o!", "line 1: '30 x 20 y' is no header"),
        ("Try it in B36/S23:\nbo$2bo$3o!", "line 1: .* is no header"),
        ("xs5_33", "4 cells"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "is a hash of how a population grows"),
        ("Bob took a book.\n\nOh, so good! 1 or 2 of 10.\n", "line 1: .*starts no pattern"),
        ("Chapter\n\n1\n\nIt was a dark night...\n***\n", "line"),
        ("import lifeboard\n\nGLIDER = '''\nx = 3, y = 3\nbo$2bo$3o!\n'''\n", "program"),
        ("import numpy as np\nfield = np.array([\n[0, 1],\n[1, 0],\n])\nprint(field)\n", "program"),
        ('GLIDER = """\n.O.\n..O\nOOO\n"""\nprint(GLIDER)\n', "program"),
        (b"%PDF-1.7\n0 0 1\n", "PDF"),
        (b"PK\3\4", "zip"),
        (b"\x7fELF\2\1\1" + bytes(range(99)), "neither text nor"),
        (gzip.compress(RLE.encode(), mtime=0)[:-9], "cut short"),
    ],
)
def test_what_is_broken_or_no_pattern_is_an_error(text, message):
    Path("my file.rle").write_bytes(text.encode() if isinstance(text, str) else text)
    with pytest.raises(lb.LifeError, match=f"^my file.rle.*{message}"):
        lb.load("my file.rle")


def test_a_list_of_x_and_y_is_no_rle_header():
    assert cells("x=1, y=0\nx=2, y=1\nx=0, y=2\nx=1, y=2\nx=2, y=2") == GLIDER


def test_a_board_leaves_out_the_cells_beyond_its_grid():
    pattern = lb.parse("x = 6, y = 3, rule = B3/S23:T5,4\n6o2$o4bo!")
    with pytest.warns(lb.LifeWarning, match="outside"):
        board = lb.Board(pattern)
    assert board.to_array().tolist() == oracle.picture("OOOOO ..... O.... .....").tolist()
    assert lb.Board(pattern, size=9).population == pattern.population == 8


IN_GOLLY = pytest.mark.filterwarnings("ignore:Golly would")
place = st.integers(-99, 99) | st.integers(-(10**30), 10**30)
words = st.text("ab !#$=xé\\<>`", max_size=12).map(str.strip)


@IN_GOLLY
@given(
    st.sets(st.tuples(place, place), max_size=12),
    rules,
    words.filter(bool),
    st.lists(words, max_size=3),
    st.sampled_from([".rle", ".mc", ".RLE.gz", ".mc.gz", ".lif"]),
)
def test_patterns_come_back(places, rule, name, comments, suffix):
    tree = snapshot_of(lb.Pattern.from_cells(places)).cells
    pattern = pattern_of(Snapshot(tree, lb.Rule(rule), name=name, comments=tuple(comments)))
    pattern.save(f"saved{suffix}")
    again = lb.load(f"saved{suffix}")
    assert (again, again.rule, again.shape) == (pattern, pattern.rule, None)
    if suffix != ".lif":
        assert (again.name, again.comments) == (name, tuple(comments))


@given(st.integers(1, 40), st.integers(1, 150), st.sampled_from([0, 0.02, 0.5, 0.98, 1]), seeds)
@settings(max_examples=25)
def test_cells_come_back_from_every_format(rows, cols, density, seed):
    array = oracle.soup((rows, cols), seed, density)
    with warnings.catch_warnings(action="ignore"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(runs, "_PIECE", 50)  # so that pieces end in all sorts of places
        patch.setattr("lifeboard.cells.bits._SLAB", 16)
        for suffix in sorted({*registry.EXTENSIONS} - {".svg", ".pdf"}):
            lb.Board(array).save(f"saved{suffix}")
            again = lb.load(f"saved{suffix}")
            assert again.cells().tolist() == np.argwhere(array).tolist(), suffix
            assert again.shape == (None if "cells" in suffix or "lif" in suffix else array.shape)
    assert max(map(len, Path("saved.rle").read_text().splitlines())) <= 70


def test_a_large_soup_comes_back():
    pattern = lb.Pattern(oracle.soup((900, 1100)))
    assert np.array_equal(lb.parse(pattern.to_rle()), oracle.soup((900, 1100)))


@IN_GOLLY
@pytest.mark.parametrize("suffix", [".rle", ".mc", ".png"])
@given(st.integers(1, 20), st.integers(1, 20), edges, st.sampled_from(["B3/S23", "B02/S2V"]))
@settings(max_examples=20)
def test_boards_come_back_whole(suffix, rows, cols, edge, rule):
    board = lb.Board.random((rows, cols), seed=1, edge=edge, rule=rule).step(rows)
    board.save(f"saved{suffix}")
    assert lb.Board(f"saved{suffix}") == board == lb.Board(lb.load(f"saved{suffix}"))


@pytest.mark.parametrize("suffix", [".rle", ".mc"])
@pytest.mark.parametrize("edge", EDGES)
def test_a_resumed_run_equals_an_unbroken_one(life, suffix, edge):
    start = f"run --size 33x20 --seed 3 --edge {edge} --rule B36/S23"
    life(f"{start} -n 50 -o whole{suffix}")
    life(f"{start} -n 19 -o half{suffix}")
    assert life(f"run half{suffix} -n 31 -o resumed{suffix}")[0] == 0
    assert Path(f"resumed{suffix}").read_text() == Path(f"whole{suffix}").read_text()


@pytest.mark.parametrize(
    ("grid", "kind"),
    [
        ("K10*,8", "Klein bottle"),
        ("C10,8", "cross-surface"),
        ("S10", "sphere"),
        ("T10+1,8", "shifted torus"),
        ("T0,8", "tube"),
        ("P10,0", "strip"),
    ],
)
def test_other_grids_convert_and_run(life, grid, kind):
    Path("a.rle").write_text(f"x = 3, y = 1, rule = B3/S23:{grid}\n3o!")
    assert life("convert a.rle a.mc")[0] == life("convert a.mc b.rle")[0] == 0
    assert f":{grid}\n" in Path("b.rle").read_text()
    assert lb.load("b.rle") == lb.load("a.rle")
    assert kind in life("convert a.rle a.cells")[2]
    assert "Population 3" in life("run a.rle -n 2")[1]
    assert "Population 3" in life("run a.rle --size 9 --edge dead")[1]


def test_a_conversion_says_what_it_loses(life):
    Path("a.rle").write_text(RLE)
    assert "rule B36/S23" in life("convert a.rle a.cells")[2]
    assert life("convert a.rle a.mc") == life("convert glider a.cells") == (0, "", "")
    assert "periodic edge" in life("run --edge 3 -o a.npy")[2]


@pytest.mark.parametrize("suffix", [".rle", ".cells", ".lif", ".csv", ".npy", ".mat", ".pbm"])
def test_a_writer_refuses_what_the_reader_would(suffix):
    doubling = "".join(f"{k} {k - 3} {k - 3} {k - 3} {k - 3}\n" for k in range(4, 40))
    huge = lb.parse(f"[M2]\n**$**$\n{doubling}")
    assert huge.population == 4**37
    with pytest.raises(lb.LifeError, match=r"\.mc|\.npy|memory"):
        huge.save(f"huge{suffix}")
    assert not os.listdir()


@pytest.mark.slow
@samples
@settings(max_examples=80)
@given(st.data())
def test_any_text_gives_a_pattern_or_an_error(text, data):
    pieces = st.sampled_from([*'0123456789bo$!#.*O,;"\n \t-[]xy=:', "9" * 30, "pA", "é", "٣", ""])
    for _ in range(data.draw(st.integers(1, 5))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(pieces) + text[at + data.draw(st.integers(0, 3)) :]
    with warnings.catch_warnings(action="ignore", category=lb.LifeWarning):
        try:
            pattern = lb.parse(text)
        except lb.LifeError as error:
            assert str(error).startswith("the pattern")
        else:
            assert lb.parse(pattern.to_rle()) == pattern


def endless_gzip():
    return gzip.compress(b"x = 1, y = 1\n") + gzip.compress(b"b" * 10**7) * 2000


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs Linux's memory cap")
@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (lambda: b"99999999999o!", "2^30"),
        (lambda: b"999999999o!", "memory"),
        (endless_gzip, "1 GiB"),
        (lambda: b"[M2]\n4 1 1 1 1\n", "before its line"),
        (
            lambda: (
                b"[M2]\n*$\n" + b"".join(b"%d %d 0 0 0\n" % (k, k - 3) for k in range(4, 10**6))
            ),
            "2^4096",
        ),
        (lambda: b"! dblife\n99999999999O", "2^30"),
        (lambda: b"P4\n99999 99999\n", "memory"),
    ],
)
def test_limits_hold_within_2_gib(content, limit):
    import resource

    result = subprocess.run(
        [*LIFE, "show", "-"],
        input=content(),
        capture_output=True,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
    )
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
    assert limit in result.stderr.decode()


def test_a_damaged_header_is_blamed_and_not_the_comment_above_it():
    with pytest.raises(lb.LifeError, match=r"line 2: 'x = 3, y = rule = B3/S23' is no header"):
        lb.parse("#C a glider\nx = 3, y = rule = B3/S23\nbo$2bo$3o!\n")
