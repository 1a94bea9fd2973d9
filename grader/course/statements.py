"""An author's Python, cut into top-level statements, each with the global names that it uses."""

import ast
import symtable
from collections.abc import Iterator

from msgspec import Struct

from grader.core.syntax import IMPORTS, is_docstring, is_future, is_main_guard, quote_hints


class TopLevel(Struct, frozen=True):
    node: ast.stmt
    source: str  # It includes the comment lines just above the statement.
    lines: range  # The lines of its code in the file, counted from 1.
    binds: frozenset[str]
    reads: frozenset[str]
    rebinds: frozenset[str]  # what its functions declare `global`


def top_level(source: str) -> list[TopLevel]:
    """The `__main__` block, the docstring and `__future__` imports are left out. An import of
    several names becomes one import for each."""
    tree, rows = ast.parse(source), source.split("\n")
    lazy_hints = any(map(is_future, tree.body))
    starts = [_first_line(node) for node in tree.body]
    ends = [node.end_lineno or 0 for node in tree.body]
    found = []
    for node, first, last, floor, following in zip(
        tree.body, starts, ends, [0, *ends], [*starts[1:], 0], strict=False
    ):
        if is_future(node) or is_main_guard(node) or is_docstring(node):
            continue
        above = first - 1
        while above > floor and rows[above - 1].startswith("#"):
            above -= 1
        shares_a_line = first == floor or last == following
        text = ast.unparse(node) if shares_a_line else "\n".join(rows[above:last])
        # Away from its file, it loses `from __future__ import annotations`. Quotes do the same.
        if lazy_hints and quote_hints(node):
            text = ast.unparse(node)
        for part, written in _apart(node, text):
            found.append(TopLevel(part, written, range(first, last + 1), *global_names(written)))
    return found


def global_names(source: str) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """The globals that this code binds, those that it reads, and those declared `global`."""
    module = symtable.symtable(source, "<author>", "exec")
    binds = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    reads = {s.get_name() for s in module.get_symbols() if s.is_referenced()}
    rebinds: set[str] = set()
    tables = module.get_children()
    for table in tables:
        tables += table.get_children()
        reads.update(s.get_name() for s in table.get_symbols() if s.is_global())
        rebinds.update(s.get_name() for s in table.get_symbols() if s.is_declared_global())
    return frozenset(binds), frozenset(reads), frozenset(rebinds)


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _apart(node: ast.stmt, text: str) -> Iterator[tuple[ast.stmt, str]]:
    if not isinstance(node, IMPORTS) or len(node.names) == 1:
        yield node, text
        return
    for alias in node.names:
        one = type(node)(**{**dict(ast.iter_fields(node)), "names": [alias]})
        yield one, ast.unparse(one)
