"""Jupyter, Colab and their kind."""

import base64
import sys


def running() -> bool:
    """Return whether output goes to a notebook."""
    ipython = sys.modules.get("IPython")
    return bool(ipython and hasattr(ipython.get_ipython(), "kernel"))


def display_gif(gif: bytes) -> None:
    """Show an animation under the current cell. As HTML, which every front end plays."""
    html = f'<img alt="Game of Life" src="data:image/gif;base64,{base64.b64encode(gif).decode()}">'
    sys.modules["IPython.display"].display(
        {"text/html": html, "text/plain": "<animation>"}, raw=True
    )
