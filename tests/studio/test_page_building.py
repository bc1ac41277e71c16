"""The selection and the clipboard, in a browser."""

import re

import pytest
from playwright.sync_api import expect
from studio.driving import (
    begin,
    choose,
    click,
    drag,
    go_to,
    live_cells,
    on_canvas,
    press,
    reads,
    says,
    shows,
    type_in,
    upload,
)

import lifeboard as lb

pytestmark = pytest.mark.slow


def test_cut_paste_cut_keeps_the_glider(page, address):
    begin(page, address, "glider", 10)
    press(page, "Control+a", "Control+x")
    shows(page, 0, 0)
    for _ in range(2):
        click(page, "Paste")
        reads(page, ".lb-place", "Floating: 5 cells.*")
        click(page, "Cut")
        reads(page, ".lb-place", "(?!Floating).*")
    click(page, "Cut")
    says(page, "There are no live cells to cut.*")
    press(page, "Control+v", "Enter", "Escape")
    shows(page, 0, 5)
    reads(page, ".lb-place", "")
    assert lb.Pattern(on_canvas(page, 10)[0]).canonical() == lb.load("glider").canonical()


def test_part_of_the_guns_stream_is_cleared(page, address):
    begin(page, address, "gosper-glider-gun", edge="infinite")
    go_to(page, "1e9")
    press(page, "f", "s")
    reads(page, ".lb-zoom", "1:.*")
    field = page.locator(".lb-field").bounding_box()
    x, y = field["x"] + field["width"] / 2, field["y"] + field["height"] / 2
    drag(page, (x - 90, y - 40), (x + 90, y + 40))
    place = reads(page, ".lb-place", r"Selected: [\d,]+.[\d,]{10,} at .*")
    rows = int(re.search(r"([\d,]+) at", place)[1].replace(",", ""))
    click(page, "Clear")
    left = int(reads(page, "[aria-label=Population]", "(?!166,666,713).+").replace(",", ""))
    assert abs(166_666_713 - left - rows * 5 / 7.5) < 10  # a glider in every seven and a half rows


def test_an_empty_selection_outlasts_a_turn(page, address):
    begin(page, address, "glider", 10)
    _, point = on_canvas(page, 10)
    press(page, "s")
    drag(page, point(8, 0), point(8, 2))
    click(page, "Rotate")
    click(page, "Clear")
    press(page, ".")
    shows(page, 1, 5)
    reads(page, ".lb-place", "Selected: 0 cells in 1.3 at row 7, column 1.")


def test_one_object_is_picked_dragged_nudged_turned_and_advanced(page, address):
    begin(page, address, "empty", 12)
    _, point = on_canvas(page, 12)
    for row, last in ((2, 3), (9, 2), (10, 2)):  # a blinker and a block
        drag(page, point(row, 1), point(row, last))
    press(page, "s")
    drag(page, point(2, 1))
    reads(page, ".lb-place", "Selected: 3 cells in 3.1 at row 2, column 1.")
    drag(page, point(2, 2), point(4, 7))
    reads(page, ".lb-place", ".* 3.1 at row 4, column 6.")
    press(page, "ArrowDown", "r")
    reads(page, ".lb-place", ".* 1.3 at row 4, column 7.")
    press(page, "g", "Escape")
    reads(page, ".lb-place", "")
    shows(page, 0, 7)
    assert live_cells(page, 12) == {(5, 6), (5, 7), (5, 8), (9, 1), (9, 2), (10, 1), (10, 2)}


def test_a_paste_is_moved_turned_and_advanced_while_it_floats(page, address):
    begin(page, address, "empty", 12)
    _, point = on_canvas(page, 12)
    page.mouse.move(*point(3, 3))
    page.evaluate("navigator.clipboard.writeText('3o!')")
    page.evaluate("dispatchEvent(new Event('blur'))")  # as when it is copied in another window
    press(page, "Control+v")
    reads(page, ".lb-place", "Floating: 3 cells in 3.1 at row 3, column 2.")
    press(page, "ArrowRight", "g")
    reads(page, ".lb-place", ".* 1.3 at row 2, column 4.")
    drag(page, point(3, 4), point(8, 6))
    press(page, "r", "Enter")
    shows(page, 0, 3)
    assert live_cells(page, 12) == {(8, 5), (8, 6), (8, 7)}


def test_cells_are_drawn_by_keyboard(page, address):
    begin(page, address, "empty", 10)
    page.mouse.move(*on_canvas(page, 10)[1](2, 2))
    press(page, "Enter", "Enter", "ArrowRight", "Enter", "ArrowDown", "Enter", "Escape")
    shows(page, 0, 3)
    assert live_cells(page, 10) == {(2, 2), (2, 3), (3, 3)}


def test_a_double_click_in_the_catalogue_draws_nothing(page, address):
    begin(page, address, "empty", 10)
    click(page, "Catalogue")
    page.get_by_label("Search").fill("block")
    page.get_by_label("Open block", exact=True).dblclick()
    expect(page.locator("section > strong")).to_have_text("block")
    press(page, "Control+z")  # which a stray cell would use up
    shows(page, 0, 0)


def test_work_is_kept_rather_than_a_doubtful_file(page, address):
    begin(page, address, "glider", 10)
    upload(page, "x = 3, y = 3\n3o4!")
    page.get_by_role("button", name="Keep my work").click()
    click(page, "Step")
    shows(page, 1, 5)


def test_a_file_that_says_too_little_offers_its_readings(page, address):
    begin(page, address, "glider", 10)
    upload(page, "12 9\n1 1\n1 2\n1 3\n4 1")
    expect(page.locator(".lb-readings button")).to_have_count(10)
    shows(page, 0, 5)
    words = "row, column; counted from 1; first numbers: rows, columns"
    page.locator(".lb-readings button", has_text=words).click()
    shows(page, 0, 4)
    reads(page, "[aria-label=Size]", "9x12")


@pytest.mark.parametrize("edge", ["dead", "infinite"])
def test_an_edited_start_that_does_not_fit_is_called_so(page, address, edge):
    begin(page, address, "r-pentomino", edge=edge)
    press(page, "r")
    expect(page.locator("section > strong")).to_have_text("r-pentomino, edited")
    choose(page, "Edge", "alive")
    reads(page, "[aria-label=Size]", "50")
    type_in(page, "Size", "2")
    reads(page, ".lb-problem", "The edited start does not fit .*; choose a larger Size. .* 50.")
    press(page, "Escape")
