"""An error in Octave: where it is, and whether it would be one in Matlab too."""

import re
from collections.abc import Mapping
from typing import Any

from ....support.text import printable
from ...language import _
from ..runner import ProgramError
from .source import Piece, without_text

# What Matlab refuses as well. Any other error may come from a function that can do less in Octave.
_IN_BOTH = re.compile(
    r"Octave:(?:index-out-of-bounds|bad-index|invalid-index|invalid-resize|nonconformant-args"
    r"|undefined-function|syntax-error)|called with too many|(?:parse|syntax) error"
    r"|max_recursion_depth"
    r"|^MATLAB:(?!.*(?:licen[sc]e|toolbox|requires))",
    re.I | re.S,
)


def error_of(report: dict[str, Any], program: Mapping[str, Piece]) -> ProgramError:
    """Return the error that the driver has reported."""
    message, kind = report["message"], report["identifier"]
    places = [(frame["file"], frame["line"]) for frame in report["stack"]]
    cause = re.sub(r" near line \d+, column \d+", "", message.strip().partition("\n")[0])
    if parsing := re.search(r"near line (\d+).*? (?:of|in) file '?(.*\.m)", message):
        places, cause = [(parsing[2], int(parsing[1])), *places], "syntax error"
    if report["unopened"] and re.search("(?i)stream|file", cause):
        cause = _("the file {name} cannot be opened").format(name=report["unopened"])
    for path, line in places:
        if line > 0 and (piece := program.get(re.split(r"[/\\]", path)[-1].removesuffix(".m"))):
            break
    else:
        return ProgramError(_("it stopped: {cause}").format(cause=printable(cause)[:200]))
    statement = "".join(piece.code.split("\n")[line - 1 : line])
    is_raised_by_author = bool(re.search(r"\b(?:error|assert)\s*\(", without_text(statement)))
    is_lacking = not is_raised_by_author and (
        not _IN_BOTH.search(f"{kind} {message}")
        or '"' in without_text(statement)  # Matlab's strings are rows of characters in Octave.
        or _is_unknown_function(message, statement, piece)
    )
    text = _("it stopped at line {line} of {file}: {cause}")
    if is_lacking:
        text = _("Octave cannot run line {line} of {file}, though Matlab may: {cause}")
    text = text.format(cause=printable(cause)[:200], file=piece.file, line=line)
    return ProgramError(text, is_sure=not is_lacking)


def _is_unknown_function(message: str, statement: str, piece: Piece) -> bool:
    """Whether a name that Octave does not know may be a function of Matlab's, and no variable."""
    if not (unknown := re.match(r"(?:Un\w+ function[^']*)?'(\w+)'(?: undefined| for|\.)", message)):
        return False
    name = unknown[1]
    if name in piece.inputs or re.search(rf"\b{name}\s*(?:\(.*\)\s*)?=(?!=)", piece.code):
        return False
    return "Octave" in message or bool(re.search(rf"\b{name}\s*[(.]", statement))
