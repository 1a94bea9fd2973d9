"""Between the gradebook and the pool: what needs grading, and storing what comes back.

One attempt, as a server would do it:

    grading = TaskGrading(book, course, task, secret=secret)
    grading.store([attempt], [grade(pool, course, grading.job(attempt))])
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from grader.core.cache import digest
from grader.course.records import Course, Task
from grader.course.ungraded import ungraded
from grader.school.jobs import Graded, Job, grade_all, start_workers
from grader.school.pages import body_version
from grader.school.records import Attempt, Marking
from grader.school.store import Gradebook
from grader.version import VERSION

if TYPE_CHECKING:
    from grader.school.marks import Sheet
    from grader.workers.pool import Pool

Progress = Callable[[int, int], object]  # It is told how many are done, and out of how many.


class TaskGrading:
    """With `secret`, each student has their own numbers. With `lang`, the workers also render the
    reports, with marks on the scale of `marking`, so that the exports need not."""

    def __init__(
        self,
        book: Gradebook,
        course: Course,
        task: Task,
        *,
        secret: bytes | None = None,
        lang: str | None = None,
        marking: Marking | None = None,
    ) -> None:
        self.book, self.task, self.secret, self.lang = book, task, secret, lang
        self.course, self.marking = course, marking or Marking()
        self._body_version = body_version(course, lang, self.marking) if lang else ""
        self._basis = digest(task.version, VERSION, secret and hashlib.sha256(secret).hexdigest())

    def _basis_for(self, seed: str | None) -> str:
        return digest(self._basis, seed) if self.task.has_variants else self._basis

    def due(self, class_id: int, attempts: Iterable[Attempt] | None = None) -> list[Attempt]:
        """Of these attempts (default: all the class's), those that have no result, that met a
        fault of the grader, or whose exercise or numbers have changed."""
        bases = {s.id: self._basis_for(s.seed) for s in self.book.students(class_id)}
        if attempts is None:
            attempts = self.book.class_attempts(class_id, self.task.id)
        return [a for a in attempts if a.retry or a.basis != bases.get(a.student_id)]

    def job(self, attempt: Attempt) -> Job:
        student = self.book.student(attempt.student_id)
        name, seed = (student.shown, student.seed) if student else ("", "")
        files = self.book.files(attempt.id)
        ours = (attempt.id, self.task.handle, files, name, self.secret, self.lang)
        return Job(*ours, seed=seed, marking=self.marking)

    def store(self, attempts: Iterable[Attempt], outcomes: Iterable[Graded]) -> None:
        """`attempts` are as they were when their jobs were made. If the teacher has chosen another
        file since, or restored a backup, that outcome is dropped."""
        sent = {attempt.id: _graded_on(attempt) for attempt in attempts}
        with self.book.write():
            for outcome in outcomes:
                now = self.book.attempt(outcome.id)
                student = self.book.student(now.student_id) if now else None
                if now and student and _graded_on(now) == sent[now.id]:
                    self.book.record(
                        outcome.id,
                        outcome.result,
                        basis=self._basis_for(student.seed),
                        variant=self.secret is not None,
                        body_version=self._body_version,
                        body=outcome.body,
                    )

    def run(
        self,
        pool: "Pool",
        attempts: Sequence[Attempt],
        progress: Progress = lambda done, total: None,
    ) -> None:
        """Grade attempts on all the workers, storing each chunk as it comes."""
        held = [a for a in attempts if a.held]
        self.store(held, (Graded(a.id, ungraded(self.task, "", "held", a.held)) for a in held))
        done = len(held)
        if rest := {a.id: a for a in attempts if not a.held}:
            progress(done, len(attempts))
            start_workers(pool, self.course, self.task)
            for outcomes in grade_all(pool, self.course, map(self.job, rest.values()), len(rest)):
                self.store([rest[outcome.id] for outcome in outcomes], outcomes)
                progress(done := done + len(outcomes), len(attempts))


def _graded_on(attempt: Attempt) -> object:
    return attempt.student_id, attempt.task, attempt.digest, attempt.held


def secret_of(book: Gradebook) -> bytes:
    """What students' own numbers come from: the gradebook's copy, or else this machine's."""
    from grader.core.secret import machine_secret

    return bytes.fromhex(book.setting("secret") or "") or machine_secret()


def grade_due(
    sheet: "Sheet",
    pool: "Pool",
    lang: str | None = None,
    progress: Progress = lambda done, total: None,
) -> int:
    """Grade, or regrade, the attempts that count and need it. Gives how many there were."""
    book, ours = sheet.book, (sheet.class_id, sheet.task.id)
    rules = book.rules(*ours)
    secret = secret_of(book) if rules and rules.variants else None
    grading = TaskGrading(
        book, sheet.course, sheet.task, secret=secret, lang=lang, marking=sheet.marking
    )
    attempts = book.class_attempts(*ours)
    if sheet.marking.keep == "last":  # Attempts that were replaced keep the result that they had.
        last = {attempt.student_id: attempt.id for attempt in attempts}
        live = {*last.values(), *(row.attempt.id for row in sheet.rows if row.attempt)}
        attempts = [a for a in attempts if a.pending or a.id in live]
    due = grading.due(sheet.class_id, attempts)
    grading.run(pool, due, progress)
    return len(due)
