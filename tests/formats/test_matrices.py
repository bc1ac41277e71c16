"""Tables, arrays and images, as students have them."""

import io
import warnings
from pathlib import Path

import numpy as np
import oracle
import pytest
import scipy.io
import scipy.sparse
from helpers import offers
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import lifeboard as lb

FIELD = oracle.picture("..... ..O.. ...O. .OOO.")


def table(separator=",", dead="0", alive="1", before="", after="\n"):
    rows = (separator.join((dead, alive)[cell] for cell in row) for row in FIELD)
    return "".join(before.format(i, i + 1) + row + after for i, row in enumerate(rows))


def saved(write, *args, **kwargs):
    file = io.BytesIO()
    write(file, *args, **kwargs)
    return file.getvalue()


def image(array, format="PNG"):
    return saved(Image.fromarray(array).save, format)


def colored(dead, alive):
    return np.array([dead, alive], np.uint8)[FIELD]


WITH_MARGIN = np.pad(FIELD, 1)
OCTAVE = "# Created by Octave\n# name: N\n# type: scalar\n5\n\n\n# name: field\n# type: "
BINARY = [
    saved(np.save, FIELD),
    saved(np.save, np.asfortranarray(FIELD.astype(">f8"))),
    saved(scipy.io.savemat, {"field": FIELD.astype(float)}),
    saved(scipy.io.savemat, {"N": 5, "s": "hi", "v": [1, 2], "f": FIELD > 0}, do_compression=True),
    saved(scipy.io.savemat, {"field": scipy.sparse.csc_matrix(FIELD.astype(float))}),
    image(255 - 255 * FIELD, "PNG"),
    image(255 - 255 * FIELD, "GIF"),
    image(255 - 255 * FIELD, "BMP"),
    image(FIELD == 0),
    image(60000 - 50000 * FIELD.astype(np.uint16)),
    image(colored((250, 250, 235), (0, 255, 0))),
    image(colored((255, 255, 255), (255, 255, 150))),
    image(colored((0, 0, 0, 0), (0, 0, 0, 255))),
    b"P4\n5 4\n" + np.packbits(FIELD, axis=1).tobytes(),
    b"P5\n5 4\n255\n" + (255 * FIELD).tobytes(),
    b"P5 5 4 255 " + FIELD.tobytes(),
    b"P5 5 4 1000 " + (1000 * FIELD.astype(">u2")).tobytes(),
]


@pytest.mark.parametrize(
    "content",
    [
        *(table(separator) for separator in (",", ";", "\t", " ", "   ", ", ", "")),
        *(table(s, after=f"{s}\n") for s in (",", ";", "\t")),
        table(",", '"0"', '"1"'),
        table(" ", "0.00000000e+00", "1.00000000e+00", before=" "),
        table(";", "0,0", "1,0"),
        table(" ", "0,0", "1,0"),
        table(",", '"0,0"', '"1,0"'),
        table(",", "FALSE", "TRUE"),
        table(";", "FALSCH", "WAHR"),
        table(",", "", "1"),
        table("\t", "", "x"),
        table("", before='"', after='"\r\n'),
        table(after="\n\n"),
        table(" ", after=";\n"),
        table(before=",") + ",,,,,\n",
        table("", after=" "),
        "sep=;\n" + table(";"),
        "My board\n" + table(),
        "Generation 1,,,,\n,,,,\n" + table() + "Made by hand,,,,\n",
        "# from savetxt\n" + table(" "),
        "field =\n\n" + table("     ", before="     "),
        "A,B,C,D,E\n" + table(),
        "0,1,2,3,4\n" + table(),
        ",0,1,2,3,4\n" + table(before="{0},"),
        "row,1,2,3,4,5\n" + table(",", "", "1", before="{1},"),
        table(before="{1},"),
        table("", before="{1} "),
        '"V1" "V2" "V3" "V4" "V5"\n' + table(" ", before='"{1}" '),
        ",a,b,c,d,e\n" + table(before="r{0},"),
        "|a|b|c|d|e|\n|---|---|---|---|---|\n" + table(" | ", before="| ", after=" |\n"),
        "field = [" + table(" ", after="; ") + "];",
        str(FIELD.tolist()),
        str(FIELD.astype(float)),
        repr(FIELD),
        OCTAVE + "matrix\n# rows: 4\n# columns: 5\n" + table(" ", before=" "),
        OCTAVE + "bool matrix\n# ndims: 2\n 4 5\n" + "\n".join(map(str, FIELD.T.flat)),
        "P1\n# a glider\n5 4\n" + table(" "),
        "P1 5 4 " + table("", after=""),
        "P2\n5 4\n15\n" + table(" ", alive="15"),
        *BINARY,
    ],
    ids=lambda content: repr(content[:40]),
)
def test_a_matrix_is_a_board_with_its_margins(content):
    assert np.array_equal(lb.Board(lb.parse(content)), FIELD)


def test_a_small_table_is_not_taken_for_its_own_labels():
    assert lb.parse("0,1\n1,0").to_array().tolist() == [[0, 1], [1, 0]]
    assert lb.parse("row,A,B\n0,0,1\n1,1,0").to_array().tolist() == [[0, 1], [1, 0]]
    assert lb.parse(",0,1\n0,0,1\n1,1,0").to_array().tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,1,0\n0,2,0\n", "line 2, column 2 holds '2'"),
        ("0,2,1\n0,1,0\n0,1,0", "line 1, column 2 holds '2'"),
        ("0,l,0\n0,1,0\n0,1,0", "line 1, column 2 holds a third symbol, 'l'"),
        ("0 1 0\n0 1 0\n0 0.5 0", "line 3: column 2 holds '0.5'"),
        ("#DIV/0!,1\n0,1\n1,1", "line 1: column 1"),
        ("0120\n0110\n0110", "line 1"),
        ("0 1\n1 0\nnext frame\n1 1\n0 0", "line 3"),
        (saved(np.save, np.array([[{}]]), allow_pickle=True), "holds object"),
        (saved(np.save, np.zeros((3, 4, 4))), "pick one frame"),
        (saved(np.save, 2 * FIELD), r"holds 2 at \[1, 2\]"),
        (saved(np.save, FIELD)[:-1], "cut short"),
        (saved(scipy.io.savemat, {"a": FIELD, "b": FIELD}), "holds a, b; .*:a"),
        (saved(scipy.io.savemat, {"s": "text"}), "no numeric matrix"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400), "'-v7'"),
        (saved(scipy.io.savemat, {"field": FIELD * 1.0}, format="4"), "version 4.*'-v7'"),
        ("P1\n5 5\n" + table(" "), "cut short"),
        (image(255 * FIELD)[:45], "damaged"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_faults(content, message):
    with pytest.raises(lb.LifeError, match=message):
        lb.parse(content)


@pytest.mark.parametrize(
    "colors",
    [((0, 0, 0), (255, 255, 255)), ((0, 0, 0), (0, 255, 0)), ((68, 1, 84), (253, 231, 37))],
)
def test_an_image_that_is_mostly_dark_asks(colors):
    content = image(np.array(colors, np.uint8)[WITH_MARGIN])
    assert offers(lambda: lb.parse(content)) == [{"alive": "light"}, {"alive": "dark"}]
    assert np.array_equal(lb.parse(content, alive="light"), WITH_MARGIN)
    assert np.array_equal(lb.parse(content, alive="dark"), 1 - WITH_MARGIN)


def test_a_pgm_has_white_alive_unless_it_is_told():
    content = image(255 - 255 * WITH_MARGIN, "PPM")
    with pytest.warns(lb.LifeWarning, match="--alive dark"):
        assert np.array_equal(lb.parse(content), 1 - WITH_MARGIN)
    assert np.array_equal(lb.parse(content, alive="dark"), WITH_MARGIN)


def test_a_variable_may_have_any_letters():
    content = saved(scipy.io.savemat, {"abcdefg": FIELD, "b": FIELD.T})
    Path("a.mat").write_bytes(content.replace(b"abcdefg", "größe".encode()))
    assert np.array_equal(lb.Board("a.mat:größe"), FIELD)


def test_netpbm_is_written_as_its_manual_says():
    lb.Board(FIELD).save("a.pbm")
    lb.Board(FIELD).save("a.pgm")
    assert Path("a.pbm").read_bytes() == b"P4\n5 4\n" + np.packbits(FIELD, axis=1).tobytes()
    assert Path("a.pgm").read_bytes() == b"P5\n5 4\n255\n" + (255 * FIELD).tobytes()


def test_a_variable_is_chosen_by_name():
    scipy.io.savemat("two.MAT", {"a": FIELD, "b": FIELD.T})
    assert np.array_equal(lb.Board("two.MAT:b"), FIELD.T)
    with pytest.raises(lb.LifeError, match="choose from a, b"):
        lb.Board("two.MAT:c")


def test_others_read_what_we_write(life):
    lb.Board(FIELD).save("start.npy")
    assert life("run start.npy -n 3 --frames all.mat -o last.mat -o last.csv -o last.txt")[0] == 0
    expected = oracle.history(FIELD, 3)
    assert np.array_equal(np.load("start.npy"), FIELD)
    assert np.array_equal(scipy.io.loadmat("all.mat")["frames"], np.moveaxis(expected, 0, -1))
    assert scipy.io.whosmat("last.mat") == [("field", (4, 5), "double")]
    assert np.array_equal(scipy.io.loadmat("last.mat")["field"], expected[-1])
    assert np.array_equal(np.loadtxt("last.csv", delimiter=","), expected[-1])
    assert np.array_equal(np.loadtxt("last.txt"), expected[-1])


def test_our_own_pictures_read_back():
    lb.Board(FIELD).animate("run.gif", 2, colors=("black", "white"))
    assert np.array_equal(lb.Board("run.gif"), FIELD)
    far = lb.load("glider").shifted(dx=-(10**30), dy=7)
    far.save("far.png")
    assert (lb.load("far.png"), lb.load("far.png").shape) == (far, None)
    lb.animate([lb.Board(FIELD)] * 2, "two.gif", 1)
    with pytest.raises(lb.LifeError, match="several worlds"):
        lb.load("two.gif")


@settings(max_examples=600)
@given(st.sampled_from(BINARY), st.data())
def test_any_bytes_give_a_pattern_or_an_error(content, data):
    damaged = bytearray(content)
    for _ in range(data.draw(st.integers(1, 3))):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    with warnings.catch_warnings(action="ignore", category=lb.LifeWarning):
        try:
            assert lb.parse(damaged[: data.draw(st.none() | st.integers(0, 400))]).population >= 0
        except lb.LifeError as error:
            assert str(error).startswith("the pattern")


def test_a_large_file_is_mapped(monkeypatch):
    monkeypatch.setattr("lifeboard.formats.reading._CHUNK", 16)
    Path("field.npy").write_bytes(BINARY[0])
    assert np.array_equal(lb.Board("field.npy"), FIELD)
