"""How a cell changes.

Every rule is a table of 512 bits. Bit i is the next state of a cell whose 3x3 neighbourhood, read
row by row from the north-west, spells i in binary:

    256 128  64
     32  16   8
      4   2   1
"""

import re
from functools import lru_cache
from typing import TypeAlias

from .errors import LifeError
from .text import quoted

CENTRE = 16


class Rule:
    """A two-state rule on the 3x3 neighbourhood, such as `Rule("B36/S23")`.

    `str(rule)` is its canonical spelling. Rules are equal when they treat all cells alike.
    """

    __slots__ = ("_table", "_text")

    def __init__(self, text: "RuleLike" = "B3/S23") -> None:
        if isinstance(text, Rule):
            text = text._text
        if not isinstance(text, str):
            raise LifeError(f"a rule is text such as 'B3/S23', not {quoted(text)}")
        self._text: str
        self._table, self._text = _parse(text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Rule({self._text!r})"

    def __eq__(self, other: object) -> bool:
        return self._table == other._table if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._table)

    def __reduce__(self) -> tuple[type["Rule"], tuple[str]]:
        return Rule, (self._text,)


RuleLike: TypeAlias = Rule | str


@lru_cache(maxsize=256)
def _parse(text: str) -> tuple[int, str]:
    found = re.fullmatch(r"B([0-8]*)/?S([0-8]*)", text.strip(), re.IGNORECASE)
    if not found:
        raise LifeError(
            f"{quoted(text)} is not a rule; write it like B3/S23, with counts of 0 to 8"
        )
    birth, survival = ("".join(sorted(set(counts))) for counts in found.groups())
    table = sum(
        (str((index & ~CENTRE).bit_count()) in (survival if index & CENTRE else birth)) << index
        for index in range(512)
    )
    return table, f"B{birth}/S{survival}"


LIFE = Rule("B3/S23")
