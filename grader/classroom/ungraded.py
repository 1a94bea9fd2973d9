"""The result of work that no Grader could be asked about."""

from grader.course.records import Task
from grader.i18n import Text
from grader.results import ExerciseResult, Fault, Feedback, Result, Verdict


def ungraded(task: Task, student: str, fault: Fault, why: Text) -> Result:
    exercises = tuple(
        ExerciseResult(
            id=e.id,
            title=e.title,
            verdict=Verdict.NOT_GRADED,
            score=None,
            max_score=e.points,
            fault=fault,
        )
        for e in task.exercises
    )
    return Result(
        student=student,
        task=task.id,
        title=task.title,
        version=task.version,
        exercises=exercises,
        notes=(Feedback("error", why),),
    )
