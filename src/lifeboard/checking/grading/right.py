"""Right versions of the nine functions, as code. None calls another, which may be the student's."""

from collections.abc import Sequence

from .exercise import STARTS, pattern_of

_RING_IN_MATLAB = """
if rule == 3
    result = field([end, 1:end, 1], [end, 1:end, 1]);
else
    result = zeros(size(field) + 2) + (rule == 2);
    result(2:end-1, 2:end-1) = field;
end"""
_IN_MATLAB = {
    "add_boundaries": _RING_IN_MATLAB,
    "count_living_cells": "result = sum(sum(field(i-1:i+1, j-1:j+1))) - field(i, j);",
    "update_cell": "result = double(count == 3 | (count == 2 & cell == 1));",
    "next_iteration": """
count = conv2(double(field), [1 1 1; 1 0 1; 1 1 1], 'valid');
field = double(count == 3 | (count == 2 & field(2:end-1, 2:end-1) == 1));"""
    + _RING_IN_MATLAB,
    "start": """
N = max(N, {least});
pattern = [{rows}];
result = zeros(N);
result(round(N/2) - {up} + (0:size(pattern, 1) - 1), ...
       round(N/2) - {back} + (0:size(pattern, 2) - 1)) = pattern;""",
}

_RING_IN_PYTHON = """
    return np.pad(field, 1, "wrap") if rule == 3 else np.pad(field, 1, constant_values=rule == 2)"""
_IN_PYTHON = {
    "add_boundaries": _RING_IN_PYTHON,
    "count_living_cells": """
    return sum(int(field[i + r][j + c]) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c)""",
    "update_cell": """
    return 1 * ((count == 3) | ((count == 2) & (cell == 1)))""",
    "next_iteration": """
    nine = np.lib.stride_tricks.sliding_window_view(np.array(field, int), (3, 3))
    count = nine.sum(axis=(2, 3))
    field = 1 * ((count == 3) | ((count == 4) & (nine[..., 1, 1] == 1)))"""
    + _RING_IN_PYTHON,
    "start": """
    N = max(N, {least})
    field, middle = np.zeros((N, N), int), (N - 1) // 2
    field[tuple((np.argwhere({cells}) + (middle - {up}, middle - {back})).T)] = 1
    return field""",
}


def in_matlab(name: str, parameters: Sequence[str]) -> str:
    """Return a function's file."""
    header = f"function [result, N] = {name}({', '.join(parameters)})"
    return f"{header}\n{_body(_IN_MATLAB, name)}\nend\n"


def in_python(name: str, parameters: Sequence[str]) -> str:
    """Return a function's definition, under the name `right`. It may use `np`."""
    return f"def right({', '.join(parameters)}):{_body(_IN_PYTHON, name)}"


def _body(bodies: dict[str, str], name: str) -> str:
    if name not in STARTS:
        return bodies[name]
    cells, placing = pattern_of(name)
    rows = "; ".join(" ".join(map(str, row)) for row in cells)
    return bodies["start"].format(rows=rows, cells=cells.tolist(), **placing._asdict())
