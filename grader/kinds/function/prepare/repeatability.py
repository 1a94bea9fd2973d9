"""What the reference's answers depend on, besides their arguments.

If it is chance, they cannot mark anybody: another right solution draws other numbers, or walks
through a set in another order. The author's `accept` may still judge them. If it is the earlier
calls, each case gets a fresh start.
"""

import ast
import re
from contextlib import suppress

from msgspec.structs import replace

from grader.core.errors import CourseError, Problem
from grader.core.i18n import Catalogue
from grader.core.syntax import is_future
from grader.course.records import Solution
from grader.kinds.function import pytest as suites
from grader.kinds.function.checks.calls import Batch, Case, Interrupted, Restart
from grader.kinds.function.checks.code import SolutionRunner
from grader.kinds.function.checks.oracle import Oracle
from grader.kinds.function.prepare.records import Prepared
from grader.sandbox.session import Session

_ = Catalogue("function")

# One other seed is not enough: a coin toss would give the same result half of the time.
SEEDS_WITH_CHANCE = 12
# A rare branch needs many calls to show. With few cases, seeds are added to reach this many calls.
CALLS_WITH_CHANCE = 200
_DRAWS = re.compile(r"\b(random|secrets|uuid)\b")
_SOURCES_OF_CHANCE = re.compile(r"random|secrets|uuid")
_FILES = """\
import glob, os
names = filter(os.path.isfile, glob.glob("**", recursive=True))
{name: hash(open(name, "rb").read()) for name in sorted(names)}
"""
_REVERSED_SET = """
class _ReversedSet(set):
    def __iter__(self):
        return reversed(list(set.__iter__(self)))
    def __repr__(self):
        return repr(set(set.__iter__(self)))
    def pop(self):
        if not self:
            return set.pop(self)
        self.remove(item := next(iter(self)))
        return item
for _name in "__and__ __or__ __sub__ __xor__ copy difference intersection union".split():
    def _keeping_the_type(self, *others, _method=getattr(set, _name)):
        result = _method(self, *others)
        return result if result is NotImplemented else _ReversedSet(result)
    setattr(_ReversedSet, _name, _keeping_the_type)
"""


def restart_for(runner: SolutionRunner, cases: list[Case]) -> Restart:
    """A reference that writes files, or counts its objects, gives answers that depend on the calls
    before. Those differ for a student who fails a group, or whose file holds other exercises.
    If the reference keeps no state, calls share a process, so a student's leftover state shows."""
    files, calls = Batch.of([Case.of("", None, (_FILES,), {})]), Batch.of(cases)
    with runner.session(runner.exercise.reference) as session, suppress(Interrupted):
        before, first, after, second = (runner.run(session, b) for b in (files, calls) * 2)
        return "process" if before != after else "code" if first != second else ""
    return ""


def check_repeatable(runner: SolutionRunner, prepared: Prepared) -> None:
    """Runs the reference with other seeds, then with its sets reversed. Raises CourseError."""
    exercise, reference, recording = runner.exercise, runner.exercise.reference, prepared.recording
    code = [solution.source for solution in (exercise.modules | runner.solutions).values()]
    code += [part.source for part in exercise.provided]
    cases = 0 if recording else len(prepared.visible.cases) + len(prepared.hidden.cases)
    with runner.session(reference) as session:
        for seed in _other_seeds("\n".join(code), cases):
            session.code = replace(session.code, seed=seed)
            session.forget()
            if _differs(runner, session, prepared) or (
                recording and suites.failures(exercise, recording, session)
            ):
                text = _(
                    "The reference's answers depend on chance, so a right answer that draws "
                    "other numbers would fail. Put such calls under `chance`, or say how to "
                    "judge an answer with `accept`. An example must hold for any draw, like "
                    "`1 <= f() <= 6`."
                )
                raise CourseError([Problem(reference.path, 1, text)])
    if reversed_sets := rewritten(reference, _Reverser(), _REVERSED_SET):
        with runner.session(reversed_sets) as session:
            if _differs(runner, session, prepared):
                text = _(
                    "The reference's answers depend on the order of a set, so a right answer "
                    "may come in another order. Sort the result, or say how to judge an "
                    "answer with `accept`."
                )
                raise CourseError([Problem(reference.path, 1, text)])


def _differs(runner: SolutionRunner, session: Session, prepared: Prepared) -> bool:
    """Whether this run of the reference would be marked wrong. A stopped run proves nothing."""
    expected = prepared.expected
    with suppress(Interrupted):
        for batch, due in (prepared.visible, expected.visible), (prepared.hidden, expected.hidden):
            if Oracle(runner.comparer, batch.cases, due).wrong(runner.run(session, batch)):
                return True
    return False


def _other_seeds(code: str, cases: int) -> range:
    """The seeds to try besides 0, for a reference that runs this code on so many cases."""
    count = SEEDS_WITH_CHANCE if _SOURCES_OF_CHANCE.search(code) else 1
    if cases and _DRAWS.search(code):
        count = max(count, CALLS_WITH_CHANCE // cases)
    return range(1, 1 + count)


def rewritten(reference: Solution, rewriter: ast.NodeTransformer, helpers: str) -> Solution | None:
    """None if the rewriter finds nothing to change. `helpers` defines the names that it adds."""
    tree = ast.parse(reference.source)
    original = ast.dump(tree)
    body = rewriter.visit(tree).body
    if ast.dump(tree) == original:
        return None
    futures = sum(map(is_future, body))
    start = futures + (ast.get_docstring(tree) is not None)
    body[start:start] = ast.parse(helpers).body
    return Solution(reference.path, ast.unparse(tree))


class _Reverser(ast.NodeTransformer):
    """Makes sets give their items in the opposite order."""

    def _wrapped(self, node: ast.expr) -> ast.expr:
        self.generic_visit(node)
        return ast.Call(ast.Name("_ReversedSet"), [node], [])

    visit_Set = visit_SetComp = _wrapped

    def visit_Call(self, node: ast.Call) -> ast.AST:
        makes_set = getattr(node.func, "id", "") == "set"
        return self._wrapped(node) if makes_set else self.generic_visit(node)
