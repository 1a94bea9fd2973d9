"""Imports a suite's own files, and leaves no `__pycache__` beside them.

A test computes with what the student returned: `range(n)`, `[0] * n`, `while n > 1`. So its loops
are counted, and the operations that Python cannot interrupt are checked first.
"""

import ast
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from grader.guest.mirrors import Parent, is_instance, is_mirror
from grader.suites.limits import Meter

_GUARD = "__grader__"
_SEQUENCES = (list, tuple, str, bytes)
_CALLS = {"range": "sized", "super": "parent"}
_OPERATORS = {ast.Mult: "times", ast.Pow: "power", ast.LShift: "shift"}


class Compiled(NamedTuple):
    code: CodeType
    words: frozenset[str]  # every name that it mentions
    unread: frozenset[int]  # lines whose exception is only checked for its type


class Importer:
    """A finder for `sys.meta_path`. The files that it loads call it to have their work counted."""

    def __init__(self, folder: Path, on_hypothesis: Callable[[], None]) -> None:
        self.folder = folder
        self.on_hypothesis = on_hypothesis
        self.modules: dict[str, ModuleType] = {}
        self.words: set[str] = set()
        self.unread: dict[str, frozenset[int]] = {}  # by file
        self.meter: Meter

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            origin = Path(spec.origin)
            if origin.is_relative_to(self.folder) and "site-packages" not in origin.parts:
                spec.loader = _Loader(name, spec.origin, self)
                return spec
        return None

    def owns(self, kind: type) -> bool:
        return kind.__module__ in self.modules

    def error_is_unread(self) -> bool:
        """Whether the line of the test that is running throws an exception's message away."""
        frame: FrameType | None = sys._getframe(2)
        while frame and frame.f_code.co_filename not in self.unread:
            frame = frame.f_back
        return frame is not None and frame.f_lineno in self.unread[frame.f_code.co_filename]

    is_instance = staticmethod(is_instance)

    def turn(self) -> bool:
        return self.meter.turn()

    def sized(self, made: Any) -> Any:
        if type(made) is range and made:
            self.meter.check_size((made[-1] - made[0]) // made.step)
        return made

    def parent(self, made: Any) -> Any:
        """`super()` in a subclass of a student's class must look in the sandbox."""
        return Parent(made) if is_mirror(getattr(made, "__thisclass__", None)) else made

    def times(self, a: Any, b: Any) -> Any:
        for sequence, count in ((a, b), (b, a)):
            if type(sequence) in _SEQUENCES and type(count) is int:
                self.meter.check_size(len(sequence) * count)
        if type(a) is int is type(b):
            self.meter.check_size(a.bit_length() + b.bit_length())
        return a * b

    def power(self, a: Any, b: Any) -> Any:
        if type(a) is int is type(b) and abs(a) > 1:
            self.meter.check_size(a.bit_length() * b)
        return a**b

    def shift(self, a: Any, b: Any) -> Any:
        if type(a) is int is type(b):
            self.meter.check_size(b)
        return a << b


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, importer: Importer) -> None:
        super().__init__(name, path)
        self.importer = importer

    def exec_module(self, module: ModuleType) -> None:
        importer = self.importer
        compiled = _compile(self.get_data(self.path), self.path)
        importer.modules[self.name] = module
        importer.words |= compiled.words
        importer.unread[self.path] = compiled.unread
        if "hypothesis" in compiled.words:
            importer.on_hypothesis()
        vars(module)[_GUARD] = importer
        exec(compiled.code, vars(module))


@lru_cache(maxsize=256)
def _compile(source: bytes, path: str) -> Compiled:
    tree = ast.parse(source, path)
    words: set[str] = set()
    unread: set[int] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            words.add(node.id)
        elif isinstance(node, ast.alias | ast.ImportFrom):
            name = node.name if isinstance(node, ast.alias) else node.module or ""
            words.add(name.partition(".")[0])
        elif isinstance(node, ast.With) and _only_checks_the_type(node):
            unread.update(range(node.body[0].lineno, (node.end_lineno or 0) + 1))
    counted = ast.fix_missing_locations(_Counted().visit(tree))
    # Under `python -O`, asserts would go, and every test would pass.
    code = compile(counted, path, "exec", dont_inherit=True, optimize=0)
    return Compiled(code, frozenset(words), frozenset(unread))


def _only_checks_the_type(node: ast.With) -> bool:
    """True for `with raises(ValueError):` around plain statements."""
    (item, *others), call = node.items, node.items[0].context_expr
    return (
        not others
        and item.optional_vars is None
        and isinstance(call, ast.Call)
        and ast.unparse(call.func) in ("raises", "pytest.raises", "self.assertRaises")
        and len(call.args) == 1
        and not call.keywords
        and all(isinstance(statement, ast.Expr | ast.Assign) for statement in node.body)
    )


def _guard(method: str, place: ast.AST, *args: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(_GUARD, ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, list(args), []), place)


class _Counted(ast.NodeTransformer):
    def visit_While(self, node: ast.While | ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_guard("turn", node)), node))
        return node

    visit_For = visit_While

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """A recursive function loops too: a student's cache may be all that makes it end."""
        names = {getattr(n, "id", None) or getattr(n, "attr", None) for n in ast.walk(node)}
        self.generic_visit(node)
        if node.name in names:
            start = int(ast.get_docstring(node) is not None)
            node.body.insert(start, ast.copy_location(ast.Expr(_guard("turn", node)), node))
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, _guard("turn", node.iter))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id == "isinstance":
            return _guard("is_instance", node, *node.args)
        method = _CALLS.get(node.func.id) if isinstance(node.func, ast.Name) else None
        return _guard(method, node, node) if method else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        method = _OPERATORS.get(type(node.op))
        return _guard(method, node, node.left, node.right) if method else node
