"""A hand calculation once it is loaded. These records hold no answer, so they may be shown."""

from typing import Literal

from msgspec import Struct

from grader.core.i18n import NO_TEXT, Text
from grader.course.records import Exercise

# A ranking is an ordered list of labels; a set is a list of labels in any order.
AnswerKind = Literal["number", "label", "ranking", "set"]


class Blank(Struct, frozen=True):
    """One variable that the student fills in."""

    name: str
    kind: AnswerKind
    prompt: Text


class Step(Struct, frozen=True, kw_only=True):
    id: str  # It is also the name of the reference's function that works the step out.
    title: Text
    points: float  # Its answers share them equally.
    kind: AnswerKind  # All its answers are of this kind.
    answers: tuple[Blank, ...]
    hint: Text = NO_TEXT
    decimals: int | None = None
    tolerance: float = 0.0
    needs: tuple[str, ...] = ()  # the earlier steps that it is worked from, directly or not


class Calculation(Struct, frozen=True, kw_only=True):
    steps: tuple[Step, ...]
    variant: str | None = None  # "module.function" that draws a student's own data

    @property
    def answers(self) -> tuple[Blank, ...]:
        return tuple(answer for step in self.steps for answer in step.answers)


def calculation_of(exercise: Exercise) -> Calculation:
    calculation: Calculation = exercise.details
    return calculation
