"""Files to grade, as jobs for the pool's workers. A job whose workers die is never a zero."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from grader.core.i18n import Catalogue
from grader.core.results import Result
from grader.course.records import Composition, Course, Task
from grader.course.ungraded import ungraded
from grader.python.records import File
from grader.school.records import Marking
from grader.workers.pool import Pool, WorkerDied

if TYPE_CHECKING:
    from grader.api import Grader

_ = Catalogue("school")

LARGEST_CHUNK = 25


class Job(Struct, frozen=True):
    id: int  # The caller chooses it. It is usually an attempt's id.
    task: str | Composition
    files: tuple[File, ...]
    student: str = ""
    secret: bytes | None = None  # With it, hand calculations have the student's own numbers.
    lang: str | None = None  # With it, the report's body is rendered too, in this language.
    hurried: bool = False  # Grading gives up as soon as the code is slow.
    seed: str = ""  # the name that their numbers are drawn from, if it is not `student`
    marking: Marking = Marking()  # It gives the mark at the top of the report.


class Graded(Struct, frozen=True):
    id: int
    result: Result
    body: bytes = b""  # deflated HTML
    gave_up: bool = False  # If so, the result means nothing.


def wake_workers(pool: Pool, course: Course) -> None:
    """Let the workers start while the caller does something else. `start_workers` tells of any
    error."""
    for _worker in range(pool.size):
        pool.submit(course, _prepare, [])


def start_workers(pool: Pool, course: Course, *tasks: Task) -> None:
    """Start every worker, while one of them prepares the tasks for all. Raises Unavailable where
    there is no sandbox."""
    shares = [[task.id for task in tasks]] + [[]] * (pool.size - 1)
    for future in [pool.submit(course, _prepare, ids) for ids in shares]:
        future.result()


def grade(pool: Pool, course: Course, job: Job) -> Graded:
    try:
        return pool.call(course, _grade, job)
    except WorkerDied:
        why = _("The grading process stopped on this file. It will be graded again next time.")
        return Graded(job.id, ungraded(course.task(job.task), job.student, "grader", why))


def grade_all(
    pool: Pool, course: Course, jobs: Iterable[Job], count: int
) -> Iterator[list[Graded]]:
    """Results, chunk by chunk as they come. `jobs` is read lazily; `count` is its length."""

    def grade_chunk(chunk: list[Job]) -> list[Graded]:
        if len(chunk) > 1:
            with suppress(WorkerDied):  # One file may be the cause, and the others must get a mark.
                return pool.call_on_own_core(course, _grade_each, chunk)
        return [grade(pool, course, job) for job in chunk]

    waiting = iter(jobs)
    running: set[futures.Future[list[Graded]]] = set()
    threads = futures.ThreadPoolExecutor(pool.size, "grader-chunks")
    try:
        while True:
            # Chunks shrink towards the end, so that all workers finish together.
            size = max(1, min(LARGEST_CHUNK, count // (4 * pool.size)))
            if len(running) < 2 * pool.size and (chunk := list(islice(waiting, size))):
                running.add(threads.submit(grade_chunk, chunk))
                count -= len(chunk)
            elif running:
                # With a timeout, because Windows cannot interrupt an endless wait.
                done, running = futures.wait(running, 0.5, futures.FIRST_COMPLETED)
                yield from (future.result() for future in done)
            else:
                return
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


# What follows runs in a worker.


def _prepare(grader: "Grader", ids: Sequence[str]) -> None:
    for id in ids:
        grader.prepare(id)


def _grade_each(grader: "Grader", jobs: Sequence[Job]) -> list[Graded]:
    return [_grade(grader, job) for job in jobs]


def _grade(grader: "Grader", job: Job) -> Graded:
    task = grader.course.task(job.task)
    if job.hurried:
        from grader.workers.hurry import hurried

        grader.prepare(task)  # The author's code is given all its time.
        with hurried(grader) as sandbox:
            return replace(_grade(grader, replace(job, hurried=False)), gave_up=sandbox.gave_up)
    result = grader.grade(task, job.files, student=job.seed or job.student, secret=job.secret)
    result = replace(result, student=job.student)
    if job.lang is None:
        return Graded(job.id, result)
    from grader.school.pages import deflated_body

    return Graded(job.id, result, deflated_body(result, job.lang, grader.course, job.marking))
