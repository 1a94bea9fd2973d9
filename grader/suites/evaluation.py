"""`eval` in a test. Its text is often the student's, as in `eval(repr(point))`, so it may only
compute with data, and call the student's own code, which runs in the sandbox."""

import ast
import math
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from grader.guest import values
from grader.guest.link import LEAVES
from grader.guest.mirrors import is_mirror
from grader.suites.module import is_student_module

_NODES = (
    *(ast.Expression, ast.Constant, ast.Call, ast.keyword, ast.Load),
    *(ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Subscript, ast.Slice, ast.IfExp),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare),
    *(ast.unaryop, ast.operator, ast.boolop, ast.cmpop),
)
_BUILTINS = "abs bool complex dict float frozenset int len list max min set str sum tuple"
_HARMLESS = {
    *(("builtins", name) for name in _BUILTINS.split()),
    *(("math", name) for name in dir(math) if name not in ("factorial", "comb", "perm")),
    *(("datetime", name) for name in ("date", "time", "datetime", "timedelta")),
    ("fractions", "Fraction"),
    ("decimal", "Decimal"),
}
_LIBRARIES = {module for module, _ in _HARMLESS}
_UNDEFINED = object()


def is_harmless(tree: ast.AST, names: Mapping[str, Any], is_input: Callable[[str], bool]) -> bool:
    """`is_input` tells the variables that the text may read: another may be the expected value."""

    def is_usable(value: Any) -> bool:
        own = is_mirror(value) and callable(value)
        return own or value is _UNDEFINED or values.library_name(value) in _HARMLESS

    def allows(node: ast.AST) -> bool:
        match node:
            case ast.Name(id=name):
                value = names.get(name, _UNDEFINED)
                is_data = type(value) in LEAVES or is_mirror(value)
                return is_usable(value) or (is_data and is_input(name))
            case ast.Attribute(value=ast.Name(id=name), attr=attribute) if attribute[0] != "_":
                owner = names.get(name, _UNDEFINED)
                if type(owner) is ModuleType and owner.__name__ in _LIBRARIES:
                    value = getattr(owner, attribute, _UNDEFINED)
                    return type(value) is float or is_usable(value)
                is_class = is_mirror(owner) and issubclass(type(owner), type)
                return is_class or is_student_module(owner) or owner is _UNDEFINED
        return isinstance(node, _NODES) and all(map(allows, ast.iter_child_nodes(node)))

    return allows(tree)
