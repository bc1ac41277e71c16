"""From a record to a file, in the format of its extension."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from .. import files
from ..bits import Bounds
from ..cellset import CellSet
from ..edge import Edge
from ..errors import warn
from ..rule import LIFE
from ..views.style import Style
from . import lif, macrocell, matlab, npy, plaintext, rle, table
from .record import Record, Still

_ARRAYS = {".npy": npy.write, ".mat": matlab.write}


class _Format(NamedTuple):
    write: Callable[[Record], Iterator[bytes]]
    loses: tuple[str, ...] = ()


def _matrix(suffix: str) -> _Format:
    def write(record: Record) -> Iterator[bytes]:
        return _ARRAYS[suffix]([record.cells], Still(record, margin=0).box, None)

    return _Format(write, ("rule", "edge"))


_TEXT = {
    ".rle": _Format(rle.write),
    ".mc": _Format(macrocell.write),
    ".cells": _Format(plaintext.write, ("rule", "size", "edge")),
    ".lif": _Format(lif.write, ("size", "edge")),
    ".life": _Format(lif.write, ("size", "edge")),
    ".csv": _Format(lambda record: table.write(record, ","), ("rule", "edge")),
    ".tsv": _Format(lambda record: table.write(record, "\t"), ("rule", "edge")),
    ".txt": _Format(lambda record: table.write(record, " "), ("rule", "edge")),
}
_FORMATS = _TEXT | {suffix: _matrix(suffix) for suffix in _ARRAYS}

EXTENSIONS = (*_FORMATS, ".png", ".rle.gz", ".mc.gz", ".cells.gz", ".lif.gz", ".csv.gz")


def check(record: Record, path: files.PathLike, style: Style) -> Path:
    """Return `path` once it is clear that a record of this extent can be written there."""
    target = files.writable(path, EXTENSIONS)
    if files.extension(target, [".png"]):
        style.require_room(*Still(record).shape)
    elif files.extension(target, _ARRAYS):
        check_frames(target, None, Still(record, margin=0).box)
    return target


def write(record: Record, path: files.PathLike, style: Style) -> None:
    """Write a record, and warn of whatever the format loses that would change a later run."""
    target = check(record, path, style)
    suffix = (files.extension(target, EXTENSIONS) or "").removesuffix(".gz")
    if suffix == ".png":
        from . import image

        return _write(image.write(record, style), target)
    _write(_FORMATS[suffix].write(record), target)
    grid = record.foreign_grid
    at_stake = {
        "rule": record.rule != LIFE and f"the rule {record.rule}",
        "size": record.shape and "the board's size",
        "edge": f"the {grid.kind}"
        if grid
        else record.edge not in (None, Edge.DEAD) and f"the {record.edge} edge",
    }
    if lost := [str(at_stake[what]) for what in _FORMATS[suffix].loses if at_stake[what]]:
        warn(f"{suffix} does not keep {' or '.join(lost)}; .rle and .mc keep everything")
    return None


def check_frames(path: files.PathLike, count: int | None, box: Bounds) -> Path:
    """Return `path` once it is clear that `count` frames, or one matrix, can be written there."""
    if str(path).lower().endswith(".mat"):
        matlab.require_room(box, count)
    return files.writable(path, _ARRAYS, (count or 1) * box.height * box.width)


def write_frames(frames: Iterable[CellSet], count: int, box: Bounds, path: Path) -> None:
    """Write the cells in `box` of `count` frames, one frame at a time."""
    _write(_ARRAYS[files.extension(path, _ARRAYS) or ""](frames, box, count), path)


def _write(pieces: Iterable[bytes], path: Path) -> None:
    packed = path.suffix.lower() == ".gz"
    with (
        files.replacing(path) as draft,
        draft.open("wb") as file,
        gzip.GzipFile(path.stem, "wb", 6, file, mtime=0) if packed else nullcontext(file) as out,
    ):
        for piece in pieces:
            out.write(piece)
