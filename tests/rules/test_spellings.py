"""The spellings of the other families."""

import families
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import lifeboard as lb

LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


@pytest.mark.parametrize(
    ("plainest", "others"),
    [
        (
            "/2/3",
            ["B2/S/3", "B2/S/C3", "b2/s/g3", "g3b2s", "B2/C3", "Brian's Brain", "briansbrain"],
        ),
        ("345/2/4", ["B2/S345/4", "S345/B2/4", "b2s345/4", "Star Wars", "R1,C4,S3-5,B2"]),
        ("12/2/5V", ["B2/S12V/5", "B2/S12/C5v", "g5b2s12v"]),
        ("12/2-a/3", ["B2ceikn/S12/3"]),
        ("23/3/7", [f"{LIFE_MAP}/7", f"{LIFE_MAP}==/7"]),
        ("B3/S23", ["23/3/2", "g2b3s23", f"{LIFE_MAP}/2", "1,3,3,3,4", "R1,C0,M0,S2..3,B3..3,NM"]),
        ("R5,C0,M1,S34..58,B34..45,NM", ["R5,C2,S33-57,B34-45", "5,34,45,34,58", "Bosco"]),
        ("R3,C3,S,B2-4,9,N+", ["r3, c3, s, b9,2,3-4, n+"]),
        ("R5,C0,M1,S34..58,B34..45,NM", ["r5b34t45s34t58"]),  # Catagolue's name for Bosco's rule
        ("R2,C3,M1,S5..9,B4..6,NM", ["g3r2b4t6s5t9"]),
        ("W30", ["w30"]),
    ],
)
def test_spellings(plainest, others):
    assert {str(lb.Rule(text)) for text in [plainest, *others]} == {plainest}


@pytest.mark.parametrize(
    ("code", "picture"),
    [
        ("N", "..O.. .OOO. OO.OO .OOO. ..O.."),
        ("C", ".OOO. OOOOO OO.OO OOOOO .OOO."),
        ("2", "..O.. .OOO. OO.OO .OOO. ..O.."),
        ("B", ".O.O. O.O.O .O.O. O.O.O .O.O."),
        ("D", "O.O.O .O.O. O...O .O.O. O.O.O"),
        ("+", "..O.. ..O.. OO.OO ..O.. ..O.."),
        ("X", "O...O .O.O. ..... .O.O. O...O"),
        ("*", "O.O.O .OOO. OO.OO .OOO. O.O.O"),
        ("#", ".O.O. OOOOO .O.O. OOOOO .O.O."),
        ("H", "OOO.. OOOO. OO.OO .OOOO ..OOO"),
        ("A", "O.O.. .OO.. OO.OO ..OO. ..O.O"),
        ("3", "..O.. ..O.. OO... ...O. ....O"),
        ("@891891", "O...O ..O.. .O.O. ..O.. O...O"),
    ],
)
def test_neighbourhoods(code, picture):
    assert lb.Rule(f"R2,C2,S,B1,N{code}").neighbourhood == families.drawn(picture)


@pytest.mark.parametrize("text", families.RULES)
def test_next_state(text):
    rule, stepper = lb.Rule(text), families.RULES[text]
    cells = families.soup((30, 30), stepper.states)
    squares = sliding_window_view(cells, (2 * rule.radius + 1,) * 2)
    assert (rule.states, rule.radius) == (stepper.states, stepper.radius)
    assert np.array_equal(rule.next_state(squares), stepper(cells))


def test_rule_30_has_its_published_middle_column():
    plane = lb.Plane([[1]], rule="W30").step(15)
    assert "".join(map(str, plane.window(0, 0, 16, 1).ravel())) == "1101110011000101"


def test_rule_30_says_why_one_row_will_not_do():
    row = [[0, 0, 1, 0, 0]]
    for step in (lb.Board(row, rule="W30").step, lambda: lb.step(row, rule="W30")):
        with pytest.raises(lb.LifeError, match="each generation as the next row below"):
            step()


def test_b0_is_spelled_without_the_middle():
    assert str(lb.Rule("R2,C2,S6-9,B0-2")) == "R2,C0,M0,S6..9,B0..2,NM"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("23/3/257", "257 states.*2 to 256"),
        ("23/3/1", "2 to 256"),
        ("W31", "even number"),
        ("R501,C2,S1,B1", "1 to 500"),
        ("R251,C2,S1,B1,NL", "1 to 250"),
        ("R2,C2,S1,B25", "from 0 to 24"),
        ("R2,C2,S5-3,B2", "upwards"),
        ("R2,C2,S1,B2,NQ", "use one of NM"),
        ("R2,C2,S1,B2,N@89", "6 hexadecimal digits"),
        ("R1,C3,S1,B2,NW111101111,01", "each of its 3 states"),
        ("R5,C0,M1,S34..58", "no whole Larger than Life"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(lb.LifeError, match=message):
        lb.Rule(text)


def test_only_two_states_have_a_table():
    assert lb.Rule("/2/3").birth is None
    with pytest.raises(lb.LifeError, match="has 3 states"):
        _ = lb.Rule("/2/3").table


def test_a_hexagonal_map_with_more_states_is_in_reading_order():
    alive_if_the_first_cell_is = "MAP" + "A" * 10 + "D" + "/" * 10 + "w"
    assert lb.Rule(alive_if_the_first_cell_is).neighbourhood == ((1, 0),)
    assert lb.Rule(alive_if_the_first_cell_is + "/3").neighbourhood == ((-1, -1),)
