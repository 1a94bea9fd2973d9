"""A hand calculation under examination."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from grader.core.errors import CourseError, Problem
from grader.core.i18n import Catalogue, Text
from grader.core.results import ExerciseResult, Verdict
from grader.course.document import Key
from grader.course.records import Exercise, Solution
from grader.kinds.calculation.records import calculation_of
from grader.kinds.calculation.running_solutions import key_of
from grader.kinds.calculation.steps import rounded_as_asked
from grader.kinds.verifier import Condition, Summary, Verifier, mark
from grader.kinds.verifier.filled_stub import joined_solutions
from grader.kinds.verifier.handed_out import HandedOut, words_of
from grader.reports.show import show

_ = Catalogue("authoring")

MAX_LINES = 200_000  # A mutant that runs more lines is taken to loop.


class CalculationVerifier(Verifier):
    @classmethod
    def conditions(cls, exercise: Exercise) -> dict[str, Condition]:
        return {"variants": _variants} if exercise.varies else {}

    def cheats(self) -> Iterator[tuple[Text, ExerciseResult]]:
        """Zero everywhere, and the commonest answer of each kind that has several."""
        asked, right = calculation_of(self.exercise).answers, key_of(self.exercise).right.answers
        values: list[object] = [0]
        for kind, count in Counter(answer.kind for answer in asked).items():
            answers = Counter(right[answer.name] for answer in asked if answer.kind == kind)
            values += [answers.most_common(1)[0][0]] * (count > 1)
        for value in values:
            source = "".join(f"{name} = {value!r}\n" for name in self.exercise.names)
            text = _("The constant answer `{code}`", code=show(value, 60))
            yield text, self.hand_in(source).exercises[-1]

    def key_of_group(self, id: str) -> Key:
        return "calculation", "steps", id

    def leaks(self, handed_out: HandedOut) -> Iterator[Problem]:
        return _leaks(self.exercise, handed_out)

    def survives(self, mutant: Solution) -> bool:
        for student, task in {"": self.task, **self.variants}.items():
            try:
                with _counting_lines(mutant.path):
                    source = joined_solutions(task, mutant)
            except (CourseError, _Endless):
                return False
            if not self.hand_in(source, student).passed:
                return False
        return True

    def summary(self, afresh: bool) -> Summary:
        tasks = (self.task, *self.variants.values())
        numbers = _("other numbers to the same student"), ("calculation", "variant")
        return {
            numbers: [task.given for task in tasks],
            (_("other expected answers"), ()): [joined_solutions(task) for task in tasks],
        }


def _variants(verifier: Verifier) -> Iterator[Problem]:
    numbers = {repr(task.exercises[-1].given) for task in verifier.variants.values()}
    if len(numbers) < len(verifier.variants) - 1:
        text = _(
            "Different variants for {students} students: only {count}. Draw from wider ranges.",
            students=len(verifier.variants),
            count=len(numbers),
        )
        yield verifier.problem(text, "calculation", "variant")
    for student in verifier.variants:
        if (result := verifier.grade(None, student)).verdict is not Verdict.PASSED:
            text = _(
                "On a student's own numbers, the reference gets {mark}. Draw only with the "
                "`random` that the function is given.",
                mark=mark(result),
            )
            yield verifier.problem(text, "calculation", "variant")
            return


def _leaks(exercise: Exercise, handed: HandedOut) -> Iterator[Problem]:
    right = key_of(exercise).right
    data = words_of(repr(exercise.given))
    for step in right.steps.values():
        for answer in step.answers:
            value = rounded_as_asked(step, right.returned[answer.name])
            numbers = [repr(value), repr(value).replace(".", ",")] * isinstance(value, float)
            # A number of three digits that is not in the data is not there by chance.
            telling = len(repr(value).replace(".", "").strip("-0")) > 2
            forms = [f"{answer.name} = {form}" for form in (repr(value), *numbers)]
            forms += numbers if telling and words_of(repr(value)) not in data else []
            if file := next(filter(None, (handed.holding([form], 1) for form in forms)), None):
                text = _(
                    "The answer to `{name}` is given to students, in `{file}`. Show the form of "
                    "an answer with another value.",
                    name=answer.name,
                    file=file,
                )
                yield exercise.problem("statement", text)


class _Endless(BaseException):
    pass


@contextmanager
def _counting_lines(path: str) -> Iterator[None]:
    """A calculation is worked out on the host, where no sandbox would stop a loop."""
    left = MAX_LINES

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal left
        if frame.f_code.co_filename != path:
            return None
        left -= 1
        if left < 0:
            raise _Endless
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(previous)
