"""Pictures as files."""

from typing import BinaryIO

from ..views.picture import Canvas
from ..views.style import Style
from .record import Record, Still

_LARGEST = 4096  # cells a side, beyond which a picture is scaled down


def write(record: Record, file: BinaryIO, style: Style, largest: int = _LARGEST) -> None:
    """Write a PNG."""
    canvas = Canvas([Still(record)], style, largest)
    canvas.image(canvas.pixels(0)).save(file, "PNG")
