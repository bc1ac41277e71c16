"""What the page may ask for. Each public method is one kind of message, and none takes a path."""

import base64
import binascii
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from .. import bits, starts
from ..arguments import real, whole
from ..bits import Bounds
from ..board import Board
from ..errors import LifeError
from ..formats import reading
from ..limits import in_bytes, require_in_range
from ..pattern import Pattern
from ..plane import Plane
from ..rule import NAMES, Rule
from ..spelling import number, size
from ..starts.classics import catalogue, entries
from ..text import printable, quoted
from ..views.style import Style
from ..world import Run
from .document import Document, world_for
from .viewport import Viewport

# Generations a second; beyond 60 they come several to a frame. None doubles with every frame.
SPEEDS = (1, 2, 5, 10, 20, 30, 60, 120, 480, 1920, 15360, 245760, None)
_MOST_PIXELS = 8192
_THUMBNAIL = 48

# A message for the page, and its bytes.
Reply: TypeAlias = tuple[dict[str, Any], bytes]


class Commands:
    """The state of a studio. A method may return a reply, or slow work that will give one."""

    def __init__(self, document: Document, upload_limit: int) -> None:
        self.document, self.upload_limit = document, upload_limit
        self.viewport, self.fitted = Viewport(), True  # until the user moves it
        self.playing = self.following = self.marking = False
        self.pace = SPEEDS.index(10)
        self.jump: Iterator[None] | None = None
        self.pointer: tuple[float, float] | None = None
        self.selection: Bounds | None = None
        self.floating: Pattern | None = None  # pasted, and not yet put down
        self.clipboard: Pattern | None = None
        self._drag: tuple[str, tuple[int, int]] | None = None

    def hello(self) -> Reply:
        """Return what never changes."""
        patterns, pixels = [], b""
        for entry in entries().values():
            record = catalogue[entry.name]._record()
            shades, _ = record.cells.view(record.extent(), (_THUMBNAIL, _THUMBNAIL))
            patterns.append([entry.name, entry.group, entry.description, *shades.shape])
            pixels += shades.tobytes()
        rules = [name for name in NAMES if name not in ("Conway", "Conway's Life", "Move")]
        facts = {"patterns": patterns, "rules": [[name, NAMES[name]] for name in rules]}
        return {
            "kind": "hello",
            "speeds": len(SPEEDS),
            "uploadLimit": self.upload_limit,
            **facts,
        }, pixels

    # Worlds

    def setup(self, start: str, side: str, edge: str) -> None:
        """Begin anew, or with no `start` put the present cells into another world."""
        rule, old = self.document.world.rule, self.document.world
        shape = size(side, "the size")
        source: starts.StartLike = None
        if start == "random":
            source = Board.random(shape, rule=rule)
        elif start == "":
            same = isinstance(old, Board) and old.shape in (shape, (shape, shape))
            source = old if same else self.document.live_cells()
        elif start != "empty":
            source = starts.from_catalogue(start)
        world = (
            Plane(source, rule=rule)
            if edge == "infinite"
            else Board(source, shape, edge=edge, rule=rule)
        )
        self._show(world, start)

    def open_named(self, name: str) -> None:
        """Show a pattern of the catalogue on the plane."""
        self._show(Plane(catalogue[name]))

    def open_file(self, name: str, data: str) -> None:
        """Show an uploaded file, which comes in base64."""
        self._require_small(len(data) * 3 // 4)
        try:
            content = base64.b64decode(data, validate=True)
        except (binascii.Error, ValueError):
            raise LifeError("the upload was damaged on its way; try again") from None
        with reading.naming(name[:100]):
            self._show(world_for(starts.Start(reading.read(memoryview(content)))))

    def set_rule(self, text: str) -> None:
        """Go on under another rule."""
        self._halt()
        world = self.document.world
        self.document.replace(type(world)(world, rule=Rule(text)), self.document.start)

    def _show(self, world: Board | Plane, start: str = "") -> None:
        self._halt()
        self.document.replace(world, start)
        self.selection = self.floating = None
        self.fit()

    def _require_small(self, length: int) -> None:
        if length > self.upload_limit + 2:
            raise LifeError(
                f"that is over the limit of {in_bytes(self.upload_limit)}; open it with `life "
                "studio FILE`"
            )

    # Time

    def play(self, on: bool) -> None:
        """Play, or pause. Pausing also ends a jump."""
        self._halt()
        if on:
            self.document.set_off()
            self.playing = True

    def step(self, by: int) -> None:
        """Go some generations forwards or back."""
        self._go(max(0, self.document.world.generation + whole(by, "a step")))

    def go_to(self, text: str) -> None:
        """Go to a generation that the user typed."""
        self._go(number(text, "the generation"))

    def reset(self) -> None:
        """Go back to the cells as they were last set."""
        self._go(self.document.origin.generation)

    def speed(self, index: int) -> None:
        """Choose one of the `SPEEDS`."""
        self.pace = min(whole(index, "the speed", 0), len(SPEEDS) - 1)

    def _go(self, generation: int) -> None:
        self._halt()
        if require_in_range(generation, "the generation") != self.document.world.generation:
            self.document.set_off()
            self.jump = self.document.go_to(generation)

    def _halt(self) -> None:
        self.playing, self.jump = False, None

    # Looking

    def resize(self, width: int, height: int) -> None:
        """Note the size of the canvas."""
        sides = (min(whole(side, "a side", 1), _MOST_PIXELS) for side in (width, height))
        self.viewport.width, self.viewport.height = sides
        if self.fitted:
            self.fit()

    def pan(self, dx: float, dy: float) -> None:
        """Move the cells by some pixels."""
        self.viewport.pan(*_point(dx, dy))
        self.fitted = self.following = False

    def zoom(self, x: float, y: float, steps: int) -> None:
        """Zoom at a point."""
        self.viewport.zoom_at(*_point(x, y), whole(steps, "a zoom"))
        self.fitted = False

    def fit(self) -> None:
        """Show the whole board, or all live cells of the plane."""
        if board := self.document.board:
            self.viewport.fit(board)
        else:
            top, left, height, width = self.document.world.bounds or (0, 0, 1, 1)
            self.viewport.fit(Bounds(top - 12, left - 12, height + 24, width + 24), Fraction(1, 30))
        self.fitted = True

    def follow(self, on: bool) -> None:
        """Keep the live cells in sight, or not."""
        self.following = on

    def mark(self, on: bool) -> None:
        """Mark the cells that are about to change, or not."""
        self.marking = on

    # The pointer

    def press(self, x: float, y: float, tool: str) -> None:
        """Put down what floats, or begin to draw, erase or select."""
        self._drag, self.pointer = None, _point(x, y)
        cell = self.viewport.cell_at(*self.pointer)
        if self.floating:
            self.drop()
        elif tool == "select":
            self._drag, self.selection = (tool, cell), None
        elif self.viewport.scale > 1:
            raise LifeError("a pixel is several cells at this distance; zoom in to draw")
        elif self.document.inside(Bounds(*cell, 1, 1)):
            self._halt()
            self.document.remember()
            self._drag = ("erase" if tool == "erase" or self.document.world[cell] else "draw"), cell
            self.move(x, y)

    def move(self, x: float, y: float) -> None:
        """Move the pointer, and go on with what it is doing."""
        self.pointer = _point(x, y)
        if self._drag:
            (tool, (top, left)), (row, col) = self._drag, self.viewport.cell_at(*self.pointer)
            if tool == "select":
                ends = (Bounds(*at, *[self.viewport.scale] * 2) for at in ((top, left), (row, col)))
                self.selection = self.document.inside(bits.enclosing(*ends))
                return
            steps = min(max(abs(row - top), abs(col - left), 1), 2 * _MOST_PIXELS)
            for i in range(steps + 1):  # a quick stroke leaves no gaps
                cell = (
                    top + round(Fraction(i * (row - top), steps)),
                    left + round(Fraction(i * (col - left), steps)),
                )
                if self.document.inside(Bounds(*cell, 1, 1)):
                    self.document.world[cell] = int(tool == "draw")
            self._drag = tool, (row, col)

    def release(self, gone: bool) -> None:
        """End a stroke. The pointer may be `gone` from the canvas too."""
        if self._drag and self._drag[0] != "select":
            self.document.start = ""
            self.document.edited()
        self._drag, self.pointer = None, None if gone else self.pointer

    # Editing

    def undo(self, redo: bool) -> None:
        """Undo, or redo."""
        self._halt()
        board = self.document.board
        self.document.undo(redo)
        if self.document.board != board:
            self.fit()

    def select(self, everything: bool) -> None:
        """Select all live cells, or nothing. Either way, what floats is gone."""
        self.selection, self.floating = self.document.world.bounds if everything else None, None

    def copy(self, cut: bool) -> Reply:
        """Give the selected cells, or else all, as RLE."""
        pattern = self._selected()
        self.clipboard = pattern._with(pattern._tree.moved_to(0, 0))
        text = self.clipboard.to_rle()
        self._require_small(len(text))
        if cut:
            self.clear()
        return {"kind": "clipboard", "text": text}, b""

    def clear(self) -> None:
        """Kill the selected cells, or else all."""
        self._halt()
        with self.document.editing():
            self.document.paint(self._selected(), alive=False)

    def paste(self, text: str) -> None:
        """Let a pattern float under the pointer. With no text, it is the last that was copied."""
        self._require_small(len(text))
        if not text and not self.clipboard:
            raise LifeError("there is nothing to paste; copy some RLE, and press Ctrl+V")
        self.floating = starts.parse(text) if text else self.clipboard

    def stamp(self, name: str) -> None:
        """Let a pattern of the catalogue float under the pointer."""
        self.floating = catalogue[name]

    def drop(self) -> None:
        """Put down what floats."""
        if pattern := self._floating_in_place():
            self._halt()
            with self.document.editing():
                self.document.paint(pattern, alive=True)
        self.floating = None

    def turn(self, how: str) -> None:
        """Rotate or flip what floats, or else the selected cells, or else all."""

        def turned(pattern: Pattern) -> Pattern:
            return pattern.rotated(-1) if how == "rotate" else pattern.flipped(how)  # type: ignore[arg-type]

        if self.floating:
            self.floating = turned(self.floating)
            return
        self._halt()
        old = self._selected()
        new = turned(old)
        if new.bounds and self.document.inside(new.bounds) != new.bounds:
            raise LifeError("turned, these cells would stick out of the board; move them first")
        with self.document.editing():
            self.document.paint(old, alive=False)
            self.document.paint(new, alive=True)
        self.selection = self.selection and new.bounds

    def _selected(self) -> Pattern:
        return self.document.cut_out(
            self.selection or self.document.world.bounds or Bounds(0, 0, 1, 1)
        )

    def _floating_in_place(self) -> Pattern | None:
        if not self.floating or not self.floating.bounds:
            return None
        middle = self.viewport.width / 2, self.viewport.height / 2
        (row, col), box = self.viewport.cell_at(*self.pointer or middle), self.floating.bounds
        return Pattern()._with(
            self.floating._tree.moved_to(row - box.height // 2, col - box.width // 2)
        )

    # Slow work, on a copy

    def identify(self) -> Callable[[], Reply]:
        """Say what the selected cells are, or else the world."""
        from ..analysis.fate import identify

        subject = self._selected() if self.selection else self.document.world.copy()
        return lambda: ({"kind": "report", "text": str(identify(subject))}, b"")

    def download(self, extension: str) -> Callable[[], Reply]:
        """Give the world as a file: rle, png, or a gif of the next 100 generations."""
        from ..formats import image, rle
        from ..views import animation

        world = self.document.world.copy()
        makers: dict[str, Callable[[], bytes]] = {
            "rle": lambda: b"".join(rle.write(world._record())),
            "png": lambda: image.drawn(world._record(), Style(), 4096)[0],
            "gif": lambda: animation.inline(Run(world, 100), 0.1, Style()),
        }
        if extension not in makers:
            raise LifeError(f"there is no download {quoted(extension)}; choose rle, png or gif")
        stem = "".join(c if c.isalnum() else "-" for c in printable(world._record().name or "life"))
        return lambda: (
            {"kind": "download", "name": f"{stem[:60]}.{extension}"},
            makers[extension](),
        )


def _point(x: float, y: float) -> tuple[float, float]:
    far = 4 * _MOST_PIXELS
    return real(x + far, "a position", 2 * far) - far, real(y + far, "a position", 2 * far) - far
