"""One hand-in while it is graded: all that a kind needs to judge its exercises."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text
from grader.core.results import Feedback, Source
from grader.course.records import Course, Exercise, Task
from grader.kinds import form, has_python_file, kind_of, own_files
from grader.kinds.own_files import OwnCode
from grader.python import File, Submission
from grader.python.files import is_sql_name, is_submission_name
from grader.python.reader import read
from grader.sandbox.interface import Sandbox

_ = Catalogue("kinds")

T = TypeVar("T")


class HandIn(Struct, frozen=True):
    """A student's files and answers, sorted by where they go. Nothing in it has been run."""

    form: form.Form
    # The files of each exercise that is answered in a file of its own.
    own_files: dict[str, list[File]]
    python_files: list[File]  # All the other files.
    submission: Submission  # The code that `python_files` hold.
    importable: list[File]  # The files that an answer in a file of its own may import.
    answers: dict[str, OwnCode]  # The code in `own_files`, by exercise. A blank answer is left out.
    source: Source  # all the code, as the report lists it
    # By exercise: its file is missing, and may be one that was handed in under another name.
    doubts: dict[str, Text]


def read_python(files: Sequence[File], task: Task) -> Submission:
    """The task's Python file, and the student's modules."""
    is_whole = any(kind_of(e).runs_whole_file and not e.file for e in task.exercises)
    return read(files, task, as_script=is_whole)


def program_alone(task: Task, program: Exercise) -> Task:
    """The task with only this program in it, and the modules that it may import."""
    modules = tuple(e for e in task.everything if e.module and not e.file)
    return replace(task, exercises=(replace(program, module="", file=""),), helpers=modules)


def read_hand_in(files: Sequence[File], task: Task) -> HandIn:
    """Raises InputError when it cannot be read."""
    rest, typed = form.split(files)
    helpers = own_files.helpers_among(rest, task)
    owners = {file: own_files.exercise_of(file, task) for file in rest if file not in helpers}
    own = {
        e.id: [f for f, owner in owners.items() if owner is e or kind_of(e).is_attachment(e, f)]
        for e in task.everything
    }
    taken = [file for found in own.values() for file in found]
    rest = [file for file in rest if file not in taken]
    importable = [file for file in rest if is_submission_name(file.name)]
    strays = []  # Each may be an own file that was renamed.
    if apart := task.with_own_file:
        shared = has_python_file(task) or bool(task.modules)
        others = [file for file in rest if is_sql_name(file.name) or not shared]
        unplaced = [f for f in rest if f in others or not own_files.is_shared(f, task)]
        strays = [
            f.name for f in unplaced if f not in helpers and own_files.may_answer(f.name, task)
        ]
        rest = [file for file in rest if file not in others]
        if not (rest or taken or typed.answers or strays):
            names = ", ".join(f"`{exercise.file}`" for exercise in apart)
            raise InputError(_("No answer was handed in. Hand in {files}.", files=names))
    try:
        submission = read_python(rest, task) if rest or not files else Submission(source=Source())
    except InputError:
        # A notebook needs no code if all its answers are text.
        sharing = (e for e in task.exercises if not e.file)
        if not (rest and all(kind_of(e).is_answered_in_cells(e, rest) for e in sharing)):
            raise
        submission = Submission(source=Source())
    answers, source = own_files.read_answers(taken, task, submission.source)
    doubts = {
        exercise.id: _(
            "It is not clear which exercise `{name}` answers. The answer to this one goes in "
            "a file of its own, called `{file}`.",
            name=name,
            file=exercise.file,
        )
        for exercise in apart
        for name in strays
        if exercise.id not in answers and own_files.is_like(name, exercise)
    }
    return HandIn(typed, own, rest, submission, importable, answers, source, doubts)


class Grading(ExitStack):
    """What a kind opens with `enter_context` is closed once every kind has judged."""

    def __init__(
        self,
        course: Course,
        task: Task,
        hand_in: HandIn,
        student: str,
        secret: bytes | None,
        sandbox: Sandbox,
        prepared: dict[str, Any],
    ) -> None:
        """With `secret`, `task` is already the student's own version."""
        super().__init__()
        self.course, self.task, self.hand_in = course, task, hand_in
        self.student, self.secret = student, secret
        self.sandbox = sandbox
        self.prepared = prepared  # What `Kind.prepare` gave for each exercise.
        self.notes: list[Feedback] = []  # Remarks about the file as a whole.
        self._shared: dict[object, Any] = {}

    def shared(self, make: Callable[["Grading"], T]) -> T:
        """Something that several kinds need, such as the loaded file, is made only once."""
        if make not in self._shared:
            self._shared[make] = make(self)
        made: T = self._shared[make]
        return made
