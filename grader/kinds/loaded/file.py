"""Loads the student's file, and reads the variables that are answers."""

from collections.abc import Iterable
from contextlib import suppress

from grader.core.i18n import LANGUAGES
from grader.course.records import Exercise, provided_to
from grader.kinds import python_parts
from grader.kinds.grading import Grading
from grader.kinds.loaded import FileChecks
from grader.kinds.loaded.imports import Import, Imports
from grader.kinds.loaded.work import Work
from grader.python.source_for_tests import own_text
from grader.sandbox.guest import wire
from grader.sandbox.interface import Budget, Stopped
from grader.sandbox.session import STATEMENT_SECONDS, Code, Session, order, pickled

_stub_comments: dict[str, set[str]] = {}  # The keys are tasks' versions.


class LoadedFile:
    """Get it with `grading.shared(LoadedFile)`, so that the file is loaded once for every kind."""

    def __init__(self, grading: Grading) -> None:
        task = grading.task
        self.session = grading.enter_context(Session(grading.sandbox, student_code(grading)))
        self.work = Work(grading.hand_in.submission, self.session)
        self.imports = Imports(self.work, {exercise.id for exercise in task.exercises})
        # They are read before any check, which could change them.
        self.values = {e.id: _values(e, self.session) for e in task.exercises if e.variables}
        grading.notes += self.work.notes()

    def values_with(self, imports: Iterable[Import], exercise: Exercise) -> dict[str, object]:
        """The exercise's variables with these imports supplied. No reference is in that process."""
        self.session.close()
        with self.session.copy(helpers=tuple(item.helper for item in imports)) as session:
            return _values(exercise, session)


def student_code(grading: Grading) -> Code:
    task, submission = grading.task, grading.hand_in.submission
    every = [checks for checks in grading.prepared.values() if isinstance(checks, FileChecks)]
    exercises = [checks.exercise for checks in every]
    is_read = any(checks.reads_source for checks in every)
    return Code(
        statements=submission.statements,
        source=own_text(submission, _comments(grading)) if is_read else "",
        functions=tuple(sorted(task.functions)),
        asked=tuple(name for exercise in task.everything for name in exercise.names),
        given=pickled(task.given),
        provided=provided_to(exercises),
        files={**submission.modules, **task.files},
        libraries=tuple(sorted({name for e in exercises for name in e.libraries})),
    )


def _comments(grading: Grading) -> set[str]:
    """The stub's comments. A test that reads the source must not take them for the student's."""
    from grader.reports import stub_files

    task = grading.task
    if task.version not in _stub_comments:
        stubs = (stub_files(grading.course, task, lang) for lang in LANGUAGES)
        texts = (stub[name].decode() for stub in stubs for name in python_parts(task))
        lines = (line for text in texts for line in text.split("\n"))
        _stub_comments[task.version] = {line.strip() for line in lines if line[:1] == "#"}
    return _stub_comments[task.version]


def _values(exercise: Exercise, session: Session) -> dict[str, object]:
    names = exercise.variables
    try:
        reply = session.ask(order("values", list(names)), Budget(STATEMENT_SECONDS))
    except Stopped:
        reply = b""
    values = {}
    for name, line in zip(names, reply.split(b"\n", len(names)), strict=False):
        with suppress(wire.WireError):  # The line of a name that is not defined holds an error.
            values[name] = wire.decode(line)
    return values
