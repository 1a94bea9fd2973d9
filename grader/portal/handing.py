"""From a student's files, pasted code and typed answers to an attempt on disk.

The last attempt usually counts, so a slip must not replace good work. What answers nothing is
refused, and what would lose earlier answers gets a question. Neither uses an attempt.
"""

import io
import zipfile
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath

from msgspec import Struct

from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text
from grader.course.records import Task
from grader.kinds import form, form_fields, has_python_file, is_attachment, kind_of
from grader.kinds.grading import HandIn, read_hand_in
from grader.portal.adding_files import answered, answered_apart, on_top_of, read_if_possible
from grader.portal.assignments import Assignment
from grader.portal.refusals import Refusal
from grader.portal.site import Site
from grader.python import File, Submission, is_submission_name, read_header
from grader.python.files import MAX_BYTES, open_all
from grader.school.intake.choice import refuse_rivals
from grader.school.intake.sources import work_in
from grader.school.records import Attempt, Student
from grader.school.store import files_digest

_ = Catalogue("portal")

MOST_KEPT = 100_000_000  # The most bytes that are kept of one student's hand-ins together.


class Sent(Struct, frozen=True, kw_only=True):
    """What the student sent from the assignment's page."""

    files: list[File] = []
    pasted: str = ""
    editors: list[File] = []  # the code of the page's editors, if neither of those is given
    edits: dict[str, str]  # Only the fields that were changed on that page. An emptied one is "".
    on_clash: str  # the reply to a Confirmation: "file", "form", or none yet
    on_lack: str  # The reply to the other Confirmation: "keep" or "drop".


class Confirmation(Refusal):
    """Nothing is handed in until the student has picked one of `replies`."""

    def __init__(self, text: Text, field: str, replies: Mapping[str, Text]) -> None:
        super().__init__(409, text)
        self.field, self.replies = field, replies


def last_files(site: Site, student: Student, task: Task) -> tuple[File, ...]:
    attempts = site.book.attempts(student.id, task.id)
    return site.book.files(attempts[-1].id) if attempts else ()


def assemble(site: Site, assignment: Assignment, student: Student, sent: Sent) -> list[File]:
    """The attempt's files. Raises InputError or a Confirmation, before it costs an attempt."""
    task = assignment.task
    last_code, last_form = form.split(last_files(site, student, task))
    last_typed = last_form.answers
    typed = {name: text for name, text in (last_typed | sent.edits).items() if text}
    uploaded = _uploaded(sent, task)
    new_code = uploaded or sent.editors
    if not (new_code or typed or (last_code and sent.edits)):
        raise InputError(_("There is nothing to hand in. Choose a file, or write your work."))
    # Correcting one answer in the form must not lose the marks of the last file.
    code = new_code or last_code
    before = read_if_possible(last_code, task)
    now = read_if_possible(new_code, task) if new_code else before
    if uploaded:
        _check(uploaded, now, assignment)
    if new_code and not now:
        read_hand_in(new_code, task)  # This raises, and tells the student what cannot be read.
    done = answered(now, task)
    left = {name: text for name, text in typed.items() if text == last_typed.get(name)}
    # Answers left in the form do not make up for a new file that answers nothing.
    if not (done or (typed and (typed != left or code == last_code))):
        raise InputError(_nothing_answered(task))
    if new_code and now:
        for name in _file_wins(task, before, now.submission, left, sent.on_clash):
            del typed[name]
        if lacking := answered(before, task) - done - typed.keys():
            code = _keep_or_drop(task, last_code, new_code, lacking, sent.on_lack)
    # Drawing a student's own numbers is slow, and only a form needs to say whose they are.
    owner = site.task_for(assignment, student).student if typed else None
    return form.join(code, form.Form(typed, owner))


def _uploaded(sent: Sent, task: Task) -> list[File]:
    """The files, with each zip unpacked, or else the pasted code."""
    if not sent.pasted.strip():
        return [found for file in sent.files for found in _unpacked(file, task)]
    if sent.files:
        raise InputError(_("Hand in a file or pasted code, not both."))
    name = f"{task.id}.py"
    # The file's header may still say which exercise it is for.
    if not (has_python_file(task) or task.modules):
        name = f"pasted{PurePosixPath(task.with_own_file[0].file).suffix}"
    return [File(name, sent.pasted.encode(errors="replace"))]


def _unpacked(file: File, task: Task) -> list[File]:
    if not file.name.lower().endswith(".zip") or is_attachment(file, task):
        return [file]
    if not zipfile.is_zipfile(archive := io.BytesIO(file.data)):
        raise InputError(_("`{name}` is not a whole zip. Make it again.", name=file.name))
    return work_in(archive, file.name, lambda inner: is_attachment(inner, task), MAX_BYTES)


def _check(files: Sequence[File], hand_in: HandIn | None, assignment: Assignment) -> None:
    """Refuse files that are no work, or that answer another assignment."""
    course, task = assignment.course, assignment.task
    if task.with_own_file:
        for doubt in (hand_in or read_hand_in(files, task)).doubts.values():
            raise InputError(doubt)
    elif not answered_apart(hand_in, task) and not any(
        is_submission_name(document.name) for document in open_all(files)[0]
    ):
        raise InputError(_("Hand in a `.py` file or a notebook (`.ipynb`)."))
    other = course.tasks.get(read_header(files).task or "")
    if other and {e.id for e in other.everything}.isdisjoint(e.id for e in task.exercises):
        raise InputError(_("This file answers `{other}`, not `{id}`.", other=other.id, id=task.id))
    refuse_rivals(files, task)


def _nothing_answered(task: Task) -> Text:
    text = _(
        "This answers nothing yet, so it was not handed in and used no attempt. "
        "Check that you saved your work, and chose the right file."
    )
    names = [name for e in task.exercises for name in e.names]
    if not names:
        return text
    listed = ", ".join(f"`{name}`" for name in names[:6]) + ("…" if names[6:] else "")
    return _("{reason} A file must use these exact names: {names}.", reason=text, names=listed)


def _file_wins(
    task: Task, before: HandIn | None, now: Submission, left: Mapping[str, str], reply: str
) -> list[str]:
    """The fields to empty. An answer changed in the file, but `left` in the form as the last
    attempt had it, is a clash: only the student knows which of the two is meant."""
    clashes = []
    for exercise in task.exercises:
        for field in form_fields(exercise):
            meaning = partial(kind_of(exercise).meaning, exercise, field.name)
            text = now.written.get(field.name, "")
            changed = not (before and text == before.submission.written.get(field.name))
            if (
                field.name in left
                and changed
                and meaning(text) not in (None, meaning(left[field.name]))
            ):
                clashes.append(field)
    replies = {"file": _("Use my file's answers"), "form": _("Use the form's answers")}
    if clashes and reply not in replies:
        prompts = [_("“{prompt}”", prompt=field.prompt) for field in clashes]
        question = _(
            "Nothing is handed in yet. Your file and the form give different answers for {names}.",
            names=_listed(prompts),
        )
        raise Confirmation(question, "on_clash", replies)
    return [field.name for field in clashes] if reply == "file" else []


def _keep_or_drop(
    task: Task, last: list[File], new: list[File], lacking: Collection[str], reply: str
) -> list[File]:
    if reply == "drop":
        return new
    both = on_top_of(last, new, task)
    if both and reply == "keep":
        return both
    titles = []
    for exercise in task.everything:
        asked = [*exercise.names, *filter(None, [exercise.file])]
        if names := [name for name in asked if name in lacking]:
            whole = len(names) == len(asked)
            part = _("{title} ({names})", title=exercise.title, names=f"`{'`, `'.join(names)}`")
            titles.append(exercise.title if whole else part)
    text = _(
        "Nothing is handed in yet. Your last attempt had work that this one lacks: {titles}.",
        titles=_listed(titles),
    )
    replies = {"keep": _("Keep that work, and hand in"), "drop": _("Hand in without it")}
    if not both:
        del replies["keep"]
        text = _("{reason} To keep it, hand in all your files together.", reason=text)
    raise Confirmation(text, "on_lack", replies)


def _listed(texts: Sequence[Text]) -> Text:
    return Text(", ".join(text.en for text in texts), ", ".join(text.fr for text in texts))


def accept(site: Site, task: Task, student: Student, files: Sequence[File]) -> Attempt:
    """The attempt, on disk and in line to be graded."""
    book = site.book
    # In one transaction, two uploads at the same instant cannot both pass a limit.
    with book.write():
        assignment = site.assignments.get(student.class_id, task, student)
        attempts = book.attempts(student.id, task.id)
        if attempts and attempts[-1].digest == files_digest(files):
            attempt = attempts[-1]  # The student clicked twice, or our answer was lost on the way.
        else:
            refuse_if_barred(assignment, student, attempts)
            _refuse_if_full(site, student, files)
            attempt = book.hand_in(student.id, task.id, files)
    if attempt.pending or attempt.retry:
        site.graders.add([attempt])
    return attempt


def refuse_if_barred(assignment: Assignment, student: Student, attempts: Sequence[Attempt]) -> None:
    if assignment.state(student.id) != "open":
        raise Refusal(403, _("This assignment is closed, so your work was not handed in."))
    if assignment.left(attempts) == 0:
        raise Refusal(403, _("You have no attempt left, so your work was not handed in."))


def _refuse_if_full(site: Site, student: Student, files: Sequence[File]) -> None:
    if site.book.bytes_kept(student.id) + sum(len(file.data) for file in files) > MOST_KEPT:
        text = _("Your attempts would take more than {mb} MB in all.", mb=MOST_KEPT // 10**6)
        raise Refusal(413, text)
