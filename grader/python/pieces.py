"""Valid code, cut into top-level statements, each with the names that it reads and writes."""

import ast
import re
import warnings
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.core.syntax import DEFINITIONS, IMPORTS, is_main_guard
from grader.python.scopes import Scope, hints_of, walk
from grader.sandbox.guest import FILENAME

_ = Catalogue("python")

MAX_STATEMENTS = 1_000
TOO_DEEP = "too many nested levels"
# A table as stubs print it. Parsing it would take as long as parsing all the rest.
_TABLE = re.compile(r"\n(\w+) = \[\n(?: {4}[\[{].*[\]}],\n)++\](?=\n)")
_DISPLAYS = (ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.Set)


class Piece(Struct, frozen=True):
    """A top-level statement while it is being analysed. The sandbox gets a Statement made of it."""

    node: ast.stmt
    source: str  # It is not indented, so it compiles alone.
    line: int
    guarded: bool  # It is under `if __name__ == "__main__":`.
    binds: frozenset[str]
    reads: frozenset[str]  # global names, inside its functions too
    changes: frozenset[str]  # globals that its functions assign, or whose items it assigns
    attributes: frozenset[str]
    hints: tuple[ast.expr, ...] = ()

    @property
    def is_action(self) -> bool:
        """Whether it is neither a definition nor an import: an assignment, a call, a loop."""
        return not isinstance(self.node, (*DEFINITIONS, *IMPORTS))


def variables_of(pieces: Iterable[Piece]) -> set[str]:
    """The names that these pieces bind other than by a definition or an import."""
    return {name for piece in pieces if piece.is_action for name in piece.binds}


def parse(code: str) -> ast.Module:
    """Raises SyntaxError and nothing else, and warns of nothing."""
    # Unlike `catch_warnings`, a filter on our own file name leaves other threads alone.
    warnings.filterwarnings("ignore", module=FILENAME)
    try:
        return ast.parse(code, FILENAME)
    except (RecursionError, MemoryError):
        raise SyntaxError(TOO_DEEP) from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def cut(code: str, offset: int, given: Container[str] = (), guarded: bool = False) -> list[Piece]:
    """The statements of `code`, which follows `offset` lines. Copies of given data are left out.
    Raises SyntaxError, also for what only the compiler sees."""
    tree = parse(_TABLE.sub(lambda t: "\n" * t[0].count("\n") if t[1] in given else t[0], code))
    tree.body = [node for node in tree.body if not _is_copy(node, given)]
    lines = code.split("\n")
    pieces: list[Piece] = []
    for node, under_main in _flatten(tree.body, guarded):
        refuse_many(len(pieces))
        if not (under_main and _is_copy(node, given)):
            pieces += _split_imports(_piece(node, lines, offset, under_main))
    # Python compiles deeper code from text than from a tree. Such code is left for the sandbox.
    with suppress(RecursionError, MemoryError, ValueError):
        compile(tree, FILENAME, "exec", dont_inherit=True)
    return pieces


def refuse_many(statements: int) -> None:
    """Each statement may cost a round trip to the sandbox, at every load."""
    if statements > MAX_STATEMENTS:
        raise InputError(
            _("The code has more than {limit} top-level statements.", limit=MAX_STATEMENTS)
        )


def targets(node: ast.stmt) -> list[ast.expr]:
    """The left-hand sides of a plain assignment."""
    if isinstance(node, ast.Assign):
        return node.targets
    return [node.target] if isinstance(node, ast.AnnAssign) and node.value else []


def assigned(node: ast.stmt) -> ast.expr | None:
    """The value of `name = value`."""
    if isinstance(node, ast.Assign) and len(node.targets) == 1:
        return node.value if isinstance(node.targets[0], ast.Name) else None
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        return node.value if all(isinstance(t, ast.Name) for t in targets(node)) else None
    return None


def segment(lines: list[str], node: ast.stmt | ast.expr) -> str:
    """A node's text. Its columns count bytes."""
    rows = lines[node.lineno - 1 : node.end_lineno]
    rows[-1] = rows[-1].encode()[: node.end_col_offset].decode()
    rows[0] = rows[0].encode()[node.col_offset :].decode()
    return "\n".join(rows)


def _is_copy(node: ast.stmt, given: Container[str]) -> bool:
    return isinstance(assigned(node), _DISPLAYS) and all(
        isinstance(target, ast.Name) and target.id in given for target in targets(node)
    )


def _flatten(body: list[ast.stmt], guarded: bool) -> Iterator[tuple[ast.stmt, bool]]:
    for node in body:
        if isinstance(node, ast.If) and is_main_guard(node):
            yield from ((inner, True) for inner in node.body)
            yield from ((inner, guarded) for inner in node.orelse)
        else:
            yield node, guarded


def _piece(node: ast.stmt, lines: list[str], offset: int, guarded: bool) -> Piece:
    nodes = walk(node)
    first, source = _source(node, lines)
    reads, changes, attributes = set(), set(), set()
    hints: list[ast.expr] = []
    for inner, scope in nodes:
        kind = type(inner)
        if kind is ast.Name:
            if type(inner.ctx) is ast.Load and _may_be_global(inner.id, scope):
                reads.add(inner.id)
        elif kind is ast.Attribute or kind is ast.Subscript:
            if kind is ast.Attribute:
                attributes.add(inner.attr)
            if type(inner.ctx) is not ast.Load:
                changes.update(_root(inner, scope))
        elif kind is ast.AugAssign:
            reads.update(_root(inner.target, scope))
        elif kind is ast.Global:
            changes.update(inner.names)
        elif kind is ast.AnnAssign or kind in DEFINITIONS:
            hints += hints_of(inner)
        else:
            _make_cheap_to_compile(inner)
    names = (frozenset(found) for found in (nodes[0][1].bound, reads, changes, attributes))
    binds, read, changed, attribute = names
    return Piece(node, source, offset + first, guarded, binds, read, changed, attribute, (*hints,))


def _may_be_global(name: str, scope: Scope) -> bool:
    owner = scope.owner(name)
    return owner is None or owner.kind == "class"  # A class may say `size = size`.


def _root(node: ast.expr, scope: Scope) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) and _may_be_global(node.id, scope) else []


def _make_cheap_to_compile(node: Any) -> None:
    """The tree is compiled outside the sandbox, only to find errors, so that must not take long.
    Every operator becomes `@`, or the compiler would compute constants such as `9**9**9`. And
    `finally` blocks are emptied, because it copies each one twice at each level of nesting."""
    if type(node) is ast.BinOp:
        if not isinstance(getattr(node.right, "value", None), complex):  # `case 1+2j:`
            node.op = ast.MatMult()
    elif type(node) in (ast.Try, ast.TryStar) and node.finalbody:
        last = node.orelse if node.handlers else node.body
        last += node.finalbody
        node.finalbody = [ast.copy_location(ast.Pass(), node)]


def _source(node: ast.stmt, lines: list[str]) -> tuple[int, str]:
    """A statement's first line, and its text moved to the margin."""
    first, text = node.lineno, segment(lines, node)
    if not hasattr(node, "body") and not isinstance(node, ast.Match):
        return first, text
    margin = lines[first - 1][: node.col_offset].rpartition("\f")[2]
    if isinstance(node, DEFINITIONS) and node.decorator_list:
        first = node.decorator_list[0].lineno
        while first > 1 and not lines[first - 1].lstrip().startswith("@"):
            first -= 1
        text = "\n".join([*lines[first - 1 : node.lineno - 1], margin + text]).lstrip()
    if not margin:
        return first, text
    quoted = {
        line
        for inner in ast.walk(node)
        if isinstance(inner, ast.Constant | ast.JoinedStr)
        for line in range(inner.lineno + 1, (inner.end_lineno or 0) + 1)
    }
    rows = enumerate(text.split("\n"), first)
    return first, "\n".join(row if n in quoted else row.removeprefix(margin) for n, row in rows)


def _split_imports(piece: Piece) -> list[Piece]:
    """One import at a time, so that an absent module does not take the others with it."""
    node = piece.node
    if isinstance(node, IMPORTS) and len(node.names) > 1:
        return _each_import(node, piece)
    if not isinstance(node, ast.Try):
        return [piece]
    later = [inner for inner in node.body if isinstance(inner, IMPORTS)]
    tried = [one for inner in later for one in _each_import(inner, piece)]
    if later and later[0] is node.body[0]:
        del tried[0]
    quiet = [replace(p, source=f"try: {p.source}\nexcept Exception: pass") for p in tried]
    return [*quiet, piece]


def _each_import(node: ast.Import | ast.ImportFrom, piece: Piece) -> list[Piece]:
    refuse_many(len(node.names))
    pieces = []
    for alias in node.names:
        one: ast.stmt = ast.Import([alias])
        if isinstance(node, ast.ImportFrom):
            one = ast.ImportFrom(node.module, [alias], node.level)
        binds, none = frozenset(walk(one)[0][1].bound), frozenset[str]()
        pieces.append(
            Piece(one, ast.unparse(one), piece.line, piece.guarded, binds, none, none, none)
        )
    return pieces
