"""`life studio`"""

from typing import Annotated

from typer import Argument, Option

from ..formats.request import Reading, Request
from . import options


def studio(
    start: Annotated[str | None, Argument(metavar="START", help=options.START_OR_RANDOM)] = None,
    port: Annotated[
        int, Option(metavar="N", help="On 127.0.0.1 (any that is free).", show_default=False)
    ] = 0,
    browser: Annotated[bool, Option(help="Open a browser at the address that is printed.")] = True,
    pairs: options.Pairs = None,
    origin: options.Origin = None,
    header: options.Header = None,
    alive: options.Alive = None,
) -> None:
    """Draw and explore in the browser."""
    from ..studio.document import Document
    from ..studio.server import serve

    reading = Reading.of(pairs, origin, header, alive)
    if start and options.is_random(start, reading):
        serve(Document.random(), port, browser)
    else:
        serve(Document.of(options.optional_start(start, Request(reading=reading))), port, browser)
