"""Small changes to code. In a reference each is probably a bug, and in a wrong answer one of them
may be the repair."""

import ast
from collections import Counter
from collections.abc import Iterator
from difflib import unified_diff
from typing import Any, TypeVar

from msgspec import Struct

from grader.core.syntax import called, is_docstring, is_main_guard
from grader.course.records import Solution

# Nothing becomes `**` or `<<`: one such operation can take hours.
OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.Div),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult, ast.Div),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitOr,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_NOT_BEHAVIOUR = ("annotation", "returns", "decorator_list", "type_params", "bases", "pattern")
_MESSAGES = ("input", "warn")  # Their arguments are prose, which no check may depend on.
_SIDE = 70  # A mutant's key has at most this many characters on each side of its arrow.

Node = ast.expr | ast.stmt
_Node = TypeVar("_Node", bound=ast.AST)


class Mutant(Struct, frozen=True):
    key: str  # It names the change, whatever the layout of the file and its other lines.
    line: int
    solution: Solution
    diff: str


def mutants(reference: Solution) -> list[Mutant]:
    tree = ast.parse(reference.source)
    found = []
    seen = {ast.dump(tree)}
    keys: Counter[str] = Counter()
    for path in list(sites((tree,))):
        node, shown = path[-1], _context(path)
        assert isinstance(node, Node)
        for change in changes(node):
            if isinstance(path[-2], ast.Expr) and not isinstance(change, ast.Call):
                continue  # That would be the same as removing the statement.
            before = ast.unparse(shown)
            _swap(path[-2], node, change)
            after = ast.unparse(change if shown is node else shown)
            whole = ast.unparse(tree)
            _swap(path[-2], change, node)
            if (shape := _shape(whole)) is None or shape in seen:
                continue
            seen.add(shape)
            source = _edited(reference.source, node, change, shape) or whole
            key = _key(path, before, after)
            keys[key] += 1
            key += f" ({keys[key]})" if keys[key] > 1 else ""
            diff = _diff(ast.unparse(tree) if source is whole else reference.source, source)
            found.append(Mutant(key, node.lineno, Solution(reference.path, source), diff))
    return found


def sites(path: tuple[ast.AST, ...]) -> Iterator[tuple[ast.AST, ...]]:
    """The way down to each node that may be changed."""
    node = path[-1]
    if is_docstring(node) or is_main_guard(node) or isinstance(node, ast.Assert):
        return
    if isinstance(node, Node):
        yield path
    if isinstance(node, ast.Raise) or called(node) in _MESSAGES:
        return
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in _NOT_BEHAVIOUR:
                yield from sites((*path, child))


def altered(node: _Node, **fields: Any) -> _Node:
    changed = type(node).__new__(type(node))
    vars(changed).update(vars(node), **fields)
    return changed


def shifted(node: ast.expr, operator: ast.operator) -> ast.expr:
    return ast.BinOp(node, operator, ast.Constant(1))


def changes(node: Node) -> Iterator[Node]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (altered(node, op=other()) for other in OPERATORS.get(type(op), ()))
        case ast.Compare(ops=ops):
            for index, comparison in enumerate(ops):
                for other in OPERATORS[type(comparison)]:
                    yield altered(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            for near in (round(value + 1, 12), round(value - 1, 12)):
                positive = ast.Constant(abs(near))
                yield ast.UnaryOp(ast.USub(), positive) if near < 0 else positive
        case ast.Constant(value=str()):
            # A near miss would not do, since a label may be forgiven one.
            yield ast.Constant("XXX")
        case ast.Subscript(slice=ast.Slice() as part):
            yield from _slices(node, part)
        case ast.Call():
            yield from _calls(node)
        case ast.Expr(value=ast.Call()) | ast.Raise() | ast.Break() | ast.Continue():
            yield ast.Pass()


def _slices(node: ast.Subscript, part: ast.Slice) -> Iterator[Node]:
    if isinstance(node.ctx, ast.Load):
        yield node.value
    for end in ("lower", "upper"):
        bound = getattr(part, end)
        # Constants already have their own mutants.
        if bound and not isinstance(bound, ast.Constant | ast.UnaryOp):
            for operator in (ast.Add(), ast.Sub()):
                yield altered(node, slice=altered(part, **{end: shifted(bound, operator)}))


def _calls(node: ast.Call) -> Iterator[Node]:
    name, args = called(node), node.args
    if name in _MESSAGES or any(isinstance(argument, ast.Starred) for argument in args):
        return
    if name == "range" and args:
        stop = min(1, len(args) - 1)
        yield altered(node, args=[*args[:stop], shifted(args[stop], ast.Sub()), *args[stop + 1 :]])
    elif args:
        yield args[0]
    elif isinstance(node.func, ast.Attribute):
        yield node.func.value
    if isinstance(node.func, ast.Name) and name in _OPPOSITES:
        yield altered(node, func=ast.Name(_OPPOSITES[name], ast.Load()))
    for keyword in node.keywords:
        if keyword.arg == "key":
            yield altered(node, keywords=[k for k in node.keywords if k is not keyword])


def _swap(parent: ast.AST, old: Node, new: Node) -> None:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if item is old else item for item in value]


def _context(path: tuple[ast.AST, ...]) -> ast.AST:
    """What a key quotes: a constant alone would say too little."""
    for node in reversed(path):
        if isinstance(getattr(node, "body", None), list):  # a whole block
            return path[-1]
        if not isinstance(node, ast.Constant | ast.UnaryOp | ast.Slice):
            return node
    return path[-1]


def _key(path: tuple[ast.AST, ...], before: str, after: str) -> str:
    place = ".".join(n.name for n in path if isinstance(n, ast.FunctionDef | ast.ClassDef))
    # Versions of Python choose different quotes inside f-strings.
    before, after = (" ".join(text.replace('"', "'").split()) for text in (before, after))
    if max(len(before), len(after)) > _SIDE:
        alike = next((i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), 0)
        before, after = (_part(text, max(0, alike - _SIDE // 2)) for text in (before, after))
    return f"{place[-40:]}: {before} -> {after}".removeprefix(": ")


def _part(text: str, start: int) -> str:
    return "..." * (start > 0) + text[start : start + _SIDE] + "..." * (len(text) > start + _SIDE)


def _shape(source: str) -> str | None:
    try:
        return ast.dump(ast.parse(source))
    except SyntaxError:
        return None


def _edited(source: str, node: Node, change: Node, shape: str) -> str | None:
    """The author's own text with this one change, if it can be made there."""
    lines = source.encode().split(b"\n")  # A node's columns count bytes.
    start = b"\n".join([*lines[: node.lineno - 1], lines[node.lineno - 1][: node.col_offset]])
    last = (node.end_lineno or node.lineno) - 1
    end = b"\n".join([lines[last][node.end_col_offset :], *lines[last + 1 :]])
    text = ast.unparse(change)
    tries = (
        start.decode(errors="replace") + new + end.decode(errors="replace")
        for new in (text, f"({text})")
    )
    return next((edited for edited in tries if _shape(edited) == shape), None)


def _diff(before: str, after: str) -> str:
    lines = list(unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))
    return "\n".join(line for line in lines[2:] if not line.startswith("@@"))
