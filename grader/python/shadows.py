"""Trial code may reuse the name of something that functions call: `sum = 0`, `root = root(2)`,
`for key in table`. What it hides is put aside as the file runs, and put back at the end."""

import ast
import builtins
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from grader.core.syntax import FUNCTIONS, IMPORTS, last_name, positional
from grader.python.pieces import Piece, variables_of
from grader.python.scopes import Scope, walk
from grader.sandbox.statement import Statement

_CALL = "__call__"  # The built-in `callable` may itself be hidden.
_BUILT_IN = frozenset(vars(builtins))
_TAKE_A_FUNCTION = frozenset({"map", "filter", "reduce", "partial", "cmp_to_key", "starmap"})
_Functions = Mapping[str, ast.FunctionDef | ast.AsyncFunctionDef]


def rebound(pieces: Sequence[Piece]) -> set[str]:
    """Names that top-level code assigns, and that may have stood for something else before."""
    count = Counter(name for piece in pieces for name in piece.binds)
    plain = variables_of(pieces)
    changed = {name for piece in pieces for name in piece.changes}
    found = {name for name in plain if count[name] > 1 or "*" in count or name in _BUILT_IN}
    return found | changed


def hidden(pieces: Sequence[Piece], names: Collection[str], used: set[str]) -> dict[str, str]:
    """Those of `names` that the `used` functions need as functions or modules. Each comes with an
    attribute that the original has, such as `__call__`, by which it is recognised when the file
    runs. A name that they also use as data, as after `table = table()`, is left out."""
    functions = {p.node.name: p.node for p in pieces if isinstance(p.node, FUNCTIONS)}
    owners = {n for p in pieces if isinstance(p.node, (*IMPORTS, ast.ClassDef)) for n in p.binds}
    found, data = {}, set()
    for piece in pieces:
        if piece.binds.isdisjoint(used) or piece.reads.isdisjoint(names):
            continue
        for node, scope in walk(piece.node):
            for name, use in _uses(node, functions) if _in_function(scope) else ():
                if name not in names or name in piece.binds or scope.owner(name):
                    continue
                if not use:
                    data.add(name)
                elif use == _CALL or name in owners:
                    found[name] = use
    return {name: use for name, use in found.items() if name not in data or name in _BUILT_IN}


def called(pieces: Sequence[Piece]) -> set[str]:
    """The names that this code calls, as `name()` or as `module.name()`."""
    calls = [node for p in pieces for node in ast.walk(p.node) if isinstance(node, ast.Call)]
    return {last_name(function) for call in calls for function in _functions_in(call, {})}


def put_aside(name: str, attribute: str, line: int) -> Statement:
    source = f"try: {name}.{attribute}; __kept_{name} = {name}\nexcept: pass"
    return Statement(source, line, safe=True)


def put_back(name: str, attribute: str) -> Statement:
    source = f"try: {name}.{attribute}\nexcept:\n try: {name} = __kept_{name}\n except: pass"
    return Statement(source, 1, safe=True)


def _in_function(scope: Scope) -> bool:
    while scope.parent and scope.kind != "function":
        scope = scope.parent
    return scope.kind == "function"


def _uses(node: ast.AST, functions: _Functions) -> Iterator[tuple[str, str]]:
    """Names, each with the attribute that this node needs of it; none when it is plain data."""
    found: list[tuple[ast.expr, str]] = []
    match node:
        case ast.Call(ast.Name("len"), [value]) | ast.Subscript(value):
            found = [(value, ""), *([(node.func, _CALL)] if isinstance(node, ast.Call) else [])]
        case ast.Call():
            found = [(function, _CALL) for function in _functions_in(node, functions)]
        case ast.Attribute(value, attribute):
            found = [(value, attribute)]
        case ast.For(iter=value) | ast.comprehension(iter=value):
            found = [(value, "")]
        case ast.BinOp(left, _, right):
            found = [(left, ""), (right, "")]
    return ((value.id, use) for value, use in found if isinstance(value, ast.Name))


def _functions_in(call: ast.Call, functions: _Functions) -> Iterator[ast.expr]:
    """What is called, and the arguments that it will call in turn."""
    yield call.func
    name, parameters = last_name(call.func), {"key"}
    if name in _TAKE_A_FUNCTION:
        yield from call.args[:1]
    if own := functions.get(name):
        inner = [node for node in ast.walk(own) if isinstance(node, ast.Call)]
        parameters = {last_name(function) for node in inner for function in _functions_in(node, {})}
        pairs = zip(positional(own), call.args, strict=False)
        yield from (value for parameter, value in pairs if parameter.arg in parameters)
    yield from (keyword.value for keyword in call.keywords if keyword.arg in parameters)
