"""Between the gradebook and the pool: what needs grading, and storing what comes back.

One attempt, as a server would do it:

    grading = Grading(book, course, task, secret=secret)
    grading.store(pool.grade([grading.job(attempt)]))
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from grader.cache import digest
from grader.classroom.gradebook import Gradebook
from grader.classroom.pages import look
from grader.classroom.records import Attempt
from grader.classroom.worker import Job, Outcome
from grader.course.records import Course, Task
from grader.ungraded import ungraded
from grader.version import VERSION

if TYPE_CHECKING:
    from grader.classroom.pool import Pool


class Grading:
    """With `secret`, each student has their own numbers. With `lang`, the workers also render the
    reports, which saves the exports that work."""

    def __init__(
        self,
        book: Gradebook,
        course: Course,
        task: Task,
        *,
        secret: bytes | None = None,
        lang: str | None = None,
    ) -> None:
        self.book, self.task, self.secret, self.lang = book, task, secret, lang
        self._look = look(course, lang) if lang else ""
        self._basis = digest(task.version, VERSION, secret and hashlib.sha256(secret).hexdigest())

    def due(self, class_id: int, attempts: Iterable[Attempt] | None = None) -> list[Attempt]:
        """Of these attempts (default: all the class's), those that have no result, that met a
        fault of the grader, or whose exercise, numbers or student's name have changed."""
        names = {student.id: student.shown for student in self.book.students(class_id)}
        if attempts is None:
            attempts = self.book.class_attempts(class_id, self.task.id)
        return [
            attempt
            for attempt in attempts
            if attempt.retry or attempt.basis != digest(self._basis, names.get(attempt.student_id))
        ]

    def job(self, attempt: Attempt) -> Job:
        files = self.book.files(attempt.id)
        return Job(attempt.id, self.task.id, files, self._name(attempt), self.secret, self.lang)

    def store(self, outcomes: Iterable[Outcome]) -> None:
        with self.book.write():
            for outcome in outcomes:
                self.book.record(
                    outcome.id,
                    outcome.result,
                    basis=digest(self._basis, outcome.result.student),
                    variant=self.secret is not None,
                    look=self._look,
                    body=outcome.body,
                )

    def run(
        self,
        pool: "Pool",
        attempts: Sequence[Attempt],
        progress: Callable[[int], object] = lambda done: None,
    ) -> None:
        """Grade attempts on all the workers, storing each chunk as it comes."""
        held = [a for a in attempts if a.held]
        self.store(Outcome(a.id, ungraded(self.task, self._name(a), "held", a.held)) for a in held)
        progress(len(held))
        if rest := [a for a in attempts if not a.held]:
            pool.start(self.task)
            for outcomes in pool.run(map(self.job, rest), len(rest)):
                self.store(outcomes)
                progress(len(outcomes))

    def _name(self, attempt: Attempt) -> str:
        student = self.book.student(attempt.student_id)
        return student.shown if student else ""
