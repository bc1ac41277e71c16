"""Conway's Game of Life: exact, fast, and at home in NumPy.

    >>> import lifeboard as lb
    >>> lb.Board("r-pentomino", size=50, edge="dead").step(100).population
    89

The names in __init__.pyi are the public interface. The modules that hold them are not.
"""

import lazy_loader

from . import old_names

__version__ = "0.3.0"

# Each name is imported at its first use, so that nobody waits for a part they do not need.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


old_names.register()
