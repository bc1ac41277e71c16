"""Finding the calls that fit a program, from signatures and the values that it was seen to use.

A call fits if it acts like Life away from the edge. No name is looked at, nor any source text. The
candidates come in tiers, the more usual first, and the first tier with a fit ends the search.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice, permutations, product, starmap
from typing import NamedTuple

import numpy as np

from ..cells.bits import Cells
from ..cells.topology import Edge
from ..model.arrays import step
from . import calls, likeness, rings
from .calls import OWN, Call
from .candidates import EDGE_VALUES, Candidate, IdleError, Maker, NoBoardError, padded
from .coverage import soup
from .encodings import PLACES, Encoding, encodings_of, possible_states, shapes_from
from .language import _
from .likeness import Kind, Likeness
from .mistakes import Steps, ringed
from .runners.runner import CallError, Function, ProgramError, Runner, TooSlowError, Value
from .steps import FROM_A_SETTING, FROM_A_SIZE, CheckOptions, Shape, Step
from .trace import Trace

_ANY_SHAPES = ((13, 13), (9, 9))  # on which a function that takes any size must fit
_SIDE = 12  # of an object that we make
_FEW_CELLS, _MANY_CELLS = 150, 700  # away from the edge, to tell how like Life a call is
_MAX_BOARDS = 6  # variables that are tried at one stop
_MAX_PARAMETERS = 5
_BLANKS = {0, "0", "None", "''"}  # with which a second buffer may begin
_PATIENCE = 2  # seconds with a group of candidates, once a few of them have been tried

_Variables = Mapping[str, Sequence[Value]]
_Group = Callable[[str], Iterable[Candidate]]  # gives some for the function of a name


class _Fit(NamedTuple):
    """The greater `rank` is the more like Life: first away from the edge, and then near it."""

    rank: tuple[Kind, int, int]
    like: Likeness
    candidate: Candidate
    sample: tuple[Cells, Cells]


class Inference:
    """The steps of a program that has been watched.

    Attributes:
        reasons: why a function or a loop is no step.
    """

    def __init__(self, runner: Runner, trace: Trace, options: CheckOptions) -> None:
        self.functions = runner.functions(trace.main)
        self.reasons: dict[str, str] = {}
        self._ruled_out: set[str] = set()
        self._idle: set[object] = set()
        self._made: dict[str, list[Maker | None]] = {"": [None]}
        self._runner, self.trace, self._options = runner, trace, options
        self._constants = [c for each in self.functions.values() for c in each.constants]

    def names(self, wanted: str | None) -> list[str]:
        """Return the functions and loops that a name may mean; with None, all."""
        known = dict.fromkeys([*self.functions, *self.trace.visits])
        return [
            n for n in known if wanted in (None, n, n.rpartition(".")[2], n.partition(" of ")[0])
        ]

    def seen(self, wanted: str | None) -> list[Step]:
        """Return the steps among the functions and loops that the program has used."""
        trace = self.trace
        used = [name for name in self.names(wanted) if name in trace.visits]
        used.sort(key=lambda name: (name not in self.functions, -trace.work[name]))
        lively = [name for name in used if name in trace.lively]
        # A loop that changed no board may have had an empty one. It is then among the longest.
        others = [name for name in used if name not in lively]
        others = others[: len(self.functions.keys() & others) + 3]
        for names in (lively, others):
            if steps := self._steps([self._best(name, self._as_seen(name)) for name in names]):
                return steps
        return []

    def unpaused(self, wanted: str | None) -> list[Step]:
        """Return the steps among the longest loops, when one of their flags is turned over."""
        loops = [n for n in self.names(wanted) if n not in self.functions]
        loops.sort(key=lambda name: -self.trace.work[name])
        return self._steps([self._best(name, self._with_flags(name)) for name in loops[:2]])

    def unseen(self, wanted: str | None, tiers: int | None = None) -> list[Step]:
        """Return the steps among the functions, with arguments that are made up."""
        names = [name for name in self.names(wanted) if name in self.functions]
        names.sort(key=lambda name: (name in self.trace.visits, self.functions[name].required))
        fits: dict[str, _Fit | None] = dict.fromkeys(names)
        for groups in islice(self._tiers(), tiers):
            for group, name in product(groups, names):
                if not (old := fits[name]) or old.like.kind < Kind.EXPLAINED:
                    fits[name] = self._best(name, group(name), old)
            if any(fit and fit.like.kind > Kind.NEAR for fit in fits.values()):
                break
        return self._steps([*fits.values()])

    def _steps(self, fits: list[_Fit | None]) -> list[Step]:
        """Leave out a part of an exact call, and a call that holds one but does much more."""
        found = [fit for fit in fits if fit]
        exact = [fit.candidate for fit in found if fit.like.kind is Kind.EXACT]
        names, parts = {c.call.name for c in exact}, {name for c in exact for name in c.entered}
        return [
            self._step(fit)
            for fit in found
            if fit.like.kind is Kind.EXACT or fit.candidate.call.name not in parts
            if fit.like.kind > Kind.NEAR or not names & fit.candidate.entered
        ]

    # The candidates

    def _as_seen(self, name: str) -> Iterator[Candidate]:
        """Yield the program's last call of a function, or its loop, with each variable as board."""
        last, function = self.trace.visits[name][-1], self.functions.get(name)
        variables = {path: self.trace.values(name, path) for path in last}
        parameters = function.parameters if function else ()
        for encoding, paths in self._boards(variables, parameters):
            words = tuple(_word(last[p], p in paths, encoding) for p in parameters if p in last)
            for call in self._stated(name) or [_with_sizes(Call(name, words), encoding.shape)]:
                bound = call.bound(parameters)
                puts = [path for path in paths if bound.get(path, OWN) == OWN]
                made = self._candidate(call if function else Call(name), encoding, puts)
                yield replace(made, is_seen=True)

    def _with_flags(self, name: str) -> Iterator[Candidate]:
        last = self.trace.visits[name][-1]
        flags = [path for path, value in last.items() if isinstance(value.data, bool)]
        for candidate, path in product(islice(self._as_seen(name), 3), flags[:_MAX_BOARDS]):
            yield replace(candidate, flags={path: Value("literal", not last[path].data)})

    def _boards(
        self, variables: _Variables, parameters: Sequence[str] = ()
    ) -> Iterator[tuple[Encoding, list[str]]]:
        """Yield each way to read a variable as a board: alone, and with the buffers like it."""
        numbers = [values[-1].data for values in variables.values() if values[-1].kind == "literal"]
        found = {
            path: encodings
            for path, values in variables.items()
            if (encodings := [*encodings_of(values, numbers, self._constants)])
        }

        # Any list may be empty, so one is taken for live cells only if nothing else is there.
        empty = {
            p
            for p in found
            if variables[p][-1].kind == "cell list" and not variables[p][-1].data.size
        }
        found = {path: found[path] for path in found if path not in empty} or found

        states = {path: _states_in(variables[path]) for path in found}

        def order(path: str) -> tuple[bool, bool, bool, int]:
            size, is_odd = variables[path][-1].data.size, len(states[path] - _BLANKS) > 2
            return not size, is_odd, path.partition(".")[0] not in parameters, -size

        for path in sorted(found, key=order)[:_MAX_BOARDS]:
            for encoding in found[path]:
                own = _BLANKS | {encoding.dead, encoding.alive}
                alike = [p for p in found if p != path and _are_alike(encoding, found[p])]
                yield encoding, [path]
                if alike := [each for each in alike if states[each] <= own]:
                    yield encoding, [path, *alike]

    def _tiers(self) -> Iterator[list[_Group]]:
        """Yield first what the program holds, with the usual grid of 0 and 1; and then the rest."""
        own: list[_Group] = [self._with_own_boards, self._like_own_boards]
        for place in range(max((len(each.grids) for each in self.functions.values()), default=0)):
            yield [*own, *(partial(self._of_a_kind, place, has_size) for has_size in (False, True))]
            own = []
        yield [self._with_constants, self._flat]

    def _of_a_kind(self, place: int, has_size: bool, name: str) -> Iterator[Candidate]:
        function = self.functions[name]
        shapes = shapes_from(function.constants)
        shapes += [(rows + 2, cols + 2) for rows, cols in shapes if rows == cols]
        pairs = product(function.grids[place : place + 1], shapes if has_size else [None])
        return self._made_up(name, [*starmap(Encoding, pairs)])

    def _with_constants(self, name: str) -> Iterator[Candidate]:
        """Yield candidates with the function's own constants for dead and alive."""
        function = self.functions[name]
        shapes = [None, *shapes_from(function.constants)[:4]]
        kinds = [*((kind, 0) for kind in function.grids[:2]), ("list", "")]
        for shape, (kind, like) in product(
            shapes, kinds if "list" in function.grids else kinds[:1]
        ):
            pairs = permutations(possible_states(function.constants, like)[:6], 2)
            yield from self._made_up(name, [Encoding(kind, shape, *pair) for pair in pairs])

    def _flat(self, name: str) -> Iterator[Candidate]:
        function = self.functions[name]
        shapes = [None, *shapes_from(function.constants)[:4]] * ("list" in function.grids)
        return self._made_up(name, [Encoding("list", each, is_flat=True) for each in shapes])

    def _like_own_boards(self, name: str) -> Iterator[Candidate]:
        boards = self._boards({path: [value] for path, value in self._runner.look(name).items()})
        yield from self._made_up(name, [*dict.fromkeys(encoding for encoding, _paths in boards)])

    def _with_own_boards(self, name: str) -> Iterator[Candidate]:
        """Yield calls of a function that finds its board in a global variable, or in its object."""
        function = self.functions[name]
        for maker in self._makers(function.owner):
            if maker:
                self._runner.call(*maker)
            variables = {path: [value] for path, value in self._runner.look(name).items()}
            for encoding, paths in self._boards(variables):
                for call in self._calls(name, function, boards=0):
                    yield replace(self._candidate(call, encoding, paths), maker=maker)

    def _makers(self, owner: str) -> list[Maker | None]:
        """Return the ways to make an object of a class that work: of a size, or of a board."""
        if owner not in self._made:
            maker, board = self.functions[owner], soup((_SIDE, _SIDE), 0.4, 0)
            side = Value("literal", _SIDE)
            values = [Encoding(kind, None).encode(board) for kind in maker.grids]
            values += [Value("literal", calls.literal(text)) for text in _texts(maker)]
            self._made[owner] = []
            for count in dict.fromkeys([maker.required, min(1, len(maker.parameters))]):
                sides = dict.fromkeys(maker.parameters[:count], side)
                for arguments in (sides, *(sides | {p: v} for p, v in product(sides, values))):
                    with suppress(CallError):
                        self._runner.call(owner, arguments, seconds=1)
                        self._made[owner].append((owner, arguments))
        return self._made[owner]

    def _made_up(self, name: str, encodings: list[Encoding]) -> Iterator[Candidate]:
        function = self.functions[name]
        for maker, boards, encoding in product(self._makers(function.owner)[:1], (1, 2), encodings):
            for call in self._calls(name, function, boards):
                if encoding.has_places and not self._options.call:
                    call = call.renamed({"board": "cells"})
                if call.has("cells") == encoding.has_places:
                    yield replace(self._candidate(call, encoding), maker=maker)

    def _calls(self, name: str, function: Function, boards: int) -> Iterator[Call]:
        """Yield calls with so many boards, and for each other argument a size, a 1 or anything."""
        if stated := self._stated(name):
            yield from (call for call in stated if boards == call.has(*calls.BOARDS))
            return
        count = max(function.required, min(boards, len(function.parameters)))
        for places in combinations(range(count), boards) if count <= _MAX_PARAMETERS else ():
            fillings = [*product(("1", "size"), repeat=count - boards), (OWN,) * (count - boards)]
            fillings += [(text,) for text in _texts(function) if count == boards + 1]
            for filling in dict.fromkeys(fillings):
                others = iter(filling)
                words = tuple("board" if at in places else next(others) for at in range(count))
                yield (call := Call(name, words))
                if boards and "size" in filling:
                    yield call.renamed({"board": "ringed"})

    def _stated(self, name: str) -> list[Call]:
        return [self._options.call._replace(name=name)] if self._options.call else []

    def _candidate(self, call: Call, encoding: Encoding, puts: Sequence[str] = ()) -> Candidate:
        parameters = self.functions[call.name].parameters if call.arguments is not None else ()
        # One generation takes no longer than all that were watched.
        seconds = 1 + 1.5 * self.trace.seconds if call.name in self.trace.visits else 3
        return Candidate(
            self._runner, self.trace, call, parameters, encoding, puts, seconds=seconds
        )

    # Which of them fit

    def _best(
        self, name: str, candidates: Iterable[Candidate], best: _Fit | None = None
    ) -> _Fit | None:
        deadline = time.monotonic() + _PATIENCE
        try:
            for count, candidate in enumerate(candidates if name not in self._ruled_out else ()):
                if fit := self._fit(candidate):
                    best = fit if not best or fit.rank > best.rank else best
                    if best.rank[:2] == (Kind.EXACT, 0) and (candidate.is_seen or not best.rank[2]):
                        break
                if count >= 5 and time.monotonic() > deadline:
                    break
        except CallError as error:
            self.reasons[name] = str(error)
            self._ruled_out.add(name)
            # A candidate that there was no time for may have had the buffer that this one lacks.
            if best and best.candidate.puts and best.like.kind < Kind.EXPLAINED:
                return None
        return best

    def _fit(self, candidate: Candidate) -> _Fit | None:
        """Return its fit, if any. An error says that no call of the function will have one."""
        encoding, shape = candidate.encoding, candidate.encoding.shape
        # If nothing comes of a board, nothing will with its states exchanged, or on another size.
        states = frozenset([encoding.dead, encoding.alive])
        kind = (
            candidate.call,
            (*candidate.puts,),
            states,
            encoding.has_places or shape,
            encoding.kind,
        )
        if kind in self._idle and not (candidate.maker or candidate.flags):
            return None
        try:
            fits = [self._probe(candidate, each) for each in ([shape] if shape else _ANY_SHAPES)]
        except (TooSlowError, NoBoardError):
            raise
        except CallError as error:
            self.reasons.setdefault(candidate.call.name, str(error))
            self._idle.update([kind] * (isinstance(error, IdleError) and not encoding.on_plane))
            return None
        return fits[0] if fits[-1].like.kind > Kind.NEAR else min(fits, key=lambda f: f.rank)

    def _probe(
        self, candidate: Candidate, shape: Shape, margin: int = 0, cells: int = _FEW_CELLS
    ) -> _Fit:
        """Return how like Life a candidate is, or raise a `CallError` that says why it is not."""
        rule, edge = self._options.rule, self._options.edges[0]
        margin = margin or 2 * candidate.encoding.on_plane
        count = min(20, 1 + cells // max(1, (shape[0] - 4) * (shape[1] - 4)))
        count = max(count, 1 + bool(candidate.puts))  # two names may share a board at first
        within = shape[0] - 2 * margin, shape[1] - 2 * margin
        before = np.stack([np.pad(soup(within, 0.4, seed), margin) for seed in range(count)])
        if candidate.puts and not self.trace.lively & {candidate.call.name}:
            with suppress(CallError):  # once in vain: it may wait for a key, or be half done
                candidate(before[0], edge)
        try:
            candidate, first = candidate.reading(before[0], edge, rule)
            results = [first, *(candidate(board, edge) for board in before[1:])]
        except ProgramError:
            if margin or min(shape) < 8:
                raise
            return self._probe(candidate, shape, 2)  # it may fail only where cells reach the edge
        after = np.array([padded(each, shape) for each in results])
        like = likeness.of(Steps(before, after), rule)
        if like.kind is Kind.NEAR and cells < _MANY_CELLS and before.size < 2 * _MANY_CELLS:
            return self._probe(candidate, shape, margin, _MANY_CELLS)  # it may yet prove local
        is_far = like.kind is Kind.NEAR and like.score < 0.9
        is_far &= bool(candidate.puts) or not self._options.call
        is_inverted = candidate.encoding.alive == 0 and like.kind < Kind.EXACT
        if like.kind is Kind.NOTHING or is_far or is_inverted:
            raise CallError(_("what it makes of a board is nothing like the next generation"))
        faults = [step(before, edge=each, rule=rule) ^ after for each in Edge]
        inner, whole = int(rings.inside(faults[0]).sum()), min(int(f.sum()) for f in faults)
        return _Fit((like.kind, -inner, -whole), like, candidate, (before, np.array(results)))

    # What more there is to know of one that does

    def _step(self, fit: _Fit) -> Step:
        candidate = fit.candidate
        if candidate.call.arguments is not None and not self._options.call:
            is_returned = candidate.reads[0].startswith("result")
            call = candidate.call._replace(gives="next" if is_returned else "in place")
            candidate = self._with_oblongs(replace(candidate, call=call))
        candidate, later = self._with_generations(self._with_edge(candidate), fit.sample[0][0])
        call, encoding = candidate.call, candidate.encoding
        paths = [] if candidate.flags else candidate.targets  # while paused, it has not run
        return Step(
            call,
            replace(candidate, seconds=float("inf")),
            fit.sample,
            shape=encoding.shape,
            can_resize=call.has(*calls.BOARDS) and not encoding.is_flat,
            on_plane=encoding.on_plane,
            has_ring=True if call.has("ringed") else None,
            own=candidate.film(self.trace.values(call.name, path) for path in paths),
            later=later,
            entered=candidate.entered - {call.name},
            doubts=self._doubts(candidate),
        )

    def _doubts(self, candidate: Candidate) -> tuple[str | None, ...]:
        """Return the mistakes that could come from a guess of ours."""
        call, encoding, user = candidate.call, candidate.encoding, self.trace.user
        is_stated = bool(self._options.call)
        sides = {str(side - ring) for side in encoding.shape or () for ring in (0, 2)}
        was_told = set(user.guessed.values()) - sides or (self.trace.arguments and not is_stated)
        if user.has_set_the_rule or (was_told and call.arguments not in (("board",), ("cells",))):
            return FROM_A_SETTING
        is_made_up = not (candidate.is_seen or is_stated)
        texts = _texts(self.functions[call.name]) if is_made_up else []
        if is_made_up and (call.has(*texts) or self._heeds_a_one(candidate)):
            return FROM_A_SETTING
        # The shape of a board may have been ours to choose among some numbers.
        is_open = encoding.has_places or encoding.is_flat
        if is_made_up and not candidate.puts:
            is_open |= len(shapes_from(self.functions[call.name].constants)) > 1
        return FROM_A_SIZE * bool(encoding.shape and is_open and not self._options.shape)

    def _heeds_a_one(self, candidate: Candidate) -> bool:
        """Return whether it matters that a 1 was made up for some argument."""
        board = soup(candidate.encoding.shape or _ANY_SHAPES[0], 0.4, 0)
        others = (replace(candidate, call=candidate.call.renamed({"1": n})) for n in "102")
        try:
            return (
                candidate.call.has("1") and len({c(board, Edge.DEAD).tobytes() for c in others}) > 1
            )
        except CallError:
            return True

    def _with_oblongs(self, candidate: Candidate) -> Candidate:
        """Tell the rows from the columns, where a square board has left that open."""
        places = [at for at, text in enumerate(candidate.call.arguments or ()) if text == "size"]
        others = [
            replace(candidate, call=candidate.call.with_arguments(dict(zip(places, words))))  # noqa: B905
            for words in (("rows", "cols"), ("cols", "rows"))
            if len(places) == 2
        ]
        for other in others if candidate.call.has(*calls.BOARDS) else ():
            with suppress(CallError):
                if self._probe(other, (9, 14)).rank[:2] == (Kind.EXACT, 0):
                    return other
        return others[0] if others else candidate

    def _with_generations(
        self, candidate: Candidate, board: Cells
    ) -> tuple[Candidate, list[Cells]]:
        """Find an argument that counts generations, and return the first few of a board too."""
        board = np.pad(rings.inside(board), 1)
        for at, text in enumerate(candidate.call.arguments or ()):
            if text == "generations" or (text == "1" and not self._options.call):
                counts = (candidate.call.with_arguments({at: n}) for n in "0123")
                with suppress(CallError):
                    film = [replace(candidate, call=call)(board, Edge.DEAD) for call in counts]
                    shapes, boards = {b.shape for b in film}, {b.tobytes() for b in film[1:]}
                    if np.array_equal(film[0], board) and len(shapes) == 1 < len(boards):
                        call = candidate.call.with_arguments({at: "generations"})
                        return replace(candidate, call=call), film
        return candidate, []

    def _with_edge(self, candidate: Candidate) -> Candidate:
        """Find an argument that chooses among the three edges, and what it takes for each."""
        texts = enumerate(candidate.call.arguments or ())
        for (at, text), values in product(texts, EDGE_VALUES):
            if text.endswith("edge") or (text in map(repr, values) and not self._options.call):
                call = candidate.call.with_arguments({at: text if "edge" in text else "edge"})
                other = replace(candidate, call=call, edge_values=values)
                with suppress(CallError):
                    edges = [self._edge_of(other, edge) for edge in Edge]
                    # With 1 for dead and all else for periodic, it has only two.
                    is_two = edges == [Edge.DEAD, Edge.PERIODIC, Edge.PERIODIC]
                    count = sum(got is due for got, due in zip(edges, Edge, strict=True))
                    if "edge" in text or (count >= 2 and not is_two):
                        return other
        return candidate

    def _edge_of(self, candidate: Candidate, asked: Edge) -> Edge | None:
        """Return the edge that a call has when it is asked for one, and makes its own ring."""
        has_ring, own = candidate.call.has("ringed"), candidate.encoding.shape
        shape = own if own and not candidate.call.has(*calls.SIZES) else (9, 9)
        board = soup(shape, 0.4, 1)
        board = ringed(rings.inside(board), asked) if has_ring else board
        after = candidate(board, asked)
        if has_ring and after.shape == shape:
            board, after = rings.inside(after), rings.inside(candidate(after, asked))
        dues = {edge: step(board, edge=edge, rule=self._options.rule) for edge in Edge}
        return next((edge for edge, due in dues.items() if np.array_equal(due, after)), None)


def _word(value: Value, is_board: bool, encoding: Encoding) -> str:
    if is_board:
        return "cells" if encoding.has_places else "board"
    is_plain = value.kind == "literal" and repr(value.data) not in ("inf", "-inf", "nan")
    return repr(value.data) if is_plain else OWN


def _with_sizes(call: Call, shape: Shape | None) -> Call:
    """Return a call with words for the numbers that are its board's size, ring or no ring."""
    for ring in (0, 2) if shape and call.has(*calls.BOARDS) else ():
        assert shape
        rows, cols = (str(side - ring) for side in shape)
        words = {rows: "size"} if rows == cols else {rows: "rows", cols: "cols"}
        if call.has(*words):
            return call.renamed(words | ({"board": "ringed"} if ring else {}))
    return call


def _texts(function: Function) -> list[str]:
    """Return the first few of a function's own texts, as literals. One may choose what it does."""
    return [each for each in function.constants if str(each).startswith("'")][:4]


def _states_in(values: Sequence[Value]) -> set[object]:
    grids = (each.data for each in values if np.ndim(each.data) and each.kind not in PLACES)
    return {state for grid in grids for state in np.unique(grid).tolist()}


def _are_alike(encoding: Encoding, others: list[Encoding]) -> bool:
    return any(
        (each.has_places, each.shape, type(each.dead) is str)
        == (encoding.has_places, encoding.shape, type(encoding.dead) is str)
        for each in others
    )
