"""Checks that measure the code: the steps that it takes (`speed`), and how often it gives each
result (`chance`).

Their calls form a batch of their own, with a time limit so wide that only counts decide. It runs
before any hidden check, so a report may show its failures.
"""

from collections.abc import Sequence

from grader.core.i18n import Catalogue, Text
from grader.core.results import Failure
from grader.course.records import Exercise
from grader.kinds.function.checks.calls import Answer, Case, Line, read_answer
from grader.kinds.function.checks.comparer import Agreement, Comparer
from grader.kinds.function.checks.oracle import Oracle
from grader.kinds.function.checks.same_value import same
from grader.kinds.function.measured import chance, speed
from grader.python.exceptions import what_happened
from grader.sandbox.guest import COUNT

_ = Catalogue("function")

TIME_FACTOR = 10  # The batch gets this many times the exercise's `seconds`.


def cases_of(exercise: Exercise) -> list[Case]:
    return [*speed.cases_of(exercise), *chance.cases_of(exercise)]


def oracle_for(comparer: Comparer, cases: Sequence[Case], lines: Sequence[Line]) -> Oracle:
    return Oracle(_Measurer(comparer.exercise, comparer.solutions), cases, lines)


class _Measurer(Comparer):
    def mark(self, got: Answer, expected: Answer, case: Case) -> Agreement:
        if speed.ran_out(got):
            return Agreement.RIGHT if speed.ran_out(expected) else Agreement.WRONG
        if got.error or expected.error:
            return super().mark(got, expected, case)
        return Agreement.WRONG if _contrast(self, case, got, expected) else Agreement.RIGHT


def _contrast(
    comparer: Comparer, case: Case, got: Answer, expected: Answer
) -> tuple[str | None, str | None, Text] | None:
    """As a report shows them. None if the answer is right."""
    contrast = speed.contrast if case.function == COUNT else chance.contrast
    return contrast(comparer, case, got.value, expected.value)


def shown(exercise: Exercise, case: Case) -> str:
    return speed.shown(exercise, case) if case.function == COUNT else str(case.arguments[0][0])


def failure(oracle: Oracle, index: int, line: Line) -> Failure:
    comparer, case, answer = oracle.comparer, oracle.cases[index], read_answer(line)
    call = shown(comparer.exercise, case)
    found = None if answer.error else _contrast(comparer, case, answer, oracle.expected(index))
    return Failure(call, *found) if found else Failure(call, None, None)


def flaw(case: Case, answer: Answer) -> Text | None:
    """Why the reference's answer could not mark anybody."""
    if speed.ran_out(answer):
        steps = case.arguments[0][2]
        return _(
            "the reference takes more than {steps} steps. Correct it, or `growth`.", steps=steps
        )
    if error := answer.error:
        return _("the reference fails. {why}", why=what_happened(error))
    values = [answer.value] if case.function == COUNT else chance.different(answer.value)
    if not same(values, values):
        return _("the reference returns an object that is not data. Check it in a pytest file.")
    return None if case.function == COUNT else chance.flaw(answer.value)
