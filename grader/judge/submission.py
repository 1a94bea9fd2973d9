"""All the exercises of one file, in the order that keeps hidden checks hidden."""

from collections.abc import Mapping
from contextlib import closing

from grader import calculation
from grader.checks.calls import read_answer
from grader.checks.code import pickled
from grader.course.records import Exercise, Task
from grader.errors import GraderError
from grader.judge.attempt import Attempt
from grader.judge.carry import Retries
from grader.judge.exercise import conclude, without_checks
from grader.judge.work import Work
from grader.prepare.checker import Checker
from grader.results import ExerciseResult, Feedback, Verdict
from grader.sandbox.interface import Budget, Sandbox, Stopped
from grader.sandbox.session import STATEMENT_SECONDS, Code, Session, order
from grader.submission import Submission
from grader.ungraded import not_graded


def judge(
    task: Task, submission: Submission, checkers: Mapping[str, Checker], sandbox: Sandbox
) -> tuple[dict[str, ExerciseResult], tuple[Feedback, ...]]:
    """The results of the calculations and of the exercises that have a checker (unmarked helpers
    too, since their mistakes carry), and notes on the file."""
    if not checkers and not any(e.calculation for e in task.exercises):
        return {}, ()
    code = _code(task, submission, checkers)
    with Session(sandbox, code) as session, closing(Retries(session, submission)) as retries:
        work = Work(submission, session)
        results = {
            e.id: _calculation(e, submission, session) for e in task.exercises if e.calculation
        }
        obstacles = {id: work.obstacle(checker.exercise) for id, checker in checkers.items()}
        attempts = {id: Attempt(checkers[id], session) for id in checkers if not obstacles[id]}
        # Everything that a report may show is produced before the process sees a hidden case.
        for step in (Attempt.run_visible, Attempt.run_hidden):
            for attempt in attempts.values():
                step(attempt)
                _block_if_looping(attempt)
        if any(Verdict.MEMORY in attempt.failed.values() for attempt in attempts.values()):
            session.close()  # a retry must not inherit a full memory
        for id, checker in checkers.items():
            if obstacle := obstacles[id]:
                results[id] = without_checks(checker, *obstacle, retries)
            else:
                results[id] = conclude(attempts[id], work, retries)
    return results, work.notes()


def _block_if_looping(attempt: Attempt) -> None:
    """Waiting for a loop once is enough: what calls it is tried with the reference instead."""
    if attempt.looped:
        attempt.session.blocked += attempt.exercise.names


def _code(task: Task, submission: Submission, checkers: Mapping[str, Checker]) -> Code:
    exercises = [checker.exercise for checker in checkers.values()]
    is_program = task.exercises[0].kind == "program"
    return Code(
        statements=() if is_program else submission.statements,
        program=submission.source.text if is_program else "",
        functions=tuple(sorted(task.functions)),
        given=pickled(task.given),
        files={**submission.modules, **task.files},
        libraries=tuple(sorted({name for e in exercises for name in e.libraries})),
    )


def _calculation(exercise: Exercise, submission: Submission, session: Session) -> ExerciseResult:
    try:
        reply = session.ask(order("values", list(exercise.names)), Budget(STATEMENT_SECONDS))
    except Stopped:
        reply = b""
    lines = zip(exercise.names, reply.split(b"\n", len(exercise.names)), strict=False)
    answers = {name: read_answer(line + b"\t\t") for name, line in lines}
    values = {name: answer.value for name, answer in answers.items() if not answer.error}
    try:
        return calculation.judge(exercise, values, submission.written)
    except GraderError as error:
        return not_graded(exercise, "exercise", error.text)
