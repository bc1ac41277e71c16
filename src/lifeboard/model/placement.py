"""Which board or plane a start runs on, given what the user asks for."""

from dataclasses import replace
from typing import Any

from ..cells.algebra import compact, within
from ..cells.bounds import Bounds
from ..cells.cellset import CellSet
from ..cells.grids import Joined, Strip, Topology
from ..cells.snapshot import Snapshot
from ..cells.topology import PLANE, Edge, EdgeLike, Rectangle, as_edge
from ..formats import grid as grids
from ..rules.rule import Rule, background
from ..starts import Placement, Start
from ..support.arguments import board_shape
from ..support.errors import Advice, LifeError, Remedy, warn
from ..support.text import brief, quoted


def as_grid(grid: Any) -> Topology:
    """Return the topology that Golly's suffix names, with or without its colon."""
    if not isinstance(grid, str):
        raise LifeError(f"a grid is text such as 'K30*,20', not {quoted(grid)}")
    return grids.parse(grid.strip().removeprefix(":"))


def board_for(
    start: Start, size: Any, edge: EdgeLike | None, grid: str | None
) -> tuple[Rectangle | Joined, Placement]:
    """Return the board, and where the start goes on it."""
    own = start.snapshot.topology
    if grid is not None:
        board = _named_board(grid, size, edge)
        if own.shape not in (None, board.shape) and own.grid:  # its own grid is left behind
            start = _off_its_grid(start)
        return board, start._replace(placing=None).on_board(board.shape)
    if (
        isinstance(own, Joined)
        and edge is None
        and (size is None or board_shape(size) == own.shape)
    ):
        return own, start.on_board(None)
    if isinstance(own, Strip) or (isinstance(own, Joined) and size is not None):
        if size is None or edge is None:
            cause = f"this start is on the {own.label} (:{own.grid})"
            words = (
                "; to run it on a board with an edge, give both --size and --edge (size= and edge=)"
            )
            raise LifeError(Advice(cause, Remedy.OTHER_GRID, words))
        start = _off_its_grid(start)
    edge = (own.edge or Edge.DEAD) if edge is None else as_edge(edge)
    placement = start.on_board(size)
    return Rectangle(placement.shape, edge), placement


def _off_its_grid(start: Start) -> Start:
    return Start(replace(start.snapshot, topology=PLANE))


def _named_board(grid: str, size: Any, edge: EdgeLike | None) -> Rectangle | Joined:
    board = as_grid(grid)
    if not isinstance(board, Rectangle | Joined):
        raise LifeError(f"the grid {quoted(grid)} has an endless side; use a Plane for it")
    if size is not None and board_shape(size) != board.shape:
        raise LifeError(f"the grid {quoted(grid)} has a size of its own; leave out the size")
    if edge is not None and as_edge(edge) is not board.edge:
        raise LifeError(
            f"the grid {quoted(grid)} says how its sides are joined; leave out the edge"
        )
    return board


def plane_for(start: Snapshot, grid: str | None) -> tuple[Topology, CellSet]:
    """Return the plane, a tube or a strip, and the start's cells on it."""
    own, cells = start.topology, start.cells
    if grid is None and isinstance(own, Joined):
        cause = f"this start is on the {own.label} (:{own.grid}), which is a board"
        words = "; use Board(), or to run its cells on the plane anyway, grid='P0,0'"
        raise LifeError(Advice(cause, Remedy.ANY_BOARD, words))
    topology = as_grid(grid) if grid is not None else own if isinstance(own, Strip) else PLANE
    if topology.shape:
        raise LifeError(f"the grid {quoted(grid)} has no endless side; use a Board for it")
    if isinstance(topology, Strip) and (box := cells.bounds) and topology.clip(box) != box:
        if topology == own:
            warn("some cells lie outside the file's grid, and were left out, as Golly does")
            return topology, within(compact(cells), topology.across(box))
        cells = compact(cells).shifted(*_into(topology, box))
    return topology, cells


def _into(strip: Strip, box: Bounds) -> tuple[int, int]:
    """Return how far a box has to move to be in the middle of a strip."""
    first, length = box[strip.axis], box[2 + strip.axis]
    if length > strip.width:
        raise LifeError(
            f"the start does not fit on the {strip.label} :{strip.grid}: it is {length} cells "
            "across; choose a wider one"
        )
    move = -(length // 2) - first
    return (0, move) if strip.axis else (move, 0)


def note_lost_background(start: Snapshot, rule: Rule, topology: Topology) -> None:
    """Warn if a B0 run moves between a board and the plane while the background is alive."""
    crosses = not start.topology.shape if topology.shape else start.topology.is_board
    is_under_way = crosses and start.generation and start.rule == rule
    if is_under_way and rule.states == 2 and background(rule, start.generation):
        warn(
            f"the rule {rule} has B0, and in generation {brief(start.generation)} the plane's "
            "cells are dead ones on a live background, while a board's are alive; they were copied "
            "as they are, so for the same run, invert the board: board[:, :] = 1 - board.to_array()"
        )
