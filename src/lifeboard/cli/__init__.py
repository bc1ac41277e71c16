"""The `life` command: its entry point, and how it ends."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from ..support.choices import as_flags, listed
from ..support.errors import LifeError, LifeWarning, question_in
from ..support.interrupts import Terminated, termination_as_ctrl_c
from ..support.text import printable


def main(args: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads for nothing
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the encoding lacks is no failure
    try:
        with termination_as_ctrl_c(), warnings.catch_warnings():
            warnings.simplefilter("default", LifeWarning)
            warnings.showwarning = lambda message, *_, **__: notice(str(message))
            from . import app, options  # here, so that Ctrl-C during the imports is handled too

            status = app.invoke(options.completed(sys.argv[1:] if args is None else args))
        sys.stdout.flush()
        return status
    except (LifeError, MemoryError) as error:
        notice(complaint(error))
        return 2
    except KeyboardInterrupt as interrupt:
        try:
            sys.stdout.flush()
        except OSError:
            _discard(sys.stdout)
        return int(interrupt.code or 143) if isinstance(interrupt, Terminated) else 130
    except OSError as error:
        _discard(sys.stdout)
        if _is_closed_pipe(error):
            return 141
        notice(complaint(error))
        return 2


def notice(message: str) -> None:
    """Tell the user something that is not the result."""
    try:
        print("life:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    except OSError:  # Ctrl-C also ends the `tee` of `2>&1 | tee log`, and there is work to save
        _discard(sys.stderr)


def complaint(error: Exception) -> str:
    """Return the notice for an error."""
    if isinstance(error, MemoryError):
        return "error: out of memory; try a smaller size, or close other programs"
    if question := question_in(error):
        choices = listed(question.choices, as_flags)
        return f"error: {question.cause}. Add the options of the reading that is meant:{choices}"
    return f"error: {error}"


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _discard(stream: TextIO) -> None:
    """Send the rest of a stream nowhere, or Python would try again to flush it, and complain."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
