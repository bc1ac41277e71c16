"""NumPy's .npy files."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from .. import bits
from ..bits import Bounds
from ..cellset import CellSet, window


def write_cells(frames: Iterable[CellSet], box: Bounds, file: BinaryIO, *leading: int) -> None:
    """Write the cells in `box` of each frame, as uint8 of (*leading, rows, cols)."""
    header = {"descr": "|u1", "fortran_order": False, "shape": (*leading, box.height, box.width)}
    np.lib.format.write_array_header_1_0(file, header)
    for cells in frames:
        for rows in bits.slabs(box.height, bits.words_for(box.width)):
            slab = box._replace(top=box.top + rows.start, height=rows.stop - rows.start)
            file.write(window(cells, slab).data)
