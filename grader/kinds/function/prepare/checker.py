"""An exercise made ready to mark answers."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from msgspec.structs import replace

from grader.core.cache import cached, digest
from grader.course.records import Exercise, Solution
from grader.kinds.function import measured
from grader.kinds.function.checks.calls import Batch
from grader.kinds.function.checks.code import SolutionRunner
from grader.kinds.function.checks.oracle import Oracle
from grader.kinds.function.prepare.records import Answers, Prepared, WrongSolution
from grader.kinds.loaded import FileChecks
from grader.sandbox.interface import Sandbox

if TYPE_CHECKING:
    from grader.kinds.function.prepare.answers import Preparer

T = TypeVar("T")


class Oracles(NamedTuple):
    """They mark the three batches of calls, taking one solution's answers for the right ones."""

    visible: Oracle
    hidden: Oracle
    measured: Oracle


class Checker(SolutionRunner, FileChecks):
    def __init__(
        self,
        exercise: Exercise,
        helpers: dict[str, Solution],
        sandbox: Sandbox,
        prepared: Prepared | None = None,
    ) -> None:
        """Raises CourseError, or Unavailable."""
        super().__init__(exercise, helpers, sandbox)
        self.prepared = prepared or self._cached("prepared", helpers, lambda p: p.prepare())
        self.restart = self.prepared.restart
        self.reads_source = bool(self.prepared.recording and self.prepared.recording.reads_source)
        self.visible, self.hidden, self.measured = self._oracles(self.prepared.expected)
        self._carried: dict[tuple[str, Solution], Checker | None] = {}

    def _cached(
        self, name: str, helpers: dict[str, Solution], work: Callable[["Preparer"], T]
    ) -> T:
        exercise, sandbox = self.exercise, self.sandbox

        def compute() -> T:
            from grader.kinds.function.prepare.answers import Preparer

            preparer = Preparer(exercise, helpers, sandbox)
            preparer.restart = self.restart
            return work(preparer)

        key = digest(exercise.version, helpers, sandbox.name, sandbox.python, _installed(exercise))
        return cached(name, key, compute)

    def _oracles(self, answers: Answers) -> Oracles:
        return Oracles(
            Oracle(self.comparer, self.prepared.visible.cases, answers.visible),
            Oracle(self.comparer, self.prepared.hidden.cases, answers.hidden),
            measured.oracle_for(self.comparer, self.prepared.measured.cases, answers.measured),
        )

    @cached_property
    def points(self) -> dict[str, float]:
        """What each group is worth, once the groups are scaled to the exercise's points."""
        groups = self.exercise.groups
        share = self.exercise.points / sum(group.points for group in groups)
        return {group.id: group.points * share for group in groups}

    @cached_property
    def instalments(self) -> list[Batch]:
        """The visible cases in a few batches. Most wrong code fails on the first, small one."""
        cases = self.prepared.visible.cases
        return [Batch.of(cases[start:stop]) for start, stop in pairwise((0, 10, 35, None))]

    @cached_property
    def wrong_solutions(self) -> list[tuple[WrongSolution, Oracles]]:
        return [(wrong, self._oracles(wrong.answers)) for wrong in self.prepared.wrong_solutions]

    def if_right(self, id: str, wrong: Solution) -> "Checker | None":
        """The same checks, as they would be if `wrong` were the right answer to exercise `id`.
        The tests that the reference then fails are waived."""
        if (id, wrong) not in self._carried:
            exercise, helpers = self.exercise, self.helpers | {id: wrong}
            answers = self._cached(
                "carried", helpers, lambda p: p.answers(exercise.reference, self.prepared)
            )
            # If the mistake makes the reference raise, these checks would give points for raising.
            if answers and _raising(answers) <= _raising(self.prepared.expected):
                prepared = replace(self.prepared, expected=answers, wrong_solutions=())
                self._carried[id, wrong] = Checker(exercise, helpers, self.sandbox, prepared)
            else:
                self._carried[id, wrong] = None
        return self._carried[id, wrong]


def _raising(answers: Answers) -> set[int]:
    return {
        index
        for index, line in enumerate(answers.visible + answers.hidden + answers.measured)
        if line[:1] == b"!"
    }


def _installed(exercise: Exercise) -> list[object]:
    """When the packages that inputs and answers depend on were installed. Reading their versions
    instead would take longer than grading a file does."""
    from importlib.util import find_spec
    from os.path import getmtime

    specs = [find_spec(name) for name in ("hypothesis", "pytest", *exercise.libraries)]
    return [spec and spec.origin and getmtime(spec.origin) for spec in specs]
