"""The teacher's first page, the screen to project, and the portal's own upkeep."""

import time
from contextlib import suppress

from starlette.responses import Response

from grader.portal import transfer
from grader.portal.access import Routes
from grader.portal.qr import qr_image
from grader.portal.visit import Visit, download

routes = Routes("teacher")


@routes.get("/teacher")
def home(visit: Visit) -> Response:
    site = visit.site
    classes = [
        (c, len(site.book.students(c.id)), site.assignments.of_class(c.id, site.course))
        for c in site.book.classes()
    ]
    return visit.page("teacher.html", classes=classes)


@routes.get("/teacher/address")
def address(visit: Visit) -> Response:
    return visit.page("address.html", addresses=visit.site.addresses.shared, qr=qr_image)


@routes.get("/teacher/backup")
def backup(visit: Visit) -> Response:
    return download(time.strftime("gradebook-%Y-%m-%d.sqlite"), transfer.backup(visit.site.book))


@routes.post("/teacher/link")
def new_link(visit: Visit) -> Response:
    visit.site.accounts.renew_teacher_key(keep=visit.session)
    return visit.page("link.html", link=visit.site.teacher_link)


@routes.post("/teacher/sign-out")
def sign_out(visit: Visit) -> Response:
    visit.site.accounts.sign_out(visit.session)
    visit.site.accounts.retire_teacher_key()
    with suppress(OSError):  # the terminal may be gone
        visit.site.tell_link()
    return visit.signed_in("teacher", "", 0, "/teacher/enter")
