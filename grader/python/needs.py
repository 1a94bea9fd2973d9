"""Which statements the graded names may depend on, and which can neither fail nor loop.

When the code does not tell, a statement is taken to be needed, and not to be safe.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from grader.core.syntax import DEFINITIONS, FUNCTIONS, IMPORTS
from grader.course.records import Task
from grader.python import shadows, trial_code
from grader.python.pieces import Piece, assigned
from grader.python.records import reachable
from grader.python.type_hints import FUTURE, with_quoted_hints
from grader.sandbox.statement import Doubt, Statement

# These modules are quick to import, and importing them changes nothing.
_COMMON = frozenset(
    {"__future__", "bisect", "collections", "copy", "csv", "functools", "heapq", "itertools"}
    | {"math", "operator", "os", "random", "re", "string", "sys", "time", "typing"}
)
# These reach variables without naming them.
_DYNAMIC = frozenset({"eval", "exec", "globals", "locals", "vars", "modules"})
# These change how other code behaves.
_SETTINGS = _DYNAMIC | frozenset(
    {"setattr", "delattr", "builtins", "__builtins__", "seed", "setrecursionlimit", "chdir"}
    | {"set_int_max_str_digits", "getcontext", "setcontext", "setlocale", "seterr"}
)
_FILES = frozenset({"open", "Path", "pathlib"})  # One statement may write what another reads.
_Node = tuple[str, str | int]


def statements(
    pieces: Sequence[Piece],
    wanted: Collection[str],
    task: Task,
    own: Container[str],
    called: Collection[str] = (),
) -> tuple[Statement, ...]:
    """What the sandbox runs. `own` names the student's modules; other files call `called`."""
    given = task.given
    needed = _needed(pieces, wanted, task, own)
    hidden = _shadowed(pieces, wanted, given, called)
    doubts = _doubts(pieces, wanted, task, own, needed)
    future = any(piece.source == FUTURE for piece in pieces)
    found: list[Statement] = []
    late: list[Statement] = []
    joinable = False
    for index, piece in enumerate(pieces):
        node = piece.node
        if isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and is_literal(node.value)):
            continue
        defines = isinstance(node, DEFINITIONS)
        doubt = doubts.get(index, Doubt.NONE)
        if piece.guarded and not defines and (index not in needed or doubt is Doubt.TRIAL):
            continue
        safe = _is_safe(node)
        touches_given = not (piece.binds | piece.changes).isdisjoint(given)
        idle = index not in needed and not defines and (touches_given or not safe)
        source = with_quoted_hints(piece, every=future)
        statement = Statement(source, piece.line, safe, idle, tuple(sorted(piece.binds)), doubt)
        constant = safe and not (idle or doubt or piece.reads) and isinstance(node, ast.Assign)
        for name in sorted(hidden.keys() & (piece.binds | piece.changes)) if hidden else ():
            found.append(shadows.put_aside(name, hidden[name], piece.line))
            joinable = False
        # Trial code that touches given data waits until all else has seen the real data.
        if idle and (late or not piece.reads.isdisjoint(given) or touches_given):
            late.append(statement)
        elif constant and joinable and (joined := _join(found[-1], statement)):
            found[-1] = joined
        else:
            found.append(statement)
            joinable = constant
    return (*found, *late, *(shadows.put_back(*pair) for pair in sorted(hidden.items())))


def _doubts(
    pieces: Sequence[Piece],
    wanted: Collection[str],
    task: Task,
    own: Container[str],
    needed: set[int],
) -> dict[int, Doubt]:
    reads = definition_reads(piece for piece in pieces if isinstance(piece.node, DEFINITIONS))
    doubts = trial_code.doubts(pieces, wanted, task, needed, reads)
    answers = task.variables
    if not (doubts and answers):
        return doubts
    # Top-level code is how the answers of a hand calculation are worked out.
    working = _needed(pieces, answers, task, own)
    return {index: doubt for index, doubt in doubts.items() if index not in working}


def definition_reads(pieces: Iterable[Piece]) -> dict[str, set[str]]:
    """For each name, what all the pieces that bind it mention."""
    reads: dict[str, set[str]] = {}
    for piece in pieces:
        for name in piece.binds:
            reads.setdefault(name, set()).update(piece.reads)
    return reads


def calculation_data(task: Task) -> set[str]:
    """The given data of hand calculations. Answers may be worked out from a changed copy, so
    these names are the student's own variables until the file is loaded."""
    return {name for e in task.exercises if e.variables for name in e.given}


def _shadowed(
    pieces: Sequence[Piece], wanted: Collection[str], given: Iterable[str], called: Collection[str]
) -> dict[str, str]:
    """The functions and modules whose names top-level code reuses. See `shadows`."""
    names = shadows.rebound(pieces).difference(given)
    found = dict.fromkeys(names.intersection(wanted, called), "__call__")
    # The sandbox itself looks after the graded functions.
    if names := names.difference(found if called else wanted):
        found |= shadows.hidden(pieces, names, reachable(definition_reads(pieces), wanted))
    return found


def uses(pieces: Iterable[Piece]) -> dict[str, frozenset[str]]:
    """What each name's definitions mention. `f = f(3)` is no definition of a function `f`."""
    defined: dict[str, list[Piece]] = defaultdict(list)
    for piece in pieces:
        for name in piece.binds:
            defined[name].append(piece)
    found = {}
    for name, versions in defined.items():
        functions = [piece for piece in versions if isinstance(piece.node, DEFINITIONS)]
        if functions and not any(isinstance(assigned(p.node), ast.Lambda) for p in versions):
            versions = functions[-1:]
        reads = [piece.reads for piece in versions]
        found[name] = reads[0] if len(reads) == 1 else frozenset().union(*reads)
    return found


def _needed(
    pieces: Sequence[Piece], wanted: Iterable[str], task: Task, own: Container[str]
) -> set[int]:
    """One search through a graph. A name is "needed" when its value matters, and "exposed" when
    whoever reads it may change something that is needed."""
    changeable = calculation_data(task)
    given = task.given.keys() - changeable
    edges: dict[_Node, list[_Node]] = defaultdict(list)
    start: list[_Node] = [("needed", name) for name in wanted]
    for name in (*_FILES, *changeable):
        edges["needed", name].append(("exposed", name))
    for name in _DYNAMIC:
        edges["needed", name].append(("everything", ""))
    for index, piece in enumerate(pieces):
        run: _Node = ("run", index)
        effect: _Node = ("effect", index)
        binds = [name for name in piece.binds if name not in given]
        plain_function = isinstance(piece.node, FUNCTIONS) and _is_safe(piece.node)
        edges["everything", ""].append(run)
        edges[run] += [("needed", name) for name in piece.reads if name not in given]
        edges[effect] += [("exposed", name) for name in binds] + ([] if plain_function else [run])
        mutable = _is_mutable(piece.node, own)
        for name in binds:
            edges["needed", name] += [run, ("exposed", name)] if mutable else [run]
        for name in piece.changes:
            edges["needed", name] += [effect, ("exposed", name)]
        for name in piece.reads:
            edges["exposed", name].append(effect)
        if "*" in piece.binds or _SETTINGS & piece.reads or _SETTINGS & piece.attributes:
            start.append(effect)
    return {int(index) for kind, index in reachable(edges, start) if kind == "run"}


def _is_mutable(node: ast.stmt, own: Container[str]) -> bool:
    if isinstance(node, IMPORTS):
        return imported_module(node) in own
    if isinstance(node, FUNCTIONS):
        defaults = _defaults(node)
        return bool(node.decorator_list) or not all(is_literal(d, (ast.Tuple,)) for d in defaults)
    value = assigned(node)
    return not (value and (isinstance(value, ast.Lambda) or is_literal(value, (ast.Tuple,))))


def _defaults(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.expr]:
    return [value for value in (*function.args.defaults, *function.args.kw_defaults) if value]


def imported_module(node: ast.Import | ast.ImportFrom) -> str:
    return node.names[0].name if isinstance(node, ast.Import) else node.module or ""


def is_literal(
    value: ast.expr, inside: tuple[type[ast.expr], ...] = (ast.Tuple, ast.List, ast.Dict, ast.Set)
) -> bool:
    nodes: list[Any] = [value]
    for node in nodes:
        kind = type(node)
        if kind is ast.UnaryOp:
            nodes.append(node.operand)
        elif kind in inside:
            nodes += [*filter(None, node.keys), *node.values] if kind is ast.Dict else node.elts
        elif kind is not ast.Constant:
            return False
    return True


def _is_safe(node: ast.stmt) -> bool:
    if isinstance(node, IMPORTS):
        return imported_module(node) in _COMMON
    if isinstance(node, FUNCTIONS):
        defaults = _defaults(node)
        plain = all(is_literal(d) or isinstance(d, ast.Name) for d in defaults)
        return plain and not node.decorator_list
    value = assigned(node)
    return value is not None and is_literal(value)


def _join(first: Statement, second: Statement) -> Statement | None:
    """Two constants as one statement, which is quicker to load. None if either could fail, as
    `{[]}` and `-"a"` do."""
    gap = second.line - first.line - first.source.count("\n")
    if gap < 1 or len(first.source) > 2000 or _may_fail(first.source + second.source):
        return None
    source = first.source + "\n" * gap + second.source
    return replace(first, source=source, binds=tuple(sorted({*first.binds, *second.binds})))


def _may_fail(source: str) -> bool:
    return any(sign in source for sign in "{-+~")
