"""Grading, as the command line, the batch, the portal and `verify` all ask for it."""

import os
import time
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from grader.core.errors import CourseError, GraderError, InputError
from grader.core.i18n import Catalogue, Text
from grader.core.kind_names import KINDS
from grader.core.results import ExerciseResult, Fault, Feedback, Result, Source, Typed, cleaned
from grader.course.records import Course, Exercise, Task
from grader.course.ungraded import not_graded
from grader.kinds import form_fields, kind_of, personalise
from grader.kinds.grading import Grading, HandIn, read_hand_in
from grader.python import File
from grader.sandbox import open_sandbox
from grader.sandbox.interface import Overloaded, Unavailable

_ = Catalogue("kinds")


class Grader:
    """Grades any number of files with one warm sandbox. Use it in a `with` block, from one thread.

    Raises Unavailable when no sandbox passes its self-test.
    """

    def __init__(self, course: Course, sandbox: str | None = None) -> None:
        self.course = course
        self.sandbox = open_sandbox(sandbox)
        self._prepared: dict[str, Any] = {}  # The keys are exercises' versions.
        # Each has the time of its next try.
        self._faulty: dict[str, tuple[CourseError, float]] = {}

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.sandbox.close()

    def prepared(self, exercise: Exercise) -> Any:
        """What its kind needs to judge it. Raises CourseError for a faulty exercise, and
        Unavailable for a library that is not installed."""
        version, start = exercise.version, time.monotonic()
        if version in self._faulty and start < self._faulty[version][1]:
            raise self._faulty[version][0].with_traceback(None)
        if version not in self._prepared:
            try:
                self._prepared[version] = kind_of(exercise).prepare(
                    self.course, exercise, self.sandbox
                )
            except CourseError as error:
                # The cause may pass, as a full disk does, so the fault is not kept for good. The
                # wait stops a reference that loops from being run again for every student.
                self._faulty[version] = (error, start + 5 * (time.monotonic() - start))
                raise
        return self._prepared[version]

    def prepare(self, task: Task | str) -> None:
        """Do now, and keep on disk, what the first `grade` would have to do."""
        self._ready(self._task(task))

    def grade(
        self,
        task: Task | str,
        files: Sequence[File],
        student: str = "",
        secret: bytes | None = None,
    ) -> Result:
        """With `secret`, hand calculations have the student's own numbers. A bad file or a fault
        raises nothing: the exercises concerned are not graded, and say why."""
        task = self._task(task)
        source = Source(files[0].name if files else "")
        notes: tuple[Feedback, ...] = ()
        try:
            hand_in = read_hand_in(files, task)
            source = hand_in.source
            own = task if secret is None else personalise(task, student, secret)
            try:
                results, notes = self._judge(own, hand_in, student, secret)
            except Overloaded:
                results, notes = self._judge(own, hand_in, student, secret)
        except Exception as error:
            results = {e.id: not_graded(e, *_fault(error)) for e in task.exercises}
        result = Result(
            student=student,
            task=task.id,
            title=task.title,
            version=task.version,
            exercises=tuple(results[e.id] for e in task.exercises),
            notes=notes,
            source=source,
            python=self.sandbox.python,
            sandbox=self.sandbox.name,
        )
        return cleaned(result)

    def _task(self, task: Task | str) -> Task:
        return self.course.task(task) if isinstance(task, str) else task

    def _ready(self, task: Task) -> tuple[dict[str, Any], dict[str, ExerciseResult]]:
        """What could be prepared, and the results of the exercises that could not."""
        prepared, faults = {}, {}
        for exercise in task.everything:
            try:
                prepared[exercise.id] = self.prepared(exercise)
            except (CourseError, Unavailable) as error:
                faults[exercise.id] = not_graded(exercise, *_fault(error))
        return prepared, faults

    def _judge(
        self, task: Task, hand_in: HandIn, student: str, secret: bytes | None
    ) -> tuple[dict[str, ExerciseResult], tuple[Feedback, ...]]:
        prepared, results = self._ready(task)
        ready = [exercise for exercise in task.everything if exercise.id in prepared]
        with Grading(
            self.course, task, hand_in, student, secret, self.sandbox, prepared
        ) as grading:
            for exercise in sorted(ready, key=lambda exercise: KINDS.index(exercise.kind)):
                results[exercise.id] = kind_of(exercise).judge(exercise, grading)
        doubts = hand_in.doubts
        results |= {e.id: not_graded(e, "file", doubts[e.id]) for e in ready if e.id in doubts}
        typed = hand_in.form.answers
        for exercise in task.exercises if typed else ():
            fields = [field for field in form_fields(exercise) if field.name in typed]
            if not results[exercise.id].exhibits:  # They hold the form's answer already.
                shown = tuple(Typed(f.prompt, f.shown(typed[f.name])) for f in fields)
                results[exercise.id] = replace(results[exercise.id], typed=shown)
        notes = (*hand_in.submission.notes, *grading.notes)
        return results, tuple(sorted(notes, key=lambda note: note.line or 0))


def _fault(error: Exception) -> tuple[Fault, Text]:
    match error:
        case CourseError(names=names) if names:
            return "exercise", _(
                "This exercise is faulty, so it has no mark: {tests} cannot run. `grader verify` "
                "tells its author why.",
                tests=names,
            )
        case CourseError():
            # Its details may hold a hidden case, so they are for the author alone.
            return "exercise", _(
                "This exercise is faulty, so it has no mark. `grader verify` tells its author why."
            )
        case InputError():
            return "file", error.text
        case Unavailable():
            return "setup", error.text
        case GraderError():
            return "grader", error.text
    if os.environ.get("GRADER_DEBUG"):
        raise error
    return "grader", _(
        "The grader failed ({error}). This is not the student's fault, and there is no mark.",
        error=type(error).__name__,
    )
