"""From a pupil's files, pasted code and typed answers to an attempt on disk."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from grader.calculation import form_file, reading
from grader.classroom.gradebook import files_digest
from grader.classroom.intake.choice import refuse_rivals
from grader.classroom.records import Attempt, Student
from grader.course.records import Course, Task
from grader.errors import InputError
from grader.i18n import Catalogue
from grader.portal.assignments import Assignment
from grader.portal.refusals import Refusal
from grader.portal.site import Site
from grader.submission import File, is_submission_name, read
from grader.submission.files import common_header, open_all

_ = Catalogue("portal")

MOST_BYTES = 5_000_000  # of one upload
MOST_KEPT = 100_000_000  # of all that one pupil has handed in
_FORM = b"# grader: typed in the portal's form\n"
# Of several files' answers, those of the last name win. This sorts after any letter.
_LAST = "\N{MEMO}/"


def last_files(site: Site, pupil: Student, task: Task) -> tuple[File, ...]:
    attempts = site.book.attempts(pupil.id, task.id)
    return site.book.files(attempts[-1].id) if attempts else ()


def typed_answers(files: Sequence[File]) -> dict[str, str]:
    """What the form held when these files were made from it."""
    answers = {}
    for file in filter(_is_form, files):
        for line in file.data.decode(errors="replace").split("\n"):
            name, _equals, value = line.partition(" = ")
            if value.startswith(("'", '"')):
                with suppress(SyntaxError, ValueError, MemoryError, RecursionError):
                    answers[name] = str(ast.literal_eval(value))
    return answers


def _is_form(file: File) -> bool:
    return file.data.startswith(_FORM)


def without_forms(files: Sequence[File]) -> list[File]:
    return [file for file in files if not _is_form(file)]


def assemble(
    site: Site,
    assignment: Assignment,
    pupil: Student,
    uploads: Sequence[File],
    pasted: str,
    answers: Mapping[str, str],
) -> list[File]:
    """The attempt's files. What cannot be graded is refused here, before it costs an attempt."""
    task = assignment.task
    if uploads and pasted.strip():
        raise InputError(_("Hand in a file or pasted code, not both."))
    code = (
        [File(f"{task.id}.py", pasted.encode(errors="replace"))] if pasted.strip() else [*uploads]
    )
    if code:
        _check(code, task, site.course)
    if not any(answer.strip() for answer in answers.values()):
        if not code:
            raise InputError(_("There is nothing to hand in. Choose a file, or write your work."))
        return code
    only_answers = all(e.calculation for e in task.exercises)
    if not code and not (only_answers and all(answer.strip() for answer in answers.values())):
        # Correcting one answer must not lose the marks of the functions, or of the other answers.
        code = without_forms(last_files(site, pupil, task))
    forms = _forms(site.task_for(assignment, pupil), answers)
    both = {file.name.casefold() for file in code} & {file.name.casefold() for file in forms}
    if both and not only_answers:
        text = _("`{name}` and the form answer the same exercise. Use only one.", name=min(both))
        raise InputError(text)
    files = code + [File(_LAST + form.name, form.data) if code else form for form in forms]
    open_all(files)
    return files


def contradicted(task: Task, before: Sequence[File], files: Sequence[File]) -> list[str]:
    """The answers that the pupil has changed in their file, but left in the form as the last
    attempt filled it in. The form would win, and nothing tells which of the two is meant."""
    earlier = typed_answers(before)
    left = {name: text for name, text in typed_answers(files).items() if earlier.get(name) == text}
    if not left or without_forms(files) == without_forms(before):
        return []
    old, new = _written(before, task), _written(files, task)
    calculations = [e.calculation for e in task.exercises if e.calculation]
    return [
        a.name
        for a in (answer for calculation in calculations for answer in calculation.answers)
        if a.name in left
        and not reading.is_blank(None, text := new.get(a.name, ""))
        and text != old.get(a.name)
        and reading.read(a.kind, None, text, {}) != reading.read(a.kind, None, left[a.name], {})
    ]


def _written(files: Sequence[File], task: Task) -> Mapping[str, str]:
    try:
        return read(without_forms(files), task).written
    except InputError:  # the form came alone
        return {}


def _check(files: Sequence[File], task: Task, course: Course) -> None:
    documents, _left_out = open_all(files)
    if not any(is_submission_name(document.name) for document in documents):
        raise InputError(_("Hand in a `.py` file or a notebook (`.ipynb`)."))
    other = course.tasks.get(common_header(documents).task or "")
    if other and {e.id for e in other.everything}.isdisjoint(e.id for e in task.exercises):
        raise InputError(_("This file answers `{other}`, not `{id}`.", other=other.id, id=task.id))
    refuse_rivals(files, task)


def _forms(task: Task, answers: Mapping[str, str]) -> list[File]:
    """One file for each calculation that has an answer, named after it."""
    return [
        File(f"{e.id}.py", _FORM + form_file(replace(task, exercises=(e,)), answers).encode())
        for e in task.exercises
        if e.calculation and any(answers.get(name, "").strip() for name in e.names)
    ]


def accept(site: Site, task: Task, pupil: Student, files: Sequence[File]) -> Attempt:
    """The attempt, on disk and in line to be graded."""
    book = site.book
    with book.write():  # one transaction, so that uploads at the same instant cannot pass a limit
        assignment = site.assignments.get(pupil.class_id, task)
        attempts = book.attempts(pupil.id, task.id)
        if attempts and attempts[-1].digest == files_digest(files):
            attempt = attempts[-1]  # a double click, or an answer lost on the way
        else:
            _refuse_if_barred(assignment, pupil, attempts)
            _refuse_if_full(site, pupil, files)
            attempt = book.hand_in(pupil.id, task.id, files)
    if attempt.pending or attempt.retry:
        site.graders.add([attempt])
    return attempt


def _refuse_if_barred(assignment: Assignment, pupil: Student, attempts: Sequence[Attempt]) -> None:
    if assignment.state(pupil.id) != "open":
        raise Refusal(403, _("This assignment is closed, so your work was not handed in."))
    if assignment.left(attempts) == 0:
        raise Refusal(403, _("You have no attempt left, so your work was not handed in."))


def _refuse_if_full(site: Site, pupil: Student, files: Sequence[File]) -> None:
    sql = (
        "SELECT total(length(data)) FROM files JOIN attempts ON attempts.id = attempt_id"
        " WHERE student_id = ?"
    )
    if site.book.read(sql, pupil.id)[0][0] + sum(len(file.data) for file in files) > MOST_KEPT:
        text = _("Your attempts would take more than {mb} MB in all.", mb=MOST_KEPT // 10**6)
        raise Refusal(413, text)
