"""What a program gets in the place of windows, pauses and the keyboard.

One class stands in for all the libraries that show things. It takes any call, notes the arrays that
it is given to draw, and calls back the functions that it is given for an animation or a timer.
"""

import builtins
import dis
import inspect
import io
import os
import re
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.machinery import ModuleSpec
from itertools import count, islice
from types import FrameType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .calls import stack

_LIBRARIES = {
    *("matplotlib", "pylab", "mpl_toolkits", "seaborn", "plotly", "IPython", "ipywidgets"),
    *("pygame", "pyglet", "arcade", "pyxel", "turtle", "graphics", "stddraw", "cv2", "imageio"),
    *("tkinter", "Tkinter", "customtkinter", "PyQt5", "PyQt6", "PySide6", "curses", "JSAnimation"),
    *("colorama", "termcolor", "keyboard", "msvcrt", "numba", "tqdm", "webbrowser"),
}
_DRAWING = {"imshow", "matshow", "spy", "pcolor", "pcolormesh", "heatmap", "set_data", "set_array"}
_PAUSING = {"pause", "flip", "tick", "delay", "wait", "update", "refresh", "show", "waitKey"}
_PAUSING |= {"clear_output", "napms", "draw", "savefig", "update_idletasks"}
_TIMERS = {"after", "after_idle", "ontimer", "schedule_interval", "schedule", "run"}
_MAIN_LOOPS = {"mainloop", "done", "exitonclick", "run", "exec", "exec_"}
_TRANSPARENT = {"jit", "njit", "tqdm", "colored"}  # they give back their first argument
_MOST_TEXT = 2_000_000


class Enough(BaseException):
    """Ends a program that has shown enough frames, or has run for long enough."""


class Screen:
    """Records what a program shows. `on_frame` is called whenever it draws or pauses."""

    def __init__(self) -> None:
        self.drawn: list[NDArray[Any]] = []
        self.printed = _Printer(self)
        self.on_frame: Callable[[], None] = lambda: None
        self.is_recording = True
        self.missing: list[str] = []  # modules that are not installed, and got a stand-in
        self._timers: deque[Callable[[], object]] = deque(maxlen=20)
        self._picture: NDArray[Any] | None = None  # the last that was drawn
        self._prompts: list[str] = []

    def install(self) -> None:
        """Put the stand-ins in place, for the rest of this process's life."""
        if sys.platform == "linux":
            from . import semaphores

            semaphores.install()
        sys.meta_path[:] = [_Importer(self, _LIBRARIES), *sys.meta_path, _Importer(self, None)]
        sys.stdout = self.printed
        sys.stdin = io.StringIO()
        builtins.input = self._input
        time.sleep = os.system = subprocess.call = self._pause  # type: ignore[assignment]
        subprocess.run = self._pause  # type: ignore[assignment]
        vars(builtins).update(xrange=range, raw_input=self._input, display=StandIn(self, "display"))
        os.get_terminal_size = lambda *_: os.terminal_size((40, 24))

    def called(self, name: str, arguments: Sequence[Any], options: dict[str, Any]) -> Any:
        """Do what a call of a library's function calls for. Return its result, if that matters."""
        functions = [each for each in (*arguments, *options.values()) if _is_a_function(each)]
        if name in _TRANSPARENT:
            is_given = arguments and (functions or name in ("tqdm", "colored"))
            return arguments[0] if is_given else lambda function: function
        if name in ("prange", "trange"):
            return range(*arguments)
        if name in _DRAWING:
            self._draw([*arguments, *options.values()])
        elif name in ("addstr", "addch"):
            self.printed.write("".join(each for each in arguments if isinstance(each, str)))
        if name in _DRAWING or name in _PAUSING:
            self._pause()
        if name == "FuncAnimation":
            self._animate(*arguments[1:3], **options)
        elif name == "wrapper" and functions:  # of curses
            return functions[0](StandIn(self, "window"), *arguments[1:])
        elif name in _TIMERS and functions:
            more = arguments[2:] if name == "after" else (0.1,) * name.startswith("schedule")
            self._timers.append(partial(functions[0], *more))
        elif name == "Button" and re.search("(?i)start|play|run|go", str(options.get("text"))):
            self._timers.extend(functions)
        if name in _MAIN_LOOPS:
            while self._timers:
                self._pause()
                self._timers.popleft()()
        if name == "getstr":
            return self._input().encode()
        results = {"getmaxyx": (24, 40), "getch": -1, "get_size": (400, 400)}
        return self._picture if name == "get_array" else results.get(name)

    def _draw(self, arguments: list[Any]) -> None:
        for picture in arguments:
            with suppress(ValueError, TypeError):
                array = np.array(picture, float) if isinstance(picture, np.ndarray | list) else None
                if array is not None and array.ndim in (2, 3):
                    self._picture = np.array(picture)
                    flat = array.sum(axis=2) if array.ndim == 3 else array
                    self.drawn += [flat] * self.is_recording

    def _pause(self, *_: Any, **__: Any) -> int:
        self.printed.part()
        self.on_frame()
        return 0

    def _animate(self, func: Any = None, frames: Any = None, **options: Any) -> None:
        if init := options.get("init_func"):
            init()
        if frames is None or isinstance(frames, int):
            frames = count()
        for frame in frames() if callable(frames) else frames:
            func(frame, *options.get("fargs") or ())
            self._pause()

    def _input(self, prompt: object = "") -> str:
        """Return a likely answer, and another one if the same is asked again."""
        question = str(prompt) or self.printed.last_line()
        again = self._prompts.count(question)
        self._prompts.append(question)
        self._pause()
        answer, asker = _answer(question.lower(), again), sys._getframe(1)  # noqa: SLF001
        names = asker.f_code.co_names
        wants_two = "split" in names and answer.isdigit() and re.search("2|two|and|,", question)
        return f"{answer} {answer}" if wants_two else answer


def _answer(question: str, again: int) -> str:
    if re.search(r"press|enter to|continue|weiter|y/n|\[y|yes", question):
        return "y" if re.search(r"y/n|\[y|yes", question) else ""
    if "random" in question and not re.search(r"\d", question):
        return ("random", "r", "y")[again % 3]
    if re.search(r"\b1 ?(?:to|-|bis) ?\d\b|\[1\]|\b1[.):]|pick|select|option|menu", question):
        return ("1", "2")[again % 2]
    if "%" in question:
        return "40"
    if re.search("probab|densit|wahrsch|fraction|chance", question):
        return ("0.4", "40")[again % 2]
    if re.search(
        "size|row|col|width|height|dimen|gener|step|iter|many|number|gr..?e|anz", question
    ):
        return ("16", "30", "10")[again % 3]
    return ("1", "16", "y", "r", "", "2")[again % 6]


def _is_a_function(value: Any) -> bool:
    return inspect.isfunction(value) or inspect.ismethod(value) or isinstance(value, partial)


class _Printer(io.StringIO):
    """Standard output. The start of each block of lines counts as a frame."""

    encoding = "utf-8"

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self._screen, self._last = screen, ""

    def write(self, text: str) -> int:
        if self._screen.is_recording and self.tell() < _MOST_TEXT:
            super().write(text)
        self._last = text if text.strip() else self._last
        if text.count("\n") > 2 or re.search(r"\x1b\[\d*[JH]|(?i:gen|step|iter)", text[:80]):
            self._screen.on_frame()
        return len(text)

    def part(self) -> None:
        """Set what comes next apart, unless a line is under way."""
        if self._screen.is_recording and self.tell() < _MOST_TEXT:
            super().write("\n\n")

    def last_line(self) -> str:
        return self._last[-200:]

    def reconfigure(self, **options: Any) -> None:
        pass


class StandIn(ModuleType):
    """Any module, class, function or object of a library that shows things."""

    __all__: list[str] = []  # noqa: RUF012
    __path__: list[str] = []  # noqa: RUF012
    __screen: Screen

    def __new__(cls, screen: Screen, name: str) -> "StandIn":
        made = super().__new__(cls)
        vars(made).update(__name__=name, _StandIn__screen=screen)
        return made

    def __init__(self, *_: Any, **__: Any) -> None:
        """Do nothing, as a subclass of `tk.Tk` may call this with any arguments."""

    def __repr__(self) -> str:
        return "something that is shown"

    def __getattr__(self, name: str) -> "StandIn":
        if name.startswith("__"):
            raise AttributeError(name)
        setattr(self, name, member := StandIn(self.__screen, name))
        return member

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if len(arguments) == 1 and self.__name__ == "event" and _is_a_function(arguments[0]):
            return arguments[0]  # a decorator
        result = self.__screen.called(self.__name__, arguments, options)
        return self.result if result is None else result

    def __iter__(self) -> Iterator["StandIn"]:
        """Yield as many as the caller unpacks, as in `fig, ax = subplots()`; else nothing."""
        return islice(iter(lambda: self.item, None), _unpacked(sys._getframe(1)))  # noqa: SLF001

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type]:
        def member(instance: object, name: str) -> StandIn:
            return getattr(self, name)  # type: ignore[no-any-return]

        members = {"__init__": lambda *_, **__: None, "__getattr__": member}
        return (type(self.__name__, (), members | {"__setitem__": members["__init__"]}),)

    def __getitem__(self, key: Any) -> "StandIn":
        return self.item

    def __enter__(self) -> "StandIn":
        return self

    def __bool__(self) -> bool:
        return False

    def __len__(self) -> int:
        return 0

    def __str__(self) -> str:
        return ""

    def __format__(self, form: str) -> str:
        return ""

    def __index__(self) -> int:
        return 1


def _itself(stand_in: StandIn, other: Any = None, *_: Any) -> Any:
    return other if isinstance(other, str) else stand_in  # so a colour code adds nothing to a text


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "or", "and"):
    setattr(StandIn, f"__{_name}__", _itself)
    setattr(StandIn, f"__r{_name}__", _itself)
for _name in ("lt", "le", "gt", "ge", "setitem", "exit", "neg"):
    setattr(StandIn, f"__{_name}__", _itself)


def _unpacked(frame: FrameType) -> int:
    opcode, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return argument if dis.opname[opcode] == "UNPACK_SEQUENCE" else 0


class _Importer:
    """Makes a stand-in of each of some libraries; or with None, of any that the program imports."""

    def __init__(self, screen: Screen, libraries: set[str] | None) -> None:
        self._screen, self._libraries = screen, libraries

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if self._libraries is None:
            is_ours = _importer().f_code.co_filename.startswith(os.getcwd())
            is_ours = is_ours and isinstance(sys.modules.get(top, self._screen), StandIn | Screen)
            self._screen.missing += [name] * is_ours
        else:
            is_the_programs = os.path.exists(f"{top}.py") and top not in ("graphics", "stddraw")
            is_ours = top in self._libraries and not is_the_programs
        return ModuleSpec(name, self, is_package=True) if is_ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> StandIn:
        return StandIn(self._screen, spec.name.rpartition(".")[2])

    def exec_module(self, module: StandIn) -> None:
        """Let `import *` give all the names that the importer uses, and has from nowhere else."""
        variables = _importer().f_globals
        names = [name for name in variables.get("__undefined__", ()) if name not in variables]
        if module.__name__ == "pylab":
            vars(module).update({name: getattr(np, name) for name in names if name in np.__all__})
        module.__all__ = names


def _importer() -> FrameType:
    """Return the frame of the import statement that is under way."""
    frames = stack(inspect.currentframe())
    return next(
        f for f in frames if f.f_code.co_filename[0] != "<" and f.f_globals is not globals()
    )
