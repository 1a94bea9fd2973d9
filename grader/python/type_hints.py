"""Puts type hints in quotes, so that they are not evaluated. Python 3.14, which the WebAssembly
sandbox runs, does not evaluate them, and a wrong hint must give the same mark in both sandboxes."""

import ast

from grader.python.pieces import Piece, parse
from grader.python.scopes import hints_of

FUTURE = "from __future__ import annotations"
_CONTAINERS = {"list", "dict", "tuple", "set"}
_TYPES = _CONTAINERS | {"int", "float", "str", "bool", "object"}


def with_quoted_hints(piece: Piece, every: bool) -> str:
    """The statement's source, line for line. Hints that cannot fail are left, unless `every`."""
    if not piece.hints or (not every and all(map(_is_plain, piece.hints))):
        return piece.source
    try:
        tree = parse(piece.source)
    except SyntaxError:  # The code may be at the very limit of depth.
        return piece.source
    hints = [hint for node in ast.walk(tree) for hint in hints_of(node)]
    data = piece.source.encode()
    starts = [0]
    for row in data.split(b"\n"):
        starts.append(starts[-1] + len(row) + 1)
    parts, position = [], 0
    for hint in sorted(hints, key=lambda hint: (hint.lineno, hint.col_offset)):
        start = starts[hint.lineno - 1] + hint.col_offset
        end = starts[(hint.end_lineno or 1) - 1] + (hint.end_col_offset or 0)
        text = data[start:end].decode()
        quoted = "(" + repr(f"({text})" if "\n" in text else text) + "\n" * text.count("\n") + ")"
        parts += [data[position:start], quoted.encode()]
        position = end
    return b"".join([*parts, data[position:]]).decode()


def _is_plain(hint: ast.expr) -> bool:
    waiting = [hint]
    while waiting:
        match waiting.pop():
            case ast.Subscript(ast.Name(name), inner) if name in _CONTAINERS:
                waiting += inner.elts if isinstance(inner, ast.Tuple) else [inner]
            case ast.Name(name) if name in _TYPES:
                pass
            case ast.Constant():
                pass
            case _:
                return False
    return True
