"""Run-length encoded files: # lines, a header, runs, and a ! after which anything may follow."""

import re
from collections.abc import Iterator
from itertools import islice

from ..cells.algebra import Compact
from ..cells.bounds import Bounds
from ..cells.snapshot import Snapshot
from ..cells.topology import PLANE
from ..rules import table_files
from ..support.errors import Advice, LifeError, Remedy, prefixed, warn
from ..support.limits import MAX_SPELLED
from ..support.text import counted, quoted
from . import grid, runs
from .header import Header, golly_rule, notes, read_integer, written_states
from .lines import RLE_HEADER, LineError, at_line, encoded, line_at, require_prose, require_short
from .request import Request

_COMMENT = re.compile(r"^[ \t]*#.*", re.M)
_KEY = re.compile(r"[,;\s]*([a-z]+)\s*=[ \t]*", re.I)
_BARE_RUNS = re.compile(r"(?:^|(?<=:) |`)[ \t\"']*(?=[bo\d$][bo\d$ \t\\]*(?:!|$))", re.M)
_NO_HEADER = re.compile(  # though it may give a size, a rule or an edge
    r"^[ \t]*\d+\W.*\d.*|.*(?:\bB\d+/S(?<!B3/S)|\b(?:rule|size|width|edge|wrap)s? *[:=] *\w).*",
    re.I | re.M,
)
_HEADER_LINE = re.compile(r"^x *= *\d+ *, *y *=", re.M)
_TOML_CELL = re.compile(r"^\[\[[\w.]+\]\]\n+[xy] *= *-?\d+$", re.M)  # its x and y are no header
_BARE_STATES = re.compile(r"[bo-y\d$.A-X\s]*!")
_SCRIPT = re.compile(r"\[\[[^\[\]]*\s(?:PASTE|RANDOMI[SZ]E)\s")
# If the line break after a rule is lost, only some rules can be told from the runs that follow.
_RULE_BEFORE_RUNS = re.compile(r"\S*?(?:History|Super)|Life|[Bb]3/[Ss]23(?![4-8])")
_IGNORED = b" \t\n\v\f\\"  # Markdown puts a backslash before a dollar
_LONE_PREFIX = re.compile(rb"[p-y](?![A-X])|z")  # alive, as in Golly


def _find_start(text: str, states: int) -> tuple[int, re.Match[str] | None] | None:
    """Return where the header, or else the runs, begin, and the header. None if this is no RLE."""
    if text.lstrip().startswith("!") and not re.match(r"\s*!\s*\Z", text):
        return None
    if "[[" in (head := text[:100_000]) and _TOML_CELL.search(head):
        return None
    in_comment = None
    for header in RLE_HEADER.finditer(text, 0, 1 << 24):
        line = text[text.rfind("\n", max(0, header.start() - 10**5), header.start()) + 1 :][:200]
        if not line.lstrip().startswith("#"):
            if RLE_HEADER.match(text[header.end() : header.end() + 200].lstrip(" \t\n,;)(}{")):
                return None  # a list of cells: x=1, y=0 and x=2, y=1
            bare = _bare_runs(text[: header.start()])
            if bare is not None and "!" in text[bare : header.start()]:
                return bare, None  # a whole pattern comes before this header
            return header.start(), header
        in_comment = header
    # A paste that lost its line breaks has the header within a comment.
    rule_and_runs = r"(?:[,;]\s*rule\s*=\s*\S+)?\s+[\dbo$.A-X ]+(?:!|$)"
    if in_comment and re.compile(rule_and_runs, re.I | re.M).match(text, in_comment.end()):
        return in_comment.start(), in_comment
    bare = _bare_runs(text)
    if bare is None and states > 2:
        bare = _bare_states(text)
    return None if bare is None else (bare, None)


def _bare_runs(text: str) -> int | None:
    """Return where runs with no header begin. They must be plain enough not to be anything else."""
    head = _COMMENT.sub(lambda line: " " * len(line[0]), text[: 1 << 16])
    found = _BARE_RUNS.search(head)
    if not found:
        return None
    before, (data, bang, _) = head[: found.start()], head[found.end() :].partition("!")
    if before.strip():  # words before it must not be broken runs, or a broken header
        certain = "$" in data and bang and not re.search(r"[bo\d]\$|\b(x|rule)\s*=", before, re.I)
    else:
        certain = bool(bang or "$" in data or re.match(r"[bo\s]*\d+[bo]", data))
    return found.end() if certain and re.search("o|[\\d$]b|b\\$", data) else None


def _bare_states(text: str) -> int | None:
    """Like `_bare_runs`, for runs with the letters of states. Only # lines may precede them."""
    head = _COMMENT.sub(lambda line: " " * len(line[0]), text[: 1 << 16])
    found = _BARE_STATES.fullmatch(head.strip())
    return len(head) - len(head.lstrip()) if found and re.search("[A-X]", found[0]) else None


def read(text: str, request: Request) -> Snapshot | None:
    """Return the snapshot of an RLE, or None for other text."""
    if not (beginning := _find_start(text, request.states)):
        return None
    start, size = beginning
    header = Header(request)
    if (table := text.find("\n@RULE", start)) > 0:  # its lines keep their numbers
        text, header.table = text[:table], "\n" * text.count("\n", 0, table) + text[table:]
    corner = _read_notes(text[:start], header)
    if size:
        start = _read_keys(text, size.end(), header)
    elif found := _NO_HEADER.search(_COMMENT.sub("", text[:start])):
        raise no_header(text, found[0])
    body = text[start:]
    if "#" in body[: body.find("!") + 1 or None]:
        body = _COMMENT.sub("", body)
    body, bang, _ = body.partition("!")
    first_line = line_at(text, start)
    if not bang and not body.strip() and not (size and "0" in size.groups()):
        raise LineError(first_line, "there are no cells after the header; is the file cut short?")
    tree = _read_runs(body, first_line, header, ended=bool(bang))
    width, height = (read_integer(side[:20]) for side in size.groups()) if size else (0, 0)
    if not bang:
        _require_whole(body, tree.bounds, width, height)
    if (script := _SCRIPT.search(text)) and not header.may_be_ours:
        raise LineError(
            line_at(text, script.end() - 1),
            "this LifeViewer script adds cells, and lifeboard does not run it; copy the pattern "
            "out of LifeViewer, or to do without those cells, delete the script",
        )
    if corner is None and header.topology != PLANE:  # Golly centres what fits on its grid
        (rows, cols), corner = header.topology.sides, grid.corner(header.topology)
        if 0 < width <= (cols or width) and 0 < height <= (rows or height):
            corner = -(height // 2), -(width // 2)
    return header.snapshot(tree.shifted(*corner or (0, 0)))


def no_header(text: str, line: str) -> LineError:
    """Return the error for a line of a text that stands where a header would."""
    cause = "is no header of an RLE; delete it, or write it like x = 3, y = 3, rule = B3/S23"
    return LineError(line_at(text, text.find(line)), f"{quoted(line.strip())} {cause}")


def has_another(text: str) -> bool:
    """Return whether a second header follows the first. Like Golly, `read` stops before it."""
    return len([*islice(_HEADER_LINE.finditer(text), 2)]) > 1


def _require_whole(body: str, cells: Bounds | None, width: int, height: int) -> None:
    """Refuse runs with no final !, unless they have the header's size."""
    if cells and 0 < width < cells.right:
        raise LifeError("the cells go past the header's width; put a ! where the pattern ends")
    ends = re.findall(r"(?<!\d)(\d*+)\$", body.rstrip().removesuffix("$"))
    rows = 1 + sum(read_integer(count or "1") for count in ends)
    if rows < height:
        raise LifeError(
            "it is cut short: there is no final !, and fewer rows than the header says; fetch it "
            "again, or if it is whole, end it with !"
        )


def _read_notes(preamble: str, header: Header) -> tuple[int, int] | None:
    """Record the # lines in `header`, and return the corner if they give one."""
    require_prose(preamble)
    corner = None
    lines = preamble.split("\n")
    joined = re.split(r"(?<=\s)(?=#(?:[NOCDPRr]\s|CXRLE))", lines.pop())  # line breaks were lost
    for number, line in [*enumerate(lines, 1), *((len(lines) + 1, line) for line in joined)]:
        line = line.strip().lstrip("`\"'")
        with at_line(number):
            if line.upper().startswith("#CXRLE"):
                header.may_be_ours = True
                if found := re.search(r"pos\s*=\s*([^\s,]*)\s*,?\s*(\S*)", line, re.I):
                    corner = read_integer(found[2]), read_integer(found[1])
                if found := re.search(r"gen\s*=\s*(\S*)", line, re.I):
                    header.set_generation(found[1])
            elif found := re.fullmatch(r"#[PR]\s+(-?\d+)\s+(-?\d+)", line):
                corner = corner or (read_integer(found[2]), read_integer(found[1]))
            elif re.fullmatch(r"#r\s+\S+|#R\s+\S*/\S*", line):
                header.set_rule(line[2:])
            elif line.startswith("#"):
                header.note(line)
    return corner


def _read_keys(text: str, start: int, header: Header) -> int:
    """Read the key=value items from `start` into `header`, and return where the runs begin."""
    while key := _KEY.match(text, start):
        rest = text[key.end() : key.end() + 2000]
        line = rest.partition("\n")[0].rstrip(" \t,;")
        if not line:  # the value is the first word on a later line
            line = rest[: rest.find(rest.strip()[:1])] + "".join(rest.split()[:1])
        word = re.match(r"\s*(?:\S*:\S*, +\d)?\S*", line)  # a grid may have a space after its comma
        assert word
        value = word[0].rstrip(",;")
        if key[1].lower() == "rule":
            with at_line(line_at(text, key.end())):
                if re.fullmatch(r"\S*[\w.][$!]\S*", value) and not value.startswith("MAP"):
                    line = value = _rule_before_runs(value)
                value = line if _is_rule(line) else value  # a name may have spaces in it
                header.set_rule(value)
        start = key.end() + len(value)
    return start + (text[start : start + 1] in (",", ";"))


def _is_rule(text: str) -> bool:
    try:
        Header().set_rule(text)
    except LifeError:
        return False
    return True


def _rule_before_runs(text: str) -> str:
    found = _RULE_BEFORE_RUNS.match(text)
    if not found or ":" in text:
        raise LifeError("it is not clear where the rule ends; put a line break before the cells")
    return found[0]


def _read_runs(body: str, first_line: int, header: Header, ended: bool) -> Compact:
    """Check and decode the runs in `body`. `ended` says whether a ! followed them."""

    def error_at(pattern: str, cause: str) -> LineError:
        found = re.search(pattern, body)
        return LineError(first_line - 1 + line_at(body, found.start() if found else 0), cause)

    def meaning(state: int) -> int:
        try:
            return header.meaning(state)
        except LifeError as error:
            letters, two_states = runs.letters_of(state), header.rule.states == 2
            hint = "; runs are made of b, o and $" * (two_states and not header.marked_states)
            cause = prefixed(f"at {letters!r}, ", f"{error}{hint}" if hint else error.args[0])
            raise error_at(f"(?<![p-y]){letters}", cause) from None

    data = body.encode("ascii", "replace").translate(None, _IGNORED)
    if others := data.translate(None, b"0123456789bo$.ABCDEFGHIJKLMNOPQRSTUVWX"):
        data = _LONE_PREFIX.sub(b"o", data)
        if others.translate(None, b"pqrstuvwxyz"):
            stray = r"[^0-9bo-z$. \t\n\v\f\\A-X]"
            found = re.search(stray, body)
            cause = "does not belong in the runs; expected a count, b, o, $ or the final !"
            raise error_at(stray, f"{quoted(found[0] if found else '?')} {cause}")
    if data[-1:].isdigit():
        cause = "the last count has no cell after it"
        if not ended:
            raise error_at(r"\d\s*\Z", f"{cause}; expected b, o or $. Is the file cut short?")
        warn(f"{cause}, and was left out")  # some published files end so
        data = data.rstrip(b"0123456789")
    if re.search(rb"0(?<!\d0)0*\D", data):
        cause = "a count of 0 means different things to different programs; remove that run"
        raise error_at(r"(?<!\d)0+\s*[^\d\s]", cause)
    with at_line(first_line + body[:100].startswith("\n")):
        return runs.decode(data, meaning)


def write(snapshot: Snapshot) -> Iterator[bytes]:
    """Return the pieces of an RLE file."""
    population = snapshot.cells.population
    box = snapshot.cells.bounds or Bounds(0, 0, 0, 0)
    if population > MAX_SPELLED:
        cause = f"RLE has a limit of 2^30 live cells, and this has {counted(population, 'cell')}"
        raise LifeError(Advice(cause, Remedy.OTHER_FORMAT, "; save it as .mc, or a board as .npy"))
    states = written_states(snapshot)
    letters = len(runs.letters_of(states - 1))
    row_ends = min(population, box.height) * (len(str(box.height)) + 1)
    if_sparse = population * (len(str(box.width)) + 1 + letters) + row_ends
    if_dense = box.height * (letters * box.width + 1)
    require_short(min(if_sparse, if_dense) * 61 // 60, ".rle")
    rule, (down, right) = golly_rule(snapshot)
    top, left = (box.top + down, box.left + right) if population else (0, 0)
    table = table_files.text_of(snapshot.rule)
    lines = [*notes(snapshot, bool(table)), f"x = {box.width}, y = {box.height}, rule = {rule}"]
    # Golly heeds this line at the very top only. It also says that a script is just a comment.
    if top or left or snapshot.generation or ":" in rule or _SCRIPT.search("\n".join(lines)):
        generation = f" Gen={snapshot.generation}" if snapshot.generation else ""
        lines.insert(0, f"#CXRLE Pos={left},{top}{generation}")
    yield encoded(lines)
    yield from runs.encode(snapshot.cells, box.top, box.left, states)
    if table:
        yield encoded([table])
