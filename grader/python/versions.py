"""Which definition of a name counts, when a file has several.

One that compiles wins over one with a syntax error, and both win over the stub's empty one. Among
those that compile, the last wins, as in Python.
"""

import ast
from collections.abc import Collection, Sequence

from msgspec import Struct

from grader.core.results import Feedback
from grader.core.syntax import DEFINITIONS, FUNCTIONS
from grader.python.needs import is_literal
from grader.python.pieces import Piece, assigned
from grader.python.records import BrokenBlock


class Parsed(Struct):
    """A file's statements, and its blocks that do not compile."""

    pieces: list[Piece]
    faults: list[BrokenBlock]


def is_stub(piece: Piece) -> bool:
    node = piece.node
    if isinstance(node, ast.ClassDef):
        methods = [inner for inner in node.body if isinstance(inner, FUNCTIONS)]
        fields = [inner for inner in node.body if not isinstance(inner, FUNCTIONS)]
        if not methods:  # A dataclass or an exception may need nothing more.
            return not node.bases and all(map(is_filler, fields))
        return all(is_filler(line) for method in methods for line in method.body)
    if isinstance(node, FUNCTIONS):
        return all(map(is_filler, node.body))
    value = assigned(node)
    return isinstance(value, ast.Constant) and value.value is ...


def is_filler(node: ast.stmt) -> bool:
    """`pass`, `...`, a docstring and the like, which stand in for code that is not written."""
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Return(ast.Constant(value)):
            return value is ...
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def really_defined(pieces: Sequence[Piece], functions: Collection[str]) -> set[str]:
    """Names with a definition that is neither the stub's, nor a trial such as `f = f(1)`."""
    names: set[str] = set()
    for piece in pieces:
        value = assigned(piece.node)
        if is_stub(piece) or (isinstance(piece.node, ast.AnnAssign) and not value):
            continue
        if isinstance(piece.node, DEFINITIONS) or isinstance(value, ast.Lambda):
            names |= piece.binds
        elif value and not piece.binds.isdisjoint(functions) and is_literal(value):
            names |= piece.binds.difference(functions)
        elif value:
            names |= piece.binds - piece.reads
        else:
            names |= piece.binds
    return names


def drop_overruled_stubs(
    parsed: Parsed, graded: Collection[str], functions: Collection[str]
) -> tuple[dict[str, Feedback], set[str]]:
    """Gives the names that have a syntax error, and those that are as the stub had them."""
    real = really_defined(parsed.pieces, functions)
    broken = {f.name: f.feedback for f in parsed.faults if f.name and f.name not in real}
    overruled = (real | broken.keys()).intersection(graded)
    stubs = [
        piece for piece in parsed.pieces if not piece.binds.isdisjoint(graded) and is_stub(piece)
    ]
    dropped = {id(piece) for piece in stubs if piece.binds <= overruled}
    parsed.pieces = [piece for piece in parsed.pieces if id(piece) not in dropped]
    return broken, {name for piece in stubs for name in piece.binds} - overruled
