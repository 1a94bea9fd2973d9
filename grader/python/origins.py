"""Where a name comes from: the student's own code, a built-in, or an import."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from grader.core.syntax import DEFINITIONS, IMPORTS
from grader.python.pieces import assigned, parse, targets
from grader.python.scopes import Scope, bound_name, walk
from grader.sandbox.statement import Statement

MAIN = ""  # the name of the student's main module here
_MAX_STEPS = 60  # A chain of aliases is followed this far.
_MAX_VALUES = 8  # At most this many possible values of one variable are followed.
_IMPORTERS = ("__import__", "import_module")


class Unit:
    """One top-level statement, with the values that it gives to variables."""

    def __init__(self, module: str, rank: int, node: ast.stmt, offset: int) -> None:
        self.module = module
        self.rank = rank
        self.node = node
        self.offset = offset  # the number of lines before it
        self.nodes = walk(node)
        # What its imports (as dotted names) and assignments give each variable. None: a global.
        self.values: dict[tuple[Scope | None, str], list[tuple[str | ast.expr, Scope]]] = {}
        self.stars: list[str] = []
        self.changes: set[str] = set()
        for inner, scope in self.nodes:
            for name, value in _bindings(inner):
                if name == "*" and isinstance(value, str):
                    self.stars.append(value.removesuffix(".*"))
                else:
                    values = self.values.setdefault((scope.owner(name), name), [])
                    values[:] = [*values[-_MAX_VALUES:], (value, scope)]
            if not scope.parent:
                self.changes.update(changed_by(inner))

    @cached_property
    def functions(self) -> set[str]:
        """The names of all that it defines, however deep."""
        kinds = (*DEFINITIONS, ast.Lambda)
        return {getattr(n, "name", "lambda") for n, _scope in self.nodes if isinstance(n, kinds)}

    @property
    def binds(self) -> set[str]:
        return self.nodes[0][1].bound


def _bindings(node: Any) -> Iterable[tuple[str, str | ast.expr]]:
    if isinstance(node, ast.Import):
        return [(bound_name(a), a.name if a.asname else bound_name(a)) for a in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(bound_name(a), f"{node.module}.{a.name}") for a in node.names]
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        return [(t.id, node.value) for t in targets(node) if isinstance(t, ast.Name)]
    return []


def changed_by(node: Any) -> list[str]:
    match node:
        case (
            ast.Subscript(ast.Name(name), ctx=ast.Store())
            | ast.Attribute(ast.Name(name), ctx=ast.Store())
            | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
        ):
            return [name]
    return []


class NameIndex:
    """The student's modules, indexed by global name."""

    def __init__(self, modules: Mapping[str, Iterable[Statement]]) -> None:
        self.modules = set(modules)
        self.units: list[Unit] = []
        self.stars: dict[str, list[str]] = defaultdict(list)
        self._binders: dict[tuple[str, str], list[Unit]] = defaultdict(list)
        self._changers: dict[tuple[str, str], list[Unit]] = defaultdict(list)
        self._sources: dict[tuple[str, str, int | None], list[Unit]] = {}
        for module, statements in modules.items():
            for statement in statements:
                for node in _nodes(statement.source):
                    self._add(Unit(module, len(self.units), node, statement.line - 1))

    def _add(self, unit: Unit) -> None:
        self.units.append(unit)
        self.stars[unit.module] += [s for s in unit.stars if s not in self.stars[unit.module]]
        for name in unit.binds:
            self._binders[unit.module, name].append(unit)
        for name in unit.changes:
            self._changers[unit.module, name].append(unit)

    def sources(self, module: str, name: str, before: int | None = None) -> list[Unit]:
        """The statements that make a global what it is: not earlier drafts of a function, nor
        trial code that reuses its name. `before` is the rank of top-level code that reads it."""
        if (key := (module, name, before)) not in self._sources:
            self._sources[key] = self._find_sources(*key)
        return self._sources[key]

    def _find_sources(self, module: str, name: str, before: int | None) -> list[Unit]:
        binders = [u for u in self._binders[module, name] if before is None or u.rank < before]
        last = next((unit for unit in reversed(binders) if _defines(unit.node)), None)
        if last is None:
            return binders + self._changers[module, name] if binders else []
        return [last, *(u for u in binders if u.rank > last.rank and _wraps(u, name))]

    def origins(self, node: ast.expr, scope: Scope, unit: Unit, called: bool = False) -> set[str]:
        """The dotted names that an expression may stand for, such as `builtins.sorted`."""
        found = set()
        waiting: list[tuple[str | ast.expr, Scope, Unit, str]] = [(node, scope, unit, "")]
        for _step in range(_MAX_STEPS):
            if not waiting:
                break
            value, scope, unit, suffix = waiting.pop()
            match value:
                case str():
                    found.add(value + suffix)
                case ast.Attribute(base, name) | ast.Call(
                    ast.Name("getattr"), [base, ast.Constant(str(name)), *_]
                ):
                    waiting.append((base, scope, unit, f".{name}{suffix}"))
                case ast.Call(ast.Name(f) | ast.Attribute(_, f), [ast.Constant(str(name)), *_]) if (
                    f in _IMPORTERS
                ):
                    found.add(name + suffix)
                case ast.Name("__builtins__"):
                    found.add("builtins" + suffix)
                case ast.Name(name):
                    meanings = self._meanings(name, scope, unit, called and value is node)
                    waiting += [(*meaning, suffix) for meaning in meanings]
        return found

    def _meanings(
        self, name: str, scope: Scope, unit: Unit, called: bool
    ) -> list[tuple[str | ast.expr, Scope, Unit]]:
        if owner := scope.owner(name):
            return [(*value, unit) for value in unit.values.get((owner, name), ())]
        sources = self.sources(unit.module, name, read_at(unit, scope))
        recent = sources[-_MAX_VALUES:]
        found = [(*value, u) for u in recent for value in u.values.get((None, name), ())]
        if (
            not scope.parent
            and name in unit.binds
            and not isinstance(unit.node, (ast.Assign, *DEFINITIONS))
        ):
            return found + [(*value, unit) for value in unit.values.get((None, name), ())]
        # `sum = 0` in trial code does not make `sum(...)` the student's own.
        if not sources or (called and not any(_may_define(u, name) for u in recent)):
            found.append((f"builtins.{name}", scope, unit))
        return found


def read_at(unit: Unit, scope: Scope) -> int | None:
    """Top-level code sees what came before it; a function sees the finished module."""
    return None if scope.parent else unit.rank


def _nodes(source: str) -> list[ast.stmt]:
    try:
        return parse(source).body
    except SyntaxError:  # It will not run either, so it uses nothing.
        return []


def _defines(node: ast.stmt) -> bool:
    return isinstance(node, (*DEFINITIONS, *IMPORTS)) or isinstance(
        assigned(node), ast.Lambda | ast.Name | ast.Attribute
    )


def _may_define(unit: Unit, name: str) -> bool:
    return _defines(unit.node) or not unit.functions.isdisjoint((name, "lambda"))


def _wraps(unit: Unit, name: str) -> bool:
    """`f = decorate(f)`, or another definition under an `if`."""
    value = assigned(unit.node)
    if isinstance(value, ast.Call):
        return any(isinstance(given, ast.Name) and given.id == name for given in value.args)
    return name in unit.functions
