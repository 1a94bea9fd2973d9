"""Draws each student's own numbers."""

import hmac
from itertools import pairwise
from random import Random
from typing import Any

from msgspec.structs import replace

from grader.core.errors import CourseError
from grader.core.i18n import Catalogue
from grader.core.names import name_key
from grader.course.modules import resolve
from grader.course.records import Exercise
from grader.kinds.calculation.records import Step, calculation_of
from grader.kinds.calculation.running_solutions import AnswerKey, AnswerValues, key_of
from grader.kinds.calculation.steps import agrees, constant_names, mark_steps

_ = Catalogue("calculation")

GAP = 20  # Two numbers of one step must be at least this many tolerances apart.
_MAX_DRAWS = 2000


def personal(exercise: Exercise, student: str, secret: bytes) -> Exercise:
    """The exercise with this student's numbers as its given data."""
    calculation = calculation_of(exercise)
    if exercise.student is not None:
        raise ValueError("A task is personalised once, from the author's numbers.")
    assert calculation.variant
    draw = resolve(exercise, calculation.variant)
    # Not the version: correcting a statement must not change numbers already handed out.
    identity = f"{exercise.id}\n{name_key(student)}".encode(errors="backslashreplace")
    random = Random(hmac.digest(secret, identity, "sha256"))
    common = key_of(exercise)
    for _attempt in range(_MAX_DRAWS):
        candidate = replace(
            exercise, student=student, given=exercise.given | _drawn(exercise, draw, random)
        )
        if _is_fair(AnswerKey(candidate), common):
            return candidate
    text = _(
        "`{function}` gave no usable numbers in {count} draws. Vary them more: they must be far "
        "apart, without ties, and tell the known mistakes from each other.",
        function=calculation.variant,
        count=_MAX_DRAWS,
    )
    raise CourseError([exercise.problem("calculation", text)])


def _drawn(exercise: Exercise, draw: Any, random: Random) -> dict[str, Any]:
    function = calculation_of(exercise).variant
    try:
        given = draw(random)
    except Exception as error:
        text = _(
            "`{function}` fails with `{error}`. Correct it.", function=function, error=repr(error)
        )
        raise CourseError([exercise.problem("calculation", text)]) from error
    if not (isinstance(given, dict) and given and given.keys() <= exercise.given.keys()):
        text = _("`{function}` must return a dictionary with keys of `given`.", function=function)
        raise CourseError([exercise.problem("calculation", text)])
    return given


def _is_fair(key: AnswerKey, common: AnswerKey) -> bool:
    """There is no tie or near tie. Neither the answers for the `common` numbers nor a constant
    answer would earn marks. And each known mistake is recognised as itself."""
    steps, answers = key.right.steps.values(), key.right.answers
    return (
        all(len(ways) == 1 for ways in key.right.ways.values())
        and all(
            _stands_apart(step, answers, common.right.answers) for step in steps if step.tolerance
        )
        and not constant_names(common, answers)
        and all(
            [o.mistake for o in mark_steps(key, working.answers) if o.mistake] == [mistake]
            for mistake, working in key.mistakes
        )
    )


def _stands_apart(step: Step, answers: AnswerValues, common: AnswerValues) -> bool:
    names = [answer.name for answer in step.answers]
    numbers = sorted(n for n in map(answers.get, names) if isinstance(n, int | float))
    wide = replace(step, tolerance=3 * step.tolerance)  # A copied answer may be a little off.
    return all(b - a >= GAP * step.tolerance for a, b in pairwise(numbers)) and not any(
        agrees(wide, common[name], answers[name]) for name in names
    )
