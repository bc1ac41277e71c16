"""From bytes to a snapshot, in whichever format their content shows them to be."""

import gzip
import io
import mmap
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any, NoReturn, cast

from numpy.typing import NDArray

from ..cells.snapshot import Snapshot
from ..rules.rule import LIFE
from ..support.arguments import if_states
from ..support.decoding import decode
from ..support.errors import LifeError, prefixed, question_in
from ..support.limits import MAX_STATES, MAX_TEXT, in_bytes, require_memory
from ..support.text import printable, quoted
from . import lines, matlab, rle, table
from .registry import BY_EXTENSION, FORMATS, TEXT_FORMATS
from .request import NO_REQUEST, Request

_CHUNK = 1 << 24
_BYTES_PER_BYTE = 10  # of memory, for each byte of a text; benchmarks/files.py checks every format
_REFUSED = {
    b"%PDF": "a PDF, not a pattern; copy the pattern's text into a file",
    b"PK\3\4": "a zip archive, a spreadsheet or a .npz; unpack it, or save it as .csv or .npy",
    b"\xd0\xcf\x11\xe0": "an Office document; save it as .csv",
    b"\xff\xd8\xff": "a JPEG, which blurs cells; use a .png",
    b"\x89HDF": "an HDF5 file; save it as .npy, or in Octave with save -v7",
    b"Octave-1-": "Octave's own binary format; save it again with save -v7",
    b"{\\rtf": "rich text; save it as plain text",
    b"\x80\x04\x95": "a pickle, which could run code; save a .rle or .npy instead",
}


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the file's name, and any line, before the errors of the block."""
    try:
        yield
    except lines.LineError as error:
        place = f"{printable(source)}, line {error.line}: "
        raise LifeError(prefixed(place, error.cause)) from None
    except LifeError as error:
        raise LifeError(prefixed(f"{printable(source)}: ", error.args[0])) from None
    except TimeoutError:  # an OSError, but from the caller's own alarm
        raise
    except OSError as error:
        raise LifeError(f"cannot read {printable(source)}: {error.strerror}") from None
    except MemoryError:
        raise LifeError(f"{printable(source)} is too large for the memory that is free") from None


def contents(file: IO[bytes]) -> memoryview:
    """Return all that an open file or pipe holds. A large file is mapped, not read."""
    is_on_disk = file.seekable() and isinstance(file, io.BufferedReader)
    if is_on_disk and os.fstat(file.fileno()).st_size > 4 * _CHUNK:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    data = bytearray()
    while chunk := file.read(_CHUNK):
        data += chunk
        _require_short(len(data))
    return memoryview(data)


def read(data: memoryview | str, request: Request = NO_REQUEST) -> Snapshot:
    """Return what a file holds."""
    found = decoded(data, request)
    return found if isinstance(found, Snapshot) else Snapshot.of_array(found, request.rule or LIFE)


def holds_more(data: bytes) -> bool:
    """Return whether a file has other variables, or a second RLE, beside its pattern."""
    whole = _gunzipped(memoryview(data)) if data[:2] == b"\x1f\x8b" else memoryview(data)
    text = str(whole, "latin-1")
    if (is_binary := BY_EXTENSION[".mat"].matches(whole)) or matlab.is_text(text):
        return not matlab.has_only_field(bytes(whole), is_binary)
    return rle.has_another(text)


def decoded(data: memoryview | str, request: Request) -> Snapshot | NDArray[Any]:
    """Like `read`, but a matrix comes back as it is, with any number of axes."""
    if isinstance(data, str):
        return _from_text(lines.tidy(data), request)
    for _ in range(3):  # a browser may compress a .gz file again
        data = _gunzipped(data) if bytes(data[:2]) == b"\x1f\x8b" else data
    for fmt in FORMATS:
        if fmt.matches(data):
            if fmt.kind == "array":
                request.reading.require_only("a matrix")
            return cast("Snapshot | NDArray[Any]", fmt.module.read(data, request))
    if matlab.is_version_4(data):
        raise LifeError(f"this is a version 4 .mat file; {matlab.SAVE_AGAIN}")
    for magic, kind in _REFUSED.items():
        if data[: len(magic)] == magic:
            raise LifeError(f"this is {kind}")
    _require_short(len(data))
    require_memory(_BYTES_PER_BYTE * len(data), "reading this file", "save it as .mc or .npy")
    return _from_text(lines.tidy(decode(bytes(data))), request)


def _from_text(text: str, request: Request) -> Snapshot | NDArray[Any]:
    """Try the standard text formats in order, and then the reader of plain text."""
    opening = text[:100_000].lstrip() or text.lstrip()
    if not opening:
        raise LifeError("it is empty; give a pattern, or a table of 0 and 1")
    if re.match(r"(<[?!][^>]*>\s*)*<svg\b", opening):
        raise LifeError("this is an SVG drawing, not a pattern; start from a .rle or a plain .png")
    if re.match(r"P[123]\s+[#\d]", opening):
        from . import image

        return image.read(memoryview(text.lstrip().encode(errors="replace")), request)
    for fmt in TEXT_FORMATS:
        found: Snapshot | NDArray[Any] | None = fmt.module.read(text, request)
        if found is not None:
            break
    else:
        return _plain(text, opening, request)
    request.reading.require_only("a file of this format, which states all that")
    if isinstance(found, Snapshot) and found.marks:
        return replace(found, marks=found.marks._replace(text=text))
    return found


def _plain(text: str, opening: str, request: Request) -> Snapshot:
    """Read text that follows no standard. If that fails, it may be a table of other states."""
    if lines.RULE_FILE.search(opening):
        raise LifeError(
            "this is a rule table, not a pattern; give it to --rule or Rule.from_file(), and start "
            "from a pattern or a random board"
        )
    from . import plain

    try:
        return plain.read(text, request, as_board=request.axes > 2) or _refuse(text, opening)
    except LifeError as error:
        if question_in(error):
            raise
        cause = error.cause if isinstance(error, lines.LineError) else str(error)
        if request.states > 2 and re.search(r"\d[\s,;]*\d", opening[:200]):
            cause += f". A table of states is full rows of numbers from 0 to {request.states - 1}"
        elif request.axes == 2 and any(table.parse(text, n) is not None for n in (10, MAX_STATES)):
            cause = if_states(cause)
        else:
            raise
        if isinstance(error, lines.LineError):
            raise lines.LineError(error.line, cause) from None
        raise LifeError(cause) from None


def _refuse(text: str, opening: str) -> NoReturn:
    lines.require_prose(text)
    if header := re.search(r"^x *=.*", text, re.M):
        raise rle.no_header(text, header[0])
    if opening.startswith("!") and not re.search(r"(?m)^\s*[^!\s]", opening):
        raise LifeError("there are comments but no cells; rows of . and O go on lines of their own")
    raise lines.LineError(
        lines.line_at(text, text.find(opening[0])),
        f"{quoted(opening.partition(chr(10))[0])} starts no pattern; expected a grid of two "
        "symbols, a list of cells, RLE, Life 1.05 or 1.06, or macrocell",
    )


def _gunzipped(data: memoryview) -> memoryview:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            start = file.read(4 * _CHUNK)
            size = len(start)
            while chunk := file.read(_CHUNK):  # measure a large one before holding any more of it
                size += len(chunk)
                _require_short(size)
            if size == len(start):
                return memoryview(start)
            require_memory(2 * size, "unpacking this file", "save the pattern as .mc")
            file.seek(0)
            return memoryview(file.read(size))
    except (OSError, EOFError, zlib.error):
        raise LifeError("this gzip file is damaged or cut short; fetch it again") from None


def _require_short(size: int) -> None:
    if size > MAX_TEXT:
        raise LifeError(f"it is past the limit of {in_bytes(MAX_TEXT)} unpacked; use .mc or .npy")
