"""Records as plain values, for pickles that outlive any change to our classes."""

from typing import Any

import numpy as np

from ..bits import words_for
from ..cellset import Bitmap, CellSet
from ..edge import Edge
from ..errors import LifeError
from ..quadtree import Quadtree
from ..rule import Rule
from .record import Record

VERSION = 1


def to_state(record: Record) -> dict[str, Any]:
    """Return a record as built-in types."""
    cells: dict[str, Any]
    if isinstance(record.cells, Bitmap):
        cells = {"words": record.cells.packed.tobytes(), "cols": record.cells.cols}
    else:
        tree = record.cells.tree()
        levels = [nodes.tobytes() for nodes in tree.levels]
        cells = {"leaves": tree.leaves.tobytes(), "levels": levels, "corner": (tree.top, tree.left)}
    return cells | {
        "version": VERSION,
        "rule": str(record.rule),
        "name": record.name,
        "comments": record.comments,
        "generation": record.generation,
        "shape": record.shape,
        "edge": record.edge and record.edge.value,
    }


def from_state(state: dict[str, Any]) -> Record:
    """Return the record that `to_state` was given."""
    if state["version"] > VERSION:
        raise LifeError("this pickle is from a later lifeboard; upgrade with pip install -U")
    cells: CellSet
    if "words" in state:
        words = np.frombuffer(state["words"], np.uint64)
        cells = Bitmap(words.reshape(-1, words_for(state["cols"])), state["cols"])
    else:
        levels = tuple(np.frombuffer(nodes, np.int64).reshape(-1, 4) for nodes in state["levels"])
        cells = Quadtree(np.frombuffer(state["leaves"], np.uint64), levels, *state["corner"])
    return Record(
        cells,
        Rule(state["rule"]),
        state["name"],
        state["comments"],
        state["generation"],
        state["shape"],
        state["edge"] and Edge(state["edge"]),
    )
