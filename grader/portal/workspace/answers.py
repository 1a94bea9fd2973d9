"""The fields of an assignment's page, and the files that their code is handed in as."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from grader.core.i18n import LANGUAGES, Catalogue
from grader.course.records import Course, Exercise, Task
from grader.kinds import code_fields, is_attachment, kind_of
from grader.kinds.interface import Field
from grader.portal.refusals import Refusal
from grader.python import File
from grader.python.files import base_name

_ = Catalogue("portal")

LONGEST = 50_000  # The most characters in one field.
MOST_SENT = 1_000_000  # The most bytes in one request of the page's script.

T = TypeVar("T")


def fields_of(task: Task) -> dict[str, tuple[Exercise, Field]]:
    return {
        field.name: (exercise, field)
        for exercise in task.everything
        for question in kind_of(exercise).questions(exercise)
        for field in question.fields
    }


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Keeps what `function(course, task, ...)` gives, for each edition of the course. It is for
    text that comes from templates, and that every hand-in and page needs."""
    kept: dict[tuple[str, ...], T] = {}

    def call(course: Course, task: Task, *others: str) -> T:
        if (key := (course.snapshot.digest, task.id, task.version, *others)) not in kept:
            kept[key] = function(course, task, *others)
        return kept[key]

    return call


@remembered
def starters(course: Course, task: Task, lang: str) -> dict[str, str]:
    """What each editor holds at first."""
    return {
        field.name: kind_of(exercise).starter(course, exercise, field, lang)
        for exercise in task.everything
        for field in code_fields(exercise)
    }


def paths(task: Task) -> dict[str, str]:
    """The file of each editor. With a file each, a quote left open spoils one exercise only, and
    two exercises may have helpers of the same name. Numbered folders keep the files in order."""
    fields = [(e, field) for e in task.everything for field in code_fields(e)]
    shared = [field.name for _e, field in fields if not field.file]
    folders = {name: f"{n:02}/" for n, name in enumerate(shared, 1) if len(shared) > 1}
    return {f.name: f.file or f"{folders.get(f.name, '')}{e.id}.py" for e, f in fields}


def code_files(course: Course, task: Task, answers: Mapping[str, str]) -> list[File]:
    """The files of the exercises on which the student has worked."""
    blanks = [starters(course, task, lang) for lang in LANGUAGES]
    texts = {name: answers.get(name, blank) for name, blank in blanks[0].items()}
    where, files = paths(task), []
    for exercise in task.everything:
        names = [field.name for field in code_fields(exercise) if texts[field.name].strip()]
        if any(all(texts[n].strip() != blank[n].strip() for blank in blanks) for n in names):
            files += [File(where[name], texts[name].encode(errors="replace")) for name in names]
    return files


def with_attachments(task: Task, code: Sequence[File], others: Sequence[File]) -> list[File]:
    """The code, and the pictures or documents among the `others`. No editor shows those, so they
    stay from one attempt to the next, until one of the same name replaces them."""
    attached = {base_name(file.name): file for file in others if is_attachment(file, task)}
    return [*(file for file in code if not is_attachment(file, task)), *attached.values()]


def too_long() -> Refusal:
    return Refusal(413, _("One answer may hold {most} characters at most.", most=LONGEST))
