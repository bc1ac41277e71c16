"""The ways to read a file that does not say enough, as an error lists them."""

import json
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple, TypeAlias

from .text import printable

Options: TypeAlias = Mapping[str, str | int]


class Choice(NamedTuple):
    """One way to read a file."""

    picture: tuple[str, ...]  # the rows of a small drawing
    result: str  # such as "5 cells on 9 rows, 10 cols"
    options: Options  # that choose it


def as_keywords(options: Options) -> str:
    """Return options as the arguments of a call."""
    return ", ".join(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in options.items())


def as_flags(options: Options) -> str:
    """Return options as the flags of a command. Windows knows only double quotes."""

    def quote(value: str) -> str:
        if re.search(r'["$`\\!]', value):
            return shlex.quote(value)
        return value if value.isalnum() else f'"{value}"'

    return " ".join(f"--{name} {quote(str(value))}" for name, value in options.items())


def listed(choices: Sequence[Choice], spell: Callable[[Options], str]) -> str:
    """Return a paragraph for each drawing, with the choices that give it at its side."""
    width = max(len(choice.picture[0]) for choice in choices)
    indent = max(len(choice.result) for choice in choices) + 1
    paragraphs = []
    for picture, alike in groupby(choices, key=lambda choice: choice.picture):
        texts = (f"{each.result + ':':{indent}}  {spell(each.options)}" for each in alike)
        lines = zip_longest(picture, texts, fillvalue="")
        paragraphs.append("\n".join(printable(f"  {a:{width}}   {b}".rstrip()) for a, b in lines))
    return "\n\n" + "\n\n".join(paragraphs)
