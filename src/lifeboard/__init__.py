"""Conway's Game of Life: exact, fast, and at home in NumPy.

    >>> import lifeboard as lb
    >>> lb.Board("r-pentomino", size=50, edge="dead").step(100).population
    89

The names in `__all__` are the public interface. The modules that hold them are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .analysis.checking import check
    from .analysis.fate import identify
    from .analysis.report import Report
    from .analysis.searching import SearchResult, search
    from .analysis.verdict import Verdict
    from .bits import Bounds
    from .board import Board, step
    from .edge import Edge
    from .errors import LifeError, LifeWarning
    from .pattern import Pattern
    from .plane import Plane
    from .rule import Rule
    from .starts import load, parse
    from .starts.classics import catalogue
    from .starts.soups import soup
    from .studio import explore
    from .world import animate

__version__ = "0.1.0"
__all__ = [
    "Board",
    "Bounds",
    "Edge",
    "LifeError",
    "LifeWarning",
    "Pattern",
    "Plane",
    "Report",
    "Rule",
    "SearchResult",
    "Verdict",
    "animate",
    "catalogue",
    "check",
    "explore",
    "identify",
    "load",
    "parse",
    "search",
    "soup",
    "step",
]

# Each name is imported at its first use, so that nobody waits for a part they do not need.
_HOMES = {
    "analysis.checking": ["check"],
    "analysis.fate": ["identify"],
    "analysis.report": ["Report"],
    "analysis.searching": ["SearchResult", "search"],
    "analysis.verdict": ["Verdict"],
    "bits": ["Bounds"],
    "board": ["Board", "step"],
    "edge": ["Edge"],
    "errors": ["LifeError", "LifeWarning"],
    "pattern": ["Pattern"],
    "plane": ["Plane"],
    "rule": ["Rule"],
    "starts": ["load", "parse"],
    "starts.classics": ["catalogue"],
    "starts.soups": ["soup"],
    "studio": ["explore"],
    "world": ["animate"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
