"""The teacher's first page, the screen to project, and the portal's own upkeep."""

import time
from contextlib import suppress

from starlette.responses import Response

from grader.portal import data_folder
from grader.portal.access import for_first_teacher, for_teachers
from grader.portal.visit import Visit, download, redirect
from grader.school.store import transfer

MOST_BACKUP_BYTES = 20_000_000_000


@for_teachers.get("/teacher")
def home(visit: Visit) -> Response:
    site = visit.site
    taught = site.book.classes_of(visit.teacher.id)
    classes = [
        (c, len(site.book.students(c.id)), site.assignments.of_class(c.id))
        for c in taught
        if not c.archived
    ]
    archived = [group for group in taught if group.archived]
    is_new = visit.teacher.is_first and not site.book.classes()
    elsewhere = data_folder.elsewhere(site.book.path.parent) if is_new else []
    return visit.page("teacher.html", classes=classes, archived=archived, elsewhere=elsewhere)


@for_teachers.get("/teacher/address")
def address(visit: Visit) -> Response:
    return visit.page("address.html", addresses=visit.site.addresses.shared)


@for_first_teacher.get("/teacher/backup")
def backup(visit: Visit) -> Response:
    size, pieces = transfer.backup(visit.book)
    response = download(time.strftime("gradebook-%Y-%m-%d.sqlite"), pieces)
    # With the length, the browser can report a download that was cut short.
    response.headers["Content-Length"] = str(size)
    return response


@for_first_teacher.post("/teacher/restore", again=home, most_bytes=MOST_BACKUP_BYTES)
def restore(visit: Visit) -> Response:
    site, file = visit.site, visit.upload("backup")
    if site.book.classes():
        visit.confirm()
    transfer.restore(site.book, file)
    site.unconfirmed.clear()
    site.graders.add_pending()
    site.lti.refresh()
    return redirect("/teacher?done=restored")


@for_first_teacher.post("/teacher/link")
def new_link(visit: Visit) -> Response:
    visit.site.accounts.renew_teacher_key(keep=visit.session)
    return visit.page("link.html", link=visit.site.teacher_link)


@for_teachers.post("/teacher/sign-out")
def sign_out(visit: Visit) -> Response:
    visit.book.end_session(visit.session)
    if visit.teacher.is_first:
        visit.site.accounts.retire_teacher_key()
        with suppress(OSError):  # The terminal may be gone.
            visit.site.tell_link()
    return visit.signed_in("teacher", "", 0, "/teacher/enter")
