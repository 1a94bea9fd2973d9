"""Judges all the functions of a file, in an order that keeps the hidden checks hidden."""

from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from grader.core.results import ExerciseResult, Verdict
from grader.course.records import Exercise
from grader.kinds.function.findings import with_findings
from grader.kinds.function.judge.blanks import with_blanks
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.exercise import conclude, without_checks
from grader.kinds.function.judge.obstacles import obstacle
from grader.kinds.function.judge.retries import Earlier, Retries
from grader.kinds.function.prepare.checker import Checker
from grader.kinds.grading import Grading
from grader.kinds.loaded.file import LoadedFile


class JudgedFunctions(NamedTuple):
    results: dict[str, ExerciseResult]
    earlier: dict[str, Earlier]  # The functions that failed.


def judge(exercise: Exercise, grading: Grading) -> ExerciseResult:
    result = grading.shared(judge_together).results[exercise.id]
    return with_blanks(result, grading.hand_in.submission)


def judge_together(grading: Grading) -> JudgedFunctions:
    """The functions of a task share one process, and a mistake in one may explain a failure in
    another. So even a helper exercise that earns no points here is judged."""
    ids = (e.id for e in grading.task.everything if e.kind == "function")
    checkers: list[Checker] = [grading.prepared[id] for id in ids if id in grading.prepared]
    file = grading.shared(LoadedFile)
    session, work = file.session, file.work
    obstacles = {checker: obstacle(work, checker.exercise) for checker in checkers}
    check_runs = {c: CheckRun(c, session) for c in checkers if not obstacles[c]}
    # Everything that a report may show is produced before the process sees a hidden case.
    for step in (CheckRun.run_visible, CheckRun.run_hidden):
        for check_run in check_runs.values():
            _block_endless(check_run, check_runs.values())
            step(check_run)
    if any(Verdict.MEMORY in check_run.failed.values() for check_run in check_runs.values()):
        session.close()  # A retry must not inherit a full memory.
    with closing(Retries(session, work, file.imports)) as retries:
        results = [
            without_checks(checker, *found, retries)
            if found
            else conclude(check_runs[checker], work, retries)
            for checker, found in obstacles.items()
        ]
    session.close()  # The search for a faulty line starts a process of its own.
    explained = {
        result.id: with_findings(result, check_runs[checker], work, grading.task, retries.earlier)
        if checker in check_runs
        else result
        for checker, result in zip(obstacles, results, strict=True)
    }
    return JudgedFunctions(explained, retries.earlier)


def _block_endless(check_run: CheckRun, every: Iterable[CheckRun]) -> None:
    """Waiting for a loop once is enough: other exercises that call it fail at once, and are then
    tried with the reference instead."""
    names = [n for a in every if a is not check_run and a.never_ends for n in a.exercise.names]
    if names != check_run.session.blocked:
        check_run.session.blocked = names
        check_run.session.forget()
