"""The studio: one controller and one ES module, shown by a local server or by a notebook widget."""

import re
from pathlib import Path
from typing import Any

from ..model.drawable import StartLike
from ..views import notebook

PAGE = Path(__file__).with_name("page")
_PARTS = (
    *("dom", "field", "chart", "catalogue", "boxes", "palette", "answer", "choices"),
    *("layout", "state", "input", "studio"),
)


def module() -> str:
    """Return the view as one ES module. A widget is loaded from a blob, so it cannot import."""
    texts = ((PAGE / f"{part}.js").read_text("utf-8") for part in _PARTS)
    return re.sub(r"(?m)^import .*\n|^export (?!default)", "", "\n".join(texts))


def explore(start_or_world: StartLike = None) -> Any:
    """Open the studio on a start, or on a world, which it then changes in place.

    In a Jupyter notebook this returns a widget, whose `.world` is the live world. Elsewhere it
    opens a browser tab, waits for Ctrl-C, and returns the world as it then is.
    """
    from .document import Document

    document = Document.of(start_or_world)
    if notebook.front_end() == "jupyter":
        from .widget import StudioWidget

        return StudioWidget(document)
    from contextlib import suppress

    from .server import serve

    with suppress(KeyboardInterrupt):
        serve(document, port=0, browser=True)
    return document.world
