"""The assignment's page, and handing in from it."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from starlette.responses import Response

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.core.results import Result
from grader.course.records import Exercise
from grader.kinds import (
    answer_files,
    code_fields,
    form,
    form_fields,
    has_python_file,
    is_attachment,
    kind_of,
)
from grader.portal import chosen, feedback, handing
from grader.portal.access import WORK, for_students
from grader.portal.assignments import Assignment
from grader.portal.refusals import Refusal
from grader.portal.visit import Later, Visit, redirect, reply
from grader.portal.workspace import answers, reopening
from grader.portal.workspace.places import places_of
from grader.python import File
from grader.python.files import base_name
from grader.reports import python_text
from grader.reports.statement import sections
from grader.school.records import Attempt

_ = Catalogue("portal")


ANSWER = "answer-"  # It starts the name of each field.
SHOWN = "shown-"  # It starts the name of the last attempt's answer, if the page showed that.


@for_students.get(WORK)
def work(
    visit: Visit, assignment: Assignment, question: handing.Confirmation | None = None
) -> Response:
    site, student = visit.site, visit.student
    course, task = assignment.course, site.task_for(assignment, student)
    starters = answers.starters(course, task, visit.lang)
    drafts = site.book.drafts(student.id, task.id)
    results = _results(visit, assignment)
    nonce = visit.request.state.nonce = secrets.token_urlsafe(16)
    settings = {
        "address": f"/work/{task.id}",
        "nonce": nonce,
        "storage": f"grader/{site.id}/{student.id}/{task.id}/",
        "drafts": {name: {"text": d.text, "stamp": d.stamp} for name, d in drafts.items()},
    }
    return visit.page(
        "work.html",
        **results,
        # The page has a control for each answer, so the statement need not name variables.
        sections=[replace(section, questions=[]) for section in sections(task, visit.lang)],
        kind_of=kind_of,
        form_fields=form_fields,
        given_code=_given_code,
        first_call=_first_call,
        starters=starters,
        texts=results["as_handed"] | {name: draft.text for name, draft in drafts.items()},
        is_begun=bool(results["entry"] or drafts),
        settings=settings,
        longest=answers.LONGEST,
        carried=chosen.carried_fields(visit),
        question=question,
        solutions=feedback.solutions(site, assignment, student),
        has_python_file=has_python_file(task),
        own_files=[
            n for n in answer_files(task) if n != f"{task.id}.py" or not has_python_file(task)
        ],
        most_bytes=chosen.MOST_BYTES,
        too_large=chosen.too_large(),
    )


def _given_code(exercise: Exercise) -> str:
    """What the student's Python code may use without defining it."""
    if not any(field.language == "python" for field in code_fields(exercise)):
        return ""
    data = (f"{name} = {python_text.literal(value)}" for name, value in exercise.given.items())
    return python_text.spaced([*(part.source for part in exercise.provided), *data])


def _first_call(exercise: Exercise) -> str:
    """The line for trying a call starts with the shortest example that should give no error."""
    calls = (example.call.source.strip() for example in exercise.examples if not example.raises)
    return min((call for call in calls if "\n" not in call), key=len, default="")


def _results(visit: Visit, assignment: Assignment) -> dict[str, Any]:
    """What the page shows of the last attempt."""
    site, student, level = visit.site, visit.student, assignment.level
    task = site.task_for(assignment, student)
    standing = feedback.standing(site, assignment, student, level)
    entry = standing.entries[-1] if standing.entries else None
    attempt = entry and site.book.attempt(entry.id)
    files = site.book.files(attempt.id) if attempt else ()
    code, typed = form.split(files)
    result = feedback.result(site, attempt, level) if attempt else None
    course = assignment.course
    handed = reopening.reopened(course, task, files)
    editors = reopening.editors_of(task, code)
    written = {name: text for name, text in handed.items() if name not in typed.answers}
    places = places_of(result, editors, written) if result else {}
    # A note on the file goes with the exercise that holds its line, or else with the first.
    fields, notes = answers.fields_of(task), defaultdict(list)
    for note in result.notes if result else ():
        place = places.get(note.line or 0)
        notes[fields[place.field][0].id if place else task.exercises[0].id].append(note)
    return {
        "task": task,
        "standing": standing,
        "entry": entry,
        "level": level,
        "result": result and _without_folders(result),
        "decisions": feedback.decisions(standing.row, attempt, assignment.marking)
        if attempt
        else {},
        "places": places,
        "notes_of": notes,
        "worked_on": {fields[name][0].id for name in handed if name in fields},
        "as_handed": answers.starters(course, task, visit.lang) | handed,
        "from_draft": bool(attempt and attempt.origin == "draft"),
        "shown": {f.name: typed.answers.get(f.name, "") for f in form_fields(*task.exercises)},
        "from_file": any(f.name not in editors and not is_attachment(f, task) for f in code),
    }


def _without_folders(result: Result) -> Result:
    parts = tuple(replace(part, file=base_name(part.file)) for part in result.source.parts)
    return replace(result, source=replace(result.source, parts=parts))


@for_students.get(WORK + "/results")
def results(visit: Visit, assignment: Assignment) -> Response | Later:
    """It waits a little for an attempt that is being graded."""
    attempts = visit.book.attempts(visit.student.id, assignment.task.id)
    if attempts and attempts[-1].pending and assignment.level != "none" and not visit.waited:
        return Later(visit.site.graders.watch(attempts[-1].id))
    values = _results(visit, assignment)
    waiting = bool(values["entry"]) and values["entry"].state == "pending"
    return reply({"html": visit.html("results.html", **values), "waiting": waiting})


@for_students.post(WORK + "/hand-in", most_bytes=answers.MOST_SENT)
def hand_in_typed(visit: Visit, assignment: Assignment) -> Response:
    """What the script sends: every field of the page. It then asks for the results."""
    texts = visit.json("answers", dict[str, str])
    try:
        _hand_in(visit, assignment, _typed_work(visit, assignment, texts))
    except handing.Confirmation as question:
        replies = {name: label[visit.lang] for name, label in question.replies.items()}
        text = question.text[visit.lang].replace("`", "")
        asked = {"text": text, "field": question.field, "replies": replies}
        return reply({"question": asked})
    return reply({})


@for_students.post(WORK, again=work, most_bytes=chosen.MOST_SENT)
def hand_in_form(visit: Visit, assignment: Assignment) -> Response:
    """What the form sends: files, or the fields if the browser runs no script."""
    files = chosen.chosen_files(visit)
    if chosen.are_too_large(files):
        raise Refusal(413, chosen.too_large())
    task = assignment.task
    pasted = visit.text("code")
    # A picture answers no exercise of code, so it goes with what the editors hold.
    attached = files if all(is_attachment(file, task) for file in files) else []
    files = [] if attached else files
    with_files = files or pasted.strip() or (visit.text("from") == "files" and not attached)
    texts = {
        name: ",".join(map(str, filter(None, values))).replace("\r\n", "\n")
        for name, (_exercise, field) in answers.fields_of(task).items()
        if (values := visit.form.getlist(ANSWER + name))
        and not (with_files and field.control == "code")
    }
    sent = replace(_typed_work(visit, assignment, texts, attached), files=files, pasted=pasted)
    if attached and pasted.strip():
        raise InputError(_("Hand in a file or pasted code, not both."))
    # A field that is still as the page showed it must not undo what was typed on another page.
    edits = {
        name: text
        for name, text in sent.edits.items()
        if SHOWN + name not in visit.form or text != visit.text(SHOWN + name).replace("\r\n", "\n")
    }
    try:
        attempt = _hand_in(visit, assignment, replace(sent, edits=edits))
    except handing.Confirmation as question:
        visit.status, visit.error = question.code, question.text
        return work(visit, assignment, question)
    return redirect(f"/work/{task.id}/attempts/{attempt.id}")


def _typed_work(
    visit: Visit, assignment: Assignment, texts: dict[str, str], attached: Sequence[File] = ()
) -> handing.Sent:
    site, task = visit.site, assignment.task
    if any(len(text) > answers.LONGEST for text in texts.values()):
        raise answers.too_long()
    course = assignment.course
    code = answers.code_files(course, task, texts)
    # If the editors still show the last attempt unchanged, its own files are handed in again.
    last = form.split(handing.last_files(site, visit.student, task))[0]
    if code and code == answers.code_files(course, task, reopening.reopened(course, task, last)):
        code = last
    if code or attached:
        code = answers.with_attachments(task, code or last, [*last, *attached])
    names = (field.name for field in form_fields(*task.exercises))
    return handing.Sent(
        editors=code,
        edits={name: texts[name].strip() for name in names if name in texts},
        on_clash=visit.text("on_clash"),
        on_lack=visit.text("on_lack"),
    )


def _hand_in(visit: Visit, assignment: Assignment, sent: handing.Sent) -> Attempt:
    site, student, task = visit.site, visit.student, assignment.task
    if not site.uploads.take(student.id):
        raise Refusal(429, _("That is too fast, so nothing was handed in. Try again in a minute."))
    try:
        files = handing.assemble(site, assignment, student, sent)
    except handing.Confirmation:
        # A question is pointless when no reply would be accepted.
        handing.refuse_if_barred(assignment, student, site.book.attempts(student.id, task.id))
        raise
    return handing.accept(site, task, student, files)


@for_students.get(WORK + "/attempts/{attempt}/answers")
def reopen(visit: Visit, assignment: Assignment, attempt: Attempt) -> Response:
    course, task = assignment.course, assignment.task
    files = visit.book.files(attempt.id)
    return reply(reopening.written(task, files) | reopening.reopened(course, task, files))
