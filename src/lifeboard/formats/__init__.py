"""File formats: bytes to and from a `Record`."""

from collections.abc import Iterable
from pathlib import Path

from .. import files
from ..bits import Bounds
from ..cellset import CellSet
from ..views.style import Style
from . import npy
from .record import Record

EXTENSIONS = (".png",)
FRAMES_EXTENSIONS = (".npy",)


def check(record: Record, path: files.PathLike, style: Style) -> Path:
    """Return `path` once it is clear that the record can be written there."""
    style.require_room(*record.extent()[2:])
    return files.writable(path, EXTENSIONS)


def write(record: Record, path: files.PathLike, style: Style) -> None:
    """Write a record in the format of the extension."""
    from . import image

    with files.replacing(check(record, path, style)) as draft, draft.open("wb") as file:
        image.write(record, file, style)


def check_frames(path: files.PathLike, count: int, box: Bounds) -> Path:
    """Return `path` once it is clear that `count` frames can be written there."""
    return files.writable(path, FRAMES_EXTENSIONS, count * box.height * box.width)


def write_frames(frames: Iterable[CellSet], count: int, box: Bounds, path: Path) -> None:
    """Write the cells in `box` of `count` frames, one frame at a time."""
    with files.replacing(path) as draft, draft.open("wb") as file:
        npy.write_cells(frames, box, file, count)
