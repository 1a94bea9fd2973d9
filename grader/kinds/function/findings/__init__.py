"""Feedback that needs no work from the author: the line at fault, the inputs that fail, and the
exception behind a hidden failure.

Findings are added once every mark of the file is settled, so they cannot change one.
"""

import os
from collections.abc import Collection

from msgspec.structs import replace

from grader.core.results import ExerciseResult
from grader.course.records import Task
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.diagnosis import Diagnosis
from grader.kinds.loaded.work import Work
from grader.python import names_used


def with_findings(
    result: ExerciseResult,
    check_run: CheckRun,
    work: Work,
    task: Task,
    failed: Collection[str] = (),
) -> ExerciseResult:
    """`check_run` is the student's own run, which held no reference. `failed` has the ids of the
    exercises that their own code does not pass."""
    exercise, submission = check_run.exercise, work.submission
    is_wanted = any(e.id == exercise.id and e.findings for e in task.exercises)
    if not is_wanted or result.mistake or result.score in (None, result.max_score):
        return result
    # The fault may be in an earlier exercise that this one calls. The report says to fix it first.
    earlier = {name for id in exercise.uses if id in failed for name in submission.names[id]}
    if earlier & names_used(submission, exercise.names):
        return result
    try:
        found = _find(result, check_run, work)
    except Exception:  # The mark is known, and neither a busy machine nor a bug may cost it.
        if os.environ.get("GRADER_DEBUG"):
            raise
        return result
    if not found:
        return result
    said = [item for item in result.feedback if item.kind != "remark"]
    said += (item for one in found for item in one.feedback)
    said += (item for item in result.feedback if item.kind == "remark")
    return replace(result, mistake=found[0].id, mistake_title=found[0].title, feedback=tuple(said))


def _find(result: ExerciseResult, check_run: CheckRun, work: Work) -> list[Diagnosis]:
    from grader.kinds.function.findings import hidden

    if check_run.first_failure or check_run.stop:
        return check_run.checker.kind.finder(check_run, work).explain()
    return hidden.explain(check_run, work, result)
