"""The part of the studio that makes files for a page to save."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..cells.snapshot import Snapshot
from ..formats import writing
from ..model.drawable import snapshot_of
from ..model.world import World, run_of
from ..support.errors import LifeError
from ..support.text import brief, dimensions, quoted
from ..views.frame import DELAY
from ..views.style import Style
from .jobs import Job
from .messages import Handler, Reply, failure
from .playback import Playback

_EXTENSIONS = ("rle", "mc", "png", "gif")
_MOST_BYTES = 256 << 20
_ANIMATED = 100  # generations


class Downloads:
    """One page's files that are being made, at most one of each kind. None waits for another."""

    def __init__(self, playback: Playback) -> None:
        self.playback, self.document = playback, playback.document
        self._jobs: dict[str, Job[Reply]] = {}

    def handlers(self) -> list[Handler]:
        """Return the methods that a page may call."""
        return [self.download, self.stop_download]

    def download(self, extension: str) -> None:
        """Make a file of the world: rle, mc, png, or a gif of the next 100 generations."""
        if extension not in _EXTENSIONS:
            raise LifeError(f"there is no download {quoted(extension)}; choose rle, mc, png or gif")
        self.stop_download(extension)
        self.playback.halt()
        document, world = self.document, self.document.world.copy()
        now = replace(snapshot_of(world), name=document.name(), comments=document.comments())
        now = writing.with_marks(now) if extension in ("rle", "mc") else now
        message = {"kind": "download", "name": f"{_stem(now)}.{extension}"}

        def work(check: Callable[[], None]) -> Reply:
            data = bytearray()
            for part in _parts(world, now, extension):
                check()
                data += part
                if len(data) > _MOST_BYTES:
                    raise _too_large(extension)
            return message, bytes(data)

        self._jobs[extension] = Job(self.document.present, work)

    def stop_download(self, extension: str = "") -> None:
        """Give up one kind of file, or else all."""
        for each in [extension] if extension else list(self._jobs):
            if job := self._jobs.pop(each, None):
                job.cancel()

    def progress(self) -> dict[str, float | None]:
        """Return the share that is done of each file, where it is known."""
        return {extension: job.done / _ANIMATED or None for extension, job in self._jobs.items()}

    def collect(self) -> list[Reply]:
        """Return the files that are ready, and word of those that will never be."""
        replies = []
        for extension, job in list(self._jobs.items()):
            if job.outcome.done():
                error = job.outcome.exception()
                replies.append(
                    failure(error) if isinstance(error, Exception) else job.outcome.result()
                )
            elif job.is_stale():
                text = f"The cells changed before the .{extension} was ready; press it again."
                replies.append(({"kind": "notice", "text": text}, b""))
            else:
                continue
            self.stop_download(extension)
        return replies


def _parts(world: World, now: Snapshot, extension: str) -> Iterator[bytes]:
    from ..formats import image, macrocell, rle
    from ..views import animation

    if extension == "gif":
        film = run_of(world, _ANIMATED)
        with film.reporting():
            data = animation.inline(film, DELAY, Style())
        yield data
    elif extension == "png":
        yield image.encode(now, Style())[0]
    else:
        yield from (rle.write if extension == "rle" else macrocell.write)(now)


def _too_large(extension: str) -> LifeError:
    other = "png" if extension == "mc" else "mc"
    return LifeError(f"these cells are too many for a .{extension}; download a .{other} instead")


def _stem(now: Snapshot) -> str:
    """Return a name that tells files apart, such as glider-30x30-periodic-gen100."""
    name, edited, rest = (now.name or "drawing").partition(", edited")
    words = [
        *textwrap.wrap(name, 60)[:1],  # whole words, so that no number is cut short
        edited,
        *textwrap.wrap(rest, 40)[:1],
        dimensions(*shape) if (shape := now.topology.shape) else "",
        now.topology.edge or now.topology.label,
        "" if str(now.rule) in ("B3/S23", name) else str(now.rule).replace("/", "")[:24],
        f"gen{brief(now.generation).replace(',', '')}",
    ]
    return "-".join(re.findall(r"[^\W_]+", " ".join(words)))
