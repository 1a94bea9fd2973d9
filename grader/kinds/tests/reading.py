"""A file of tests, read without running it."""

import ast
import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from grader.core.i18n import Catalogue
from grader.course.records import Exercise
from grader.python.pieces import parse
from grader.reports.python_text import comment

_ = Catalogue("tests")


class Suite(Struct, frozen=True):
    source: str
    functions: tuple[str, ...]  # The functions whose calls go to a solution.
    # The line and column of each statement that is left out: the student's own version of one of
    # those, a pause, or a call that starts pytest.
    skipped: tuple[tuple[int, int], ...]
    modules: tuple[str, ...]  # the names under which it may import the tested functions
    helpers: tuple[str, ...]  # functions that are named like tests, and are not
    needs_pytest: bool


def blank(exercise: Exercise, lang: str) -> str:
    own = _(
        "To try your tests, write your own version here. Ours replaces it when they are graded."
    )
    tests = _("Write your tests below: `assert` lines, or `test_...` functions for pytest.")
    outlines = "\n\n\n".join(exercise.details.functions.values())
    return f"{comment(own[lang])}\n{outlines}\n\n\n{comment(tests[lang])}\n"


def is_blank(source: str, exercise: Exercise) -> bool:
    try:
        body = parse(source).body
    except SyntaxError:
        return False
    return all(_defined(node) in exercise.details.functions for node in body)


def unwritten(source: str, exercise: Exercise) -> list[str]:
    """The tested functions of which the file has no version of its own."""
    written = {
        _defined(node)
        for node in parse(source).body
        if ast.unparse(getattr(node, "body", [node])[-1]) not in ("...", "pass")
    }
    return [name for name in exercise.details.functions if name not in written]


def replaced_test(source: str) -> ast.FunctionDef | None:
    """A test that is never run, because a later one has its name."""
    tree = parse(source)
    tests = [n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name.startswith("test")]
    last = {test.name: test for test in tests}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return next((t for t in tests if t is not last[t.name] and t.name not in used), None)


def read_suite(source: str, exercise: Exercise, *, own_version: bool = False) -> Suite:
    """With `own_version`, the student's functions are not replaced. Raises SyntaxError."""
    tree, functions = parse(source), () if own_version else tuple(exercise.details.functions)
    skipped = (
        (node.lineno, node.col_offset)
        for node in ast.walk(tree)
        if isinstance(node, ast.stmt)
        if _defined(node) in functions or _is_pause(node) or _starts_runner(node)
    )
    modules = {exercise.id, *functions, *_modules_with(tree, functions)}
    helpers = _helpers(tree)
    needs_pytest = any(_needs_pytest(node) for node in ast.walk(tree) if node not in helpers)
    names = tuple(helper.name for helper in helpers)
    return Suite(source, functions, tuple(skipped), tuple(sorted(modules)), names, needs_pytest)


def _modules_with(tree: ast.Module, functions: Collection[str]) -> Iterator[str]:
    """Students keep their own version in a file whose name we cannot know."""
    nodes = list(ast.walk(tree))
    taken = (n.value for n in nodes if isinstance(n, ast.Attribute) and n.attr in functions)
    owners = set(map(ast.unparse, taken))
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (a.name for a in node.names if (a.asname or a.name) in owners)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (node.module for a in node.names if a.name in (*functions, "*"))


def _helpers(tree: ast.Module) -> list[ast.FunctionDef]:
    """The file itself calls `test(age, expected)`, so its parameters are not pytest's fixtures."""
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    called = {function.id for function in calls if isinstance(function, ast.Name)}
    return [
        node
        for node in tree.body
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test")
        if node.name in called and len(node.args.args) > len(node.args.defaults)
        if not node.decorator_list
    ]


def _needs_pytest(node: ast.AST) -> bool:
    """Starting pytest takes longer than all the rest, and plain test functions need none of it."""
    match node:
        case ast.alias(name=name) | ast.ImportFrom(module=str(name)):
            return name.startswith(("pytest", "unittest"))
        case ast.ClassDef(name=name):
            return name.startswith("Test")
        case ast.FunctionDef(name=name, args=args):
            return name.startswith("setup_") or (name.startswith("test") and bool(args.args))
    return False


def _defined(node: ast.stmt) -> str:
    """The function that a statement defines. `f = f(3)` defines none: it keeps a result."""
    match node:
        case ast.FunctionDef(name=name) | ast.Assign([ast.Name(name)], ast.Lambda() | ast.Name()):
            return name
    return ""


def _is_pause(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and ast.unparse(node).startswith("input(")


def _starts_runner(node: ast.stmt) -> bool:
    """Other code under `if __name__ == "__main__":` is run, since asserts are often put there."""
    is_simple = isinstance(node, ast.Expr | ast.Assign | ast.Raise)
    return is_simple and bool(re.search(r"(?:pytest|unittest)\.main\(", ast.unparse(node)))
