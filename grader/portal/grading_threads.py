"""The threads that take attempts from the gradebook to the workers, and results back.

The gradebook is the queue that matters: an attempt without a result is graded at the next start.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

from msgspec.structs import replace

from grader.core.errors import GraderError, InputError
from grader.core.i18n import NO_TEXT, Text
from grader.core.processes import cores
from grader.core.results import ExerciseResult
from grader.course.records import Course
from grader.course.ungraded import ungraded
from grader.portal.assignments import Assignment, Assignments
from grader.portal.courses import Courses
from grader.portal.refusals import not_found
from grader.python.records import File
from grader.sandbox.wasm import build
from grader.school.grading import TaskGrading, secret_of
from grader.school.jobs import Graded, Job, grade, grade_all, start_workers
from grader.school.records import Attempt, Class, Student
from grader.school.store import Gradebook
from grader.workers.fair_queue import RunTurn, Turn, Turns
from grader.workers.pool import Pool

SLOW_SECONDS = 0.9  # An endless loop takes a second at least, so it is always above this.
RETRY_SECONDS = 2.0

T = TypeVar("T")

log = logging.getLogger(__name__)


class _Slow(Exception):
    """A hurried worker gave up on the file."""


class Graders:
    def __init__(
        self,
        book: Gradebook,
        courses: Courses,
        jobs: int | None,
        sandbox: str | None,
        scheduler: str | None = None,
    ) -> None:
        self.book, self.courses = book, courses
        self._assignments = Assignments(book, courses)
        # There are more workers than cores, so that others go on while one is in an endless loop.
        self._pool = Pool(jobs if scheduler else jobs or min(cores(), 8) + 4, sandbox, scheduler)
        self._size = self._pool.workers
        self._turns = Turns(self._size)
        self._reloading = threading.Lock()
        self._closed = threading.Event()
        self._threads = [
            threading.Thread(target=self._work, daemon=True) for _ in range(self._size)
        ]
        self.watch = self._turns.watch
        # By a task's version, the exercises that `warm` could not grade.
        self.unready: dict[str, list[ExerciseResult]] = {}
        self._starter = ThreadPoolExecutor(1, "grader-start")
        self.started: Future[None] = Future()

    def start(self) -> None:
        """Raises what would stop all grading. It does not wait while WebAssembly is set up:
        hand-ins are kept meanwhile, and `started` tells how it ends."""
        self.started = self._starter.submit(self._start)
        while not wait([self.started], 1).done:
            if build.is_under_way():
                return
        self.started.result()

    def _start(self) -> None:
        """It also takes up what the last run left."""
        start_workers(self._pool, self.courses.first)
        for thread in self._threads:
            thread.start()
        self.add_pending()
        self._warm_what_is_set(self.book.classes())

    def add(self, attempts: Iterable[Attempt], *, bulk: bool = False) -> None:
        for attempt in attempts:
            self._turns.add(attempt.id, attempt.student_id, bulk=bulk)

    def run(
        self, student: Student, function: Callable[..., T], *args: Any, long: bool = False
    ) -> Future[T]:
        """Have a worker call `function(grader, *args)` for this student, after the hand-ins. The
        future is cancelled if they ask again before it starts. Unless `long`, the function must
        give up within a fraction of a second."""
        course = self._course(student.class_id)
        return self._turns.add_run(
            student.id, lambda: self._pool.call(course, function, *args, tries=1), long=long
        )

    def _course(self, class_id: int) -> Course:
        """Workers keep a course by the digest of its files, so they get it as it is on disk."""
        if (course := self.courses.on_disk(class_id)) is None:
            raise not_found()
        return course

    def add_pending(self) -> None:
        self.add(self.book.pending(), bulk=True)

    def secret(self, assignment: Assignment) -> bytes | None:
        return secret_of(self.book) if assignment.rules.variants else None

    def grading(self, assignment: Assignment) -> TaskGrading:
        secret = self.secret(assignment)
        return TaskGrading(self.book, assignment.course, assignment.task, secret=secret)

    def warm(self, *assignments: Assignment) -> None:
        """Have the workers load these tasks, in the background, before the first student comes.
        The teacher then learns in time of a missing library or a faulty exercise."""

        def run() -> None:
            with suppress(Exception):  # A fault here is told later, with the first attempt.
                for assignment in {a.task.version: a for a in assignments}.values():
                    course, task = self._course(assignment.class_id), assignment.task
                    files = tuple(
                        File(e.file or f"{e.id}.py", e.reference.source.encode())
                        for e in task.everything
                    )
                    job = Job(0, task.handle, files)
                    # One worker goes first, since it fills the cache for the others.
                    found = grade(self._pool, course, job).result.exercises
                    self.unready[task.version] = [
                        e for e in found if e.fault in ("setup", "exercise")
                    ]
                    list(grade_all(self._pool, course, [job] * self._size, self._size))

        threading.Thread(target=run, daemon=True).start()

    def _warm_what_is_set(self, classes: Iterable[Class]) -> None:
        found = (a for c in classes if not c.archived for a in self._assignments.of_class(c.id))
        self.warm(*(a for a in found if a.rules.listed and not a.over))

    def reload(self, course: Course) -> None:
        """Take up the course as it is now. Raises what `Courses.reload` does."""
        with self._reloading:
            if not (old := self.courses.reload(course)):
                return
            self._pool.retire(old)
            self.add_pending()  # Their exercise may have been mended since.
            followed = ((c, self.courses.followed_by(c)) for c in self.book.classes())
            self._warm_what_is_set(c for c, its in followed if its and its.root == old.root)

    def refresh(self, course: Course) -> Text:
        """Reload, and give the fault that prevented it, if one did."""
        try:
            self.reload(course)
        except InputError as error:
            return error.text
        return NO_TEXT

    @property
    def is_running(self) -> bool:
        return not self.started.done() or all(thread.is_alive() for thread in self._threads)

    def close(self) -> None:
        self._closed.set()
        self._turns.close()
        self._pool.close()
        self._starter.shutdown()
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join()

    def _work(self) -> None:
        while turn := self._turns.take():
            if isinstance(turn, RunTurn):
                self._run(turn)
            else:
                self._settle(turn)

    def _run(self, turn: RunTurn) -> None:
        try:
            if turn.future.set_running_or_notify_cancel():
                turn.future.set_result(turn.action())
        except Exception as error:
            turn.future.set_exception(error)
        finally:
            self._turns.finish_run(turn)

    def _settle(self, turn: Turn) -> None:
        """Grade an attempt, as often as it takes to store a result: the disk may be full, say."""
        start = time.monotonic()
        while not self._closed.is_set():
            try:
                if self._grade(turn):
                    break
            except _Slow:
                return self._turns.put_back(turn)
            except Exception as error:
                log.error(
                    "Attempt %d is kept, and will be graded again: %r", turn.attempt_id, error
                )
            self._closed.wait(RETRY_SECONDS)
        self._turns.finish(turn, slow=time.monotonic() - start > SLOW_SECONDS)

    def _grade(self, turn: Turn) -> bool:
        """False if it must be tried again."""
        pool = self._pool
        attempt = self.book.attempt(turn.attempt_id)
        student = self.book.student(attempt.student_id) if attempt else None
        if not (attempt and student):
            return True
        with self._reloading:  # The task and the course must be of one edition.
            assignment = self._assignments.find(student.class_id, attempt.task)
            course = self.courses.on_disk(student.class_id)
        if not (assignment and course):
            return True
        task = assignment.task
        grading = TaskGrading(self.book, course, task, secret=self.secret(assignment))
        if attempt.held:
            grading.run(pool, [attempt])
            return self._has_result(attempt)
        job = replace(grading.job(attempt), hurried=turn.lane == "hurried")

        def fault(error: Exception) -> list[Graded]:
            why = error.text if isinstance(error, GraderError) else Text.same(ascii(error))
            return [Graded(job.id, ungraded(task, job.student, "grader", why))]

        try:
            outcomes = [grade(pool, course, job)]
        except Exception as error:
            if self._closed.is_set():
                return False
            outcomes = fault(error)
        if self.courses.on_disk(student.class_id) is not course:
            return False  # The course has changed meanwhile, so this result is out of date.
        if outcomes[0].gave_up:
            raise _Slow
        try:
            grading.store([attempt], outcomes)
        except ValueError as error:  # This result can never be stored, so trying again is no use.
            grading.store([attempt], fault(error))
        return self._has_result(attempt)

    def _has_result(self, attempt: Attempt) -> bool:
        """False if the teacher chose another of its files while it was being graded."""
        now = self.book.attempt(attempt.id)
        return not (now and now.pending)
