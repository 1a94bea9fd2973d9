"""Finds a student's answers, in the form or in the file, and has them marked."""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.core.errors import GraderError
from grader.core.results import ExerciseResult, Feedback, Verdict
from grader.course.records import Exercise
from grader.course.ungraded import not_graded
from grader.kinds.calculation import marking
from grader.kinds.calculation.other_numbers import why_held
from grader.kinds.grading import Grading, HandIn
from grader.kinds.loaded.file import LoadedFile
from grader.kinds.loaded.imports import payers, remark


def judge(exercise: Exercise, grading: Grading) -> ExerciseResult:
    hand_in = grading.hand_in
    if exercise.varies and (held := grading.shared(why_held)):
        return not_graded(exercise, "held", held)
    if not hand_in.python_files:
        return _marked(exercise, {}, hand_in)
    file = grading.shared(LoadedFile)
    own = _marked(exercise, file.values[exercise.id], hand_in)
    if own.verdict is Verdict.PASSED or not (owed := file.imports.owed(exercise)):
        return own
    # Another exercise has already paid for a forgotten import.
    again = _marked(exercise, file.values_with(owed, exercise), hand_in)
    if own.score is None or again.score is None or again.score <= own.score:
        return own
    said = (Feedback("remark", remark(item, again.verdict is Verdict.PASSED)) for item in owed)
    return replace(again, feedback=(*again.feedback, *said), carried=payers(owed))


def _marked(exercise: Exercise, values: Mapping[str, object], hand_in: HandIn) -> ExerciseResult:
    """What is typed in the form replaces the file's answer."""
    typed = {name: text for name, text in hand_in.form.answers.items() if name in exercise.names}
    written = hand_in.submission.written | {name: repr(text) for name, text in typed.items()}
    try:
        return marking.judge(exercise, {**values, **typed}, written, in_form=bool(typed))
    except GraderError as error:
        return not_graded(exercise, "exercise", error.text)
