"""Shares the conditions of a course between processes, for the command and the pytest plugin."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import redirect_stdout
from typing import Self

from grader.api import Grader
from grader.authoring.conditions import conditions_of
from grader.authoring.records import LOAD, REFERENCE, REPEATABLE, Finding
from grader.authoring.worker import examine, second_run, warm_up
from grader.core.errors import GraderError
from grader.core.i18n import Catalogue
from grader.core.processes import cores
from grader.course.records import Course
from grader.kinds.verifier import Summary
from grader.workers.pool import Pool, WorkerDied

_ = Catalogue("authoring")

TaskCondition = tuple[str, str]  # a task's id and a condition
MAX_PROCESSES = 8  # More processes would spend most of their time starting.


def verify(
    course: Course,
    ids: Sequence[str] = (),
    sandbox: str | None = None,
    scheduler: str | None = None,
) -> Iterator[Finding]:
    """The findings for these tasks (by default, all), and for the exercises of assignments."""
    ids = ids or [*course.faults, *course.tasks]
    tasks = [course.task(id) for id in ids if id not in course.faults]
    yield from (Finding(id, LOAD, "failed", course.faults[id]) for id in ids if id in course.faults)
    wanted = dict.fromkeys(id for t in tasks for id in (*(e.id for e in t.exercises), t.id))
    with Verification(course, sandbox, scheduler) as verification:
        jobs = [(id, condition) for id in wanted for condition in conditions_of(course.task(id))]
        verification.start(jobs)
        yield from map(verification.finding, jobs)


def verify_here(course: Course, id: str) -> list[Finding]:
    """One exercise, for a caller that has already imported the engine and run the author's code.
    Starting workers would take longer than most exercises do."""
    with Pool(1) as apart, Grader(course) as grader, redirect_stdout(sys.stderr):
        second = apart.submit(course, second_run, id)
        first, *others = conditions_of(course.task(id))
        findings = [examine(grader, id, first, {})]
        if findings[0].status != "passed":
            return findings + [Finding(id, condition, "blocked") for condition in others]
        for condition in others:
            summary = second.result() if condition == REPEATABLE else {}
            findings.append(examine(grader, id, condition, summary))
        return findings


class Verification:
    """One run of `verify` on a course. It hands the work to other processes, because authors' code
    must never run in the caller's, which may itself be pytest."""

    def __init__(
        self, course: Course, sandbox: str | None = None, scheduler: str | None = None
    ) -> None:
        self.course = course
        self._pool = Pool(None if scheduler else min(cores(), MAX_PROCESSES), sandbox, scheduler)
        # A second run must be made by another process than the first. A cluster cannot promise it.
        self._apart = Pool(1, sandbox)
        for _worker in range(self._pool.size):
            self._pool.submit(course, warm_up)
        self._threads = ThreadPoolExecutor(self._pool.size, "grader-verify")
        self._second: dict[str, Future[Summary]] = {}
        self._futures: dict[TaskCondition, Future[Finding]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._pool.close()
        self._apart.close()
        self._threads.shutdown()

    def start(self, jobs: Iterable[TaskCondition]) -> None:
        """A task's conditions run one after the other, so that they stay on the worker that has
        its stub, its checks and its libraries. Its reference goes first: it fills the cache."""
        wanted: dict[str, list[str]] = {}
        for id, condition in jobs:
            for exercise in self.course.task(id).exercises:
                wanted.setdefault(exercise.id, [REFERENCE])
            wanted.setdefault(id, [REFERENCE]).append(condition)
        for id in sorted(wanted, key=self._rank):
            conditions = [c for c in dict.fromkeys(wanted[id]) if (id, c) not in self._futures]
            if REPEATABLE in conditions:
                self._second[id] = self._apart.submit(self.course, second_run, id)
            self._futures |= {(id, condition): Future() for condition in conditions}
            # If a worker would be idle, it takes the slowest condition.
            shared = {"mutants"} if len(wanted) < self._pool.size else set()
            self._threads.submit(self._in_turn, id, [c for c in conditions if c not in shared])
            self._threads.submit(self._in_turn, id, [c for c in conditions if c in shared])

    def _rank(self, id: str) -> tuple[bool, bool]:
        """Exercises with libraries take longest, so they start first. Assignments come last."""
        task = self.course.task(id)
        return task.is_assignment, not task.exercises[-1].libraries

    def finding(self, job: TaskCondition) -> Finding:
        self.start([job])
        try:
            return self._futures[job].result()
        except WorkerDied:
            text = _("A process stopped while `{id}` was being verified.", id=job[0])
            raise GraderError(text) from None

    def _in_turn(self, id: str, conditions: list[str]) -> None:
        for condition in conditions:
            try:
                self._futures[id, condition].set_result(self._examine(id, condition))
            except BaseException as error:
                self._futures[id, condition].set_exception(error)

    def _examine(self, id: str, condition: str) -> Finding:
        task = self.course.task(id)
        parts = [exercise.id for exercise in task.exercises if task.is_assignment]
        for needed in parts if condition == REFERENCE else [id]:
            if self._futures[needed, REFERENCE].result().status != "passed":
                return Finding(id, condition, "blocked")
        second = self._second[id].result() if condition == REPEATABLE else {}
        return self._pool.call(self.course, examine, id, condition, second)
