"""Reading the values of options."""

import re
import sys

from .. import starts
from ..arguments import whole
from ..errors import LifeError
from ..limits import MAX_EXPONENT, MAX_NUMBER
from ..text import quoted

START = "a name from `life list`, a file, an apgcode, or - for standard input."

_DIGITS = r"\d+(?:_\d+)*|\d{1,3}(?:,\d{3})+"


def number(text: str, name: str, least: int = 0) -> int:
    """Return a whole number written as 1000, 1_000, 1e3, 2**10 or 2^10. No float is involved."""
    text = text.strip()
    sign, digits = (-1, text[1:]) if text.startswith("-") else (1, text.removeprefix("+"))
    if len(digits) > 2000:
        value = MAX_NUMBER + 1
    elif re.fullmatch(_DIGITS, digits):
        value = int(digits.replace(",", ""))
    elif power := re.fullmatch(r"(\d+) *(?:\*\*|\^) *(\d+)", digits):
        value = _power(int(power[1]), int(power[2]))
    elif decimal := re.fullmatch(r"(\d+)(?:\.(\d*))?(?:[eE]\+?(\d+))?", digits):
        fraction = decimal[2] or ""
        scaled = int(decimal[1] + fraction) * _power(10, int(decimal[3] or 0))
        value, rest = divmod(scaled, 10 ** len(fraction))
        if rest and scaled <= MAX_NUMBER:
            raise LifeError(f"{name} must be a whole number, not {quoted(text)}")
    else:
        raise LifeError(
            f"{name} must be a whole number such as 100, 1e6 or 2^40, not {quoted(text)}"
        )
    return whole(sign * value, name, least)


def _power(base: int, exponent: int) -> int:
    """Return base ** exponent, or if that is far past the limit, a power of ten that is too."""
    too_large = (base.bit_length() - 1) * exponent > MAX_EXPONENT
    return 10**MAX_EXPONENT if too_large else int(base**exponent)


def size(text: str) -> int | tuple[int, int]:
    """Return N for "N", and (rows, cols) for "WIDTHxHEIGHT"."""
    sides = re.split("[xX\N{MULTIPLICATION SIGN}]", text)
    if len(sides) > 2 or not all(re.match(r" *[-+]?\d", side) for side in sides):
        raise LifeError(
            f"--size must be N or WIDTHxHEIGHT, such as 50 or 80x40, not {quoted(text)}"
        )
    numbers = [number(side, "--size", 1) for side in sides]
    return numbers[0] if len(numbers) == 1 else (numbers[1], numbers[0])


def rule(text: str | None) -> str | None:
    """Return the text of --rule, unless it is an edge, which the exercise calls a rule."""
    if text and text.strip().lower() in ("1", "2", "3", "dead", "alive", "periodic"):
        raise LifeError(f"{text} is an edge, and a rule looks like B3/S23; use `--edge {text}`")
    return text


def memory(text: str) -> int:
    """Return the bytes of a size such as 500M, 2GB or 1.5GiB. A K is 1024."""
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *([KMGT])i?B?", text.strip(), re.I)
    if found:
        return whole(int(float(found[1]) * 1024 ** " KMGT".index(found[2].upper())), "--memory", 1)
    if not text.strip()[-1:].isdigit():
        raise LifeError(f"--memory must be a size such as 500M or 2G, not {quoted(text)}")
    return number(text, "--memory", 1)


def start(text: str) -> starts.Start:
    """Return the start that a command's argument names."""
    if text != "-":
        return starts.resolve(text)
    from ..formats import reading

    with reading.naming("standard input"):
        return starts.Start(reading.read(reading.contents(sys.stdin.buffer)))
