"""Work that was handed in elsewhere: an LMS's zip, or a gradebook made by `grader batch`."""

import zipfile
from typing import IO

from starlette.responses import Response

from grader.classroom.batch import Options, take_in
from grader.classroom.records import Class
from grader.errors import InputError
from grader.i18n import Catalogue
from grader.portal import transfer
from grader.portal.access import Routes
from grader.portal.assignments import Assignment, Rules
from grader.portal.enrolment import LONGEST_NAME, clean_name
from grader.portal.refusals import not_found
from grader.portal.views.board import BOARD, board_address
from grader.portal.visit import Visit, redirect

_ = Catalogue("portal")

routes = Routes("teacher")

MOST_BYTES = 500_000_000


@routes.get("/teacher/import")
def page(visit: Visit) -> Response:
    tasks = visit.site.course.tasks.values()
    return visit.page("import.html", tasks=tasks, variants=any(t.has_variants for t in tasks))


@routes.post("/teacher/import/zip", again=page, most_bytes=MOST_BYTES)
def grade_zip(visit: Visit) -> Response:
    """Each zip makes a class of its own: an LMS's numbers belong to one assignment."""
    site = visit.site
    task = site.course.task(visit.choice("task", site.course.tasks))
    source = _zip(visit)
    zip_name = (visit.uploads("zip")[0].filename or "").removesuffix(".zip")[:LONGEST_NAME]
    name = clean_name(visit.text("name").strip() or zip_name or task.id)
    rules = Rules(variants=bool(visit.text("variants")) and task.has_variants)
    group = site.book.add_class(name)
    try:
        site.assignments.save(group.id, task.id, rules)
        take_in(site.book, group.id, task, source, Options(roster=visit.upload("roster")))
    except BaseException:
        site.book.delete_class(group.id)
        raise
    return _grade(visit, site.assignments.get(group.id, task))


@routes.get(BOARD + "/files")
def files(visit: Visit, group: Class, assignment: Assignment) -> Response:
    _only_batches(visit, assignment)
    entries = visit.site.book.ledger(group.id, assignment.task.id)
    return visit.page("files.html", group=group, assignment=assignment, entries=entries)


@routes.post(BOARD + "/files", again=files, most_bytes=MOST_BYTES)
def add_zip(visit: Visit, group: Class, assignment: Assignment) -> Response:
    """Late work, or the same zip with a choice between a pupil's rival files."""
    _only_batches(visit, assignment)
    chosen = tuple(path for path in visit.form.getlist("chosen") if isinstance(path, str))
    options = Options(roster=visit.upload("roster"), chosen=chosen, add=True)
    visit.site.assignments.save(group.id, assignment.task.id, assignment.rules)
    take_in(visit.site.book, group.id, assignment.task, _zip(visit), options)
    return _grade(visit, assignment)


def _only_batches(visit: Visit, assignment: Assignment) -> None:
    """A zip names people in its own way, and would add a double of each pupil who has a code."""
    if not visit.site.is_batch(assignment):
        raise not_found()


def _grade(visit: Visit, assignment: Assignment) -> Response:
    site = visit.site
    attempts = site.book.class_attempts(assignment.class_id, assignment.task.id)
    site.graders.add([attempt for attempt in attempts if attempt.pending], bulk=True)
    return redirect(board_address(assignment))


@routes.post("/teacher/import/gradebook", again=page, most_bytes=MOST_BYTES)
def open_gradebook(visit: Visit) -> Response:
    site = visit.site
    class_ids = transfer.take_in(site.book, _file(visit, "gradebook"))
    site.graders.add(site.book.pending(), bulk=True)
    found = [a for id in class_ids for a in site.assignments.of_class(id, site.course)]
    return redirect(board_address(found[0]) if len(found) == 1 else "/teacher")


def _zip(visit: Visit) -> IO[bytes]:
    if not zipfile.is_zipfile(file := _file(visit, "zip")):
        raise InputError(_("This is not a whole zip. Download it again from your LMS."))
    file.seek(0)
    return file


def _file(visit: Visit, name: str) -> IO[bytes]:
    for upload in visit.uploads(name):
        return upload.file
    raise InputError(_("Choose a file."))
