"""Putting stops into a program as it is compiled. Every line keeps its number."""

import ast
from pathlib import Path

from ..runner import BOTTOM

STOP = "__lifeboard_stop__"  # a builtin, which takes the stop's name


def with_stops(source: str | bytes, path: str, names: dict[str, object]) -> ast.Module:
    """Return the tree of a file, and add to `names` those of its stops, each with its place."""
    tree = ast.parse(source, path)

    def named(name: str, node: ast.stmt) -> str:
        place = path, node.lineno
        return name if names.setdefault(name, place) == place else f"{name}_{node.lineno}"

    def stop(name: str, node: ast.stmt) -> ast.stmt:
        call = ast.Call(ast.Name(STOP, ast.Load()), [ast.Constant(name)], [])
        return ast.copy_location(ast.Expr(call), node)

    def visit(parent: ast.AST, prefix: str, depth: int) -> None:
        for node in reversed(list(ast.iter_child_nodes(parent))):  # the last of one name counts
            if isinstance(node, ast.FunctionDef):
                visit(node, "", 0)
                has_docstring = ast.get_docstring(node) is not None
                node.body.insert(has_docstring, stop(named(prefix + node.name, node), node))
            elif isinstance(node, ast.While | ast.For):
                visit(node, prefix, depth + 1)
                if depth < 2 or isinstance(node, ast.While):  # any deeper goes through cells
                    name = f"line {node.lineno} of {Path(path).name}"
                    node.body = [stop(name, node), *node.body, stop(name + BOTTOM, node)]
            elif not isinstance(node, ast.expr):
                visit(node, f"{node.name}." if isinstance(node, ast.ClassDef) else prefix, depth)

    visit(tree, "", 0)
    return ast.fix_missing_locations(tree)
