"""Finds a solution, a hidden case or a hidden test in what students are given."""

import ast
from collections.abc import Callable, Iterator

from grader.core.encoding import decode
from grader.core.errors import Problem
from grader.core.i18n import Catalogue
from grader.course.records import Call, Exercise, Solution
from grader.kinds.function.public import public_tests
from grader.kinds.verifier.handed_out import HandedOut

_ = Catalogue("authoring")


Bodies = list[list[ast.stmt]]


def leaks(
    exercise: Exercise, handed: HandedOut, secret: Callable[[ast.Module], Bodies]
) -> Iterator[Problem]:
    """`secret` gives the parts of a solution that students must not get."""
    yield from _code(exercise, handed, secret)
    for call in (call for group in exercise.groups if not group.public for call in group.hidden):
        public = any(_same_case(call, example.call) for example in exercise.examples)
        if file := f"{exercise.id}.py" if public else handed.holding([call.source]):
            text = _(
                "This hidden case is given to students, in `{file}`. Hide another one.", file=file
            )
            yield exercise.problem(call.line, text)


def _same_case(one: Call, other: Call) -> bool:
    if one.function:
        return (one.function, one.args, one.kwargs) == (other.function, other.args, other.kwargs)
    return one.source.split() == other.source.split()


def _code(
    exercise: Exercise, handed: HandedOut, secret: Callable[[ast.Module], Bodies]
) -> Iterator[Problem]:
    for solution in (exercise.reference, *exercise.alternatives):
        for line, file in _shown(solution, secret(ast.parse(solution.source)), handed):
            text = _(
                "This code is given to students, in `{file}`. Take it out of the statement, "
                "the docstrings and `files`.",
                file=file,
            )
            yield Problem(solution.path, line, text)
    for name in sorted({*exercise.test_files} - {*public_tests(exercise).values()}):
        suite = Solution(f"exercises/{name}", decode((exercise.folder / name).read_bytes()))
        for line, file in _shown(suite, bodies_of(ast.parse(suite.source).body, "test"), handed):
            text = _(
                "This hidden test is given to students, in `{file}`. Take it out of the "
                "statement and `files`.",
                file=file,
            )
            yield Problem(suite.path, line, text)


def bodies_of(nodes: list[ast.stmt], prefix: str = "") -> Bodies:
    """The bodies of these functions and of these classes' methods, without their docstrings."""
    bodies = []
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            bodies += bodies_of(node.body, prefix)
        elif isinstance(node, ast.FunctionDef) and node.name.startswith(prefix):
            bodies.append(node.body[ast.get_docstring(node) is not None :])
    return bodies


def _shown(file: Solution, bodies: Bodies, handed: HandedOut) -> Iterator[tuple[int, str]]:
    """The first body that students get: its line, and where they get it."""
    for body in filter(None, bodies):
        typed = "\n".join(ast.get_source_segment(file.source, node) or "" for node in body)
        for text in (typed, "\n".join(map(ast.unparse, body))):
            if found := handed.holding(text.splitlines()):
                yield body[0].lineno, found
                return
