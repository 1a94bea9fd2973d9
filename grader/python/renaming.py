"""Renames global variables in source code. Layout and comments stay, and so do line numbers."""

import ast
import re
from collections.abc import Iterator, Mapping

from grader.core.syntax import DEFINITIONS
from grader.python.pieces import Piece, cut, parse
from grader.python.scopes import walk


def rename(source: str, names: Mapping[str, str]) -> str:
    """`names` gives the new name for each old one. A local variable keeps its name."""
    rows = [row.encode() for row in source.split("\n")]  # A node's columns count bytes.
    for row, column, old, new in sorted(_places(parse(source), rows, names), reverse=True):
        if rows[row].startswith(old.encode(), column):
            rows[row] = rows[row][:column] + new.encode() + rows[row][column + len(old.encode()) :]
    return b"\n".join(rows).decode()


def rename_in(piece: Piece, names: Mapping[str, str]) -> list[Piece]:
    if names.keys().isdisjoint(piece.binds | piece.reads | piece.changes):
        return [piece]
    source = rename(piece.source, names)
    try:
        return cut(source, piece.line - 1, guarded=piece.guarded)
    except SyntaxError:
        return [piece]


def _places(
    tree: ast.Module, rows: list[bytes], names: Mapping[str, str]
) -> Iterator[tuple[int, int, str, str]]:
    """The row and the column of each name to change, with its old text and its new one."""
    for node, scope in walk(tree):
        if isinstance(node, ast.Name) and node.id in names and not scope.owner(node.id):
            yield node.lineno - 1, node.col_offset, node.id, names[node.id]
        elif isinstance(node, ast.alias) and not scope.parent:
            if (old := node.asname or node.name) in names:
                new = names[old] if node.asname else f"{old} as {names[old]}"
                yield node.lineno - 1, (node.end_col_offset or 0) - len(old.encode()), old, new
        elif isinstance(node, ast.Global) or (isinstance(node, DEFINITIONS) and not scope.parent):
            for old in names.keys() & (node.names if isinstance(node, ast.Global) else [node.name]):
                if found := re.search(b"[ ,](%s)(?!\\w)" % old.encode(), rows[node.lineno - 1]):
                    yield node.lineno - 1, found.start(1), old, names[old]
