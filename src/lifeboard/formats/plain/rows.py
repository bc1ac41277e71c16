"""Finding the rows of a picture or a table without brackets."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from ...cells.snapshot import Snapshot
from ...support.text import quoted
from ..lines import Line, LineError, numbered
from ..request import Request
from . import picture
from .drawing import KEEP_ONE, row_of
from .layout import Layout, is_header, layout_of, with_labels
from .page import Page
from .words import DEAD, is_comment, numbers_in, sample

_RULER = re.compile(r"^(?:(?=.*[|+])[ |:+]*---[- |:+]*|\"?sep=.\"? *)$", re.M)  # or Excel's line
_ON_ONE_LINE = re.compile(
    r"(?=.*\.)(?=.*[^ /]{2})[.O*Xox#]+(?:[ /]+[.O*Xox#]+)+|[01]{2,}(?:[ ,;/]+[01]{2,})+"
)
_SIZE_AND_CELLS = re.compile(r"\s*((?:(?:[2-9]|[1-9]\d+)[ \t,;]+){2,3})(?=\S)")
_OPENING = re.compile(r"\s*(?:#(?:#*|.*[a-z]{2}.*)\n)+")
_WALL = re.compile(r"^ *+((\S)\2{4,}+) *+\n((?: *+(?!\1)\2.*+\n)++) *+\1 *+$", re.M)


class _Body:
    """What the rows are like, by which they are told from the lines above and below."""

    def __init__(self, layout: Layout, lines: list[str], page: Page) -> None:
        self._layout, self._page = layout, page
        rows = [line for line in lines[::-1] if layout.skipped or not is_header(line)] or lines
        drawn = [line for line in rows if not numbers_in(line)]
        if 2 * len("".join(drawn)) > len("".join(rows)) and {*"".join(drawn)} - {*"01,;\t", *DEAD}:
            rows = drawn  # since the cells are no digits, even 10 is a number
        # A line of only # may be a comment, so it has the last say in what the two symbols are.
        hashes = [line.strip()[0] for line in rows if line.strip() and not line.strip("#% ")]
        drawn = [x for x in rows if x.strip("#%; ") and x.strip()[1:]] or rows
        seen = [dict.fromkeys(x for x in layout.symbols(line) if x and x != " ") for line in drawn]
        counts = Counter(symbol for each in seen if len(each) < 4 for symbol in each)
        self.symbols = {*[*dict.fromkeys([*(x for x, _ in counts.most_common()), *hashes])][:2]}
        self.writes_dead = bool(self.symbols & {"0", *DEAD})
        widths = Counter(len(layout.symbols(line)) for line in rows)
        self.width = max(widths, key=lambda width: width * widths[width])
        others = (line for line in rows if line.strip("#%; ") and not numbers_in(line))
        self._is_even = all(len(layout.symbols(line)) == self.width for line in others)

    def first_line(self, text: str) -> int:
        """Return the line below the last of the first numbers that cannot be a row."""
        lines = (x for x in numbered(text) if x[1].strip() and not is_comment(x[1]))
        lines = (x for x in lines if self._layout.has_cells(x[1][:2000]))
        numbers = takewhile(lambda x: numbers_in(x[1]), islice(lines, 3))
        return 1 + max((n for n, x in numbers if is_header(x) and not self.has(x, True)), default=0)

    def has(self, line: str, is_above: bool) -> bool:
        """Return whether a line at the top or the bottom is a row, if perhaps with a typo."""
        symbols, numbers = self._layout.symbols(line := line[:20_000]), numbers_in(line)
        foreign, is_as_wide = {*symbols} - self.symbols - {" "}, len(symbols) == self.width
        if not self._layout.has_cells(line):
            return bool(self._layout.separator.strip() and is_as_wide and self.symbols & {*symbols})
        if numbers and foreign:
            return (is_as_wide and symbols[0] in self.symbols) or (
                not is_above and len(numbers) > 1 and any(numbers)
            )
        may_be_header = len(self.symbols) > 1 or not line.startswith((" ", "0"))
        may_be_header = may_be_header and self._page.request.reading.header != ""
        if numbers and is_above and not is_as_wide and may_be_header:
            if not self._is_even or len(self.symbols) < 2:
                self._page.doubt = f"{quoted(line)} may be a row; if it is, give an empty header"
            return False
        if {*symbols} <= {" "}:
            return not self.writes_dead
        is_like_cells = {*symbols} & self.symbols or (foreign < {*"OoXx*"} and not self._is_even)
        return len(foreign) < 2 and (is_as_wide or bool(is_like_cells))


def read(text: str, request: Request, as_board: bool) -> Snapshot | None:
    """Return the snapshot of a picture or a table, whose corner is at (0, 0); or None."""
    text, is_walled = _without_wall(_without_banners(_size_on_its_own_line(text)))
    if "|" in text[:20_000] or "sep=" in text[:9]:
        text = _RULER.sub("//", text)
    lines, page = sample(text), Page(request)
    layout, heading = with_labels(layout_of(lines), lines)
    text = re.sub(rf"(?m)^{re.escape(heading)}.*", "//", text, count=1) if heading else text
    if not (lines := [line for line in lines if line != heading and layout.has_cells(line)]):
        return None
    body = _Body(layout, lines, page)
    if not (rows := page.split(text, body.first_line(text), body.has)):
        return None
    rows = (x for x in rows if x[1].strip() not in {"#", "%"} - body.symbols)  # empty comments
    if _ON_ONE_LINE.fullmatch(lines[-1].strip()) and all(map(is_header, lines[:-1])):
        rows = ((number, row) for number, line in rows for row in re.findall("[^ ,;/]+", line))
        layout = Layout()
    is_spaced = layout.separator in ("", " ") or (layout.separator == "\t" and "." in body.symbols)
    cells = _cells(rows, layout, body.writes_dead)
    is_table = bool(layout.skipped or not is_spaced)
    return picture.read(page, cells, is_table, as_board or is_walled, bool(layout.separator))


def read_strings(strings: list[str], page: Page, as_board: bool) -> Snapshot | None:
    """Return the snapshot of rows that stood in quotes."""
    layout = layout_of(strings)
    cells = _cells(enumerate(strings, 1), layout, writes_dead=False)
    return picture.read(page, cells, False, as_board, bool(layout.separator))


def _size_on_its_own_line(text: str) -> str:
    """Break a line such as "3 3 0 1 0 ...", if just so many cells follow the size."""
    if found := _SIZE_AND_CELLS.match(text):
        rows, cols, *_ = numbers_in(found[1]) or [0, 0]
        if len(re.sub(r"[\s,;]+", "", text[found.end() :])) == rows * cols:
            return f"{found[1]}\n{text[found.end() :]}"
    return text


def _without_banners(text: str) -> str:
    """Turn the lines of only # among the opening comments into comments, if they are no rows."""
    opening = _OPENING.match(text, 0, 100_000)
    if not opening or not re.search("[a-z]{2}", opening[0]):
        return text
    lines, widths = opening[0].split("\n"), {len(x.rstrip()) for x in sample(text[opening.end() :])}
    last = max(at for at, line in enumerate(lines) if re.search("[a-z]{2}", line))
    banners = {line for line in lines[:last] if len(line) not in widths or line == "#"}
    banners |= {line for line in lines[last:] if widths and len(line) > max(widths)}
    banners |= {"#"} if len(widths - {1}) == 1 and lines[-2:] == lines[last + 1 :] else set()
    kept = ("//" if line in banners and not line.strip("#") and line else line for line in lines)
    return "\n".join(kept) + text[opening.end() :]


def _without_wall(text: str) -> tuple[str, bool]:
    """Turn a wall of a third symbol into bars beside the rows. Say whether there was one."""
    found = _WALL.search(text) if len(text) < 1 << 20 else None
    rows = [line.strip() for line in found[3].splitlines()] if found else []
    inside = {symbol for row in rows for symbol in row[1:-1]}
    if not found or {*map(len, rows)} != {len(found[1])} or found[2] in inside:
        return text, False
    if len(inside) != 2 or inside <= DEAD | {"0"}:
        return text, False
    framed = "".join(f"\n|{row[1:-1]}|" for row in rows)
    return f"{text[: found.start()]}//{framed}\n//{text[found.end() :]}", True


def _cells(lines: Iterable[Line], layout: Layout, writes_dead: bool) -> Iterator[Line]:
    """Yield the rows with a character for each cell."""
    for number, line in lines:
        row = layout.fields(line) if line.strip(" ") or not layout.separator else ""
        if not layout.separator and not layout.has_cells(line[:2000]):
            raise LineError(number, f"{quoted(line)} stands among the rows; {KEEP_ONE}")
        row = row if isinstance(row, str) else row_of(row, number)
        yield number, row.rstrip(" ") if layout.separator and writes_dead else row
