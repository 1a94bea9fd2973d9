"""What anyone may ask for: the sign-in pages, the health check, the stylesheet and scripts."""

import shutil

from starlette.responses import PlainTextResponse, Response

from grader.portal import assets, dates
from grader.portal.access import for_anyone
from grader.portal.codes_and_sessions import TEACHER_SECONDS
from grader.portal.refusals import not_found
from grader.portal.visit import Visit

MOST_BYTES = 2000
LEAST_FREE_BYTES = 100_000_000


@for_anyone.get("/sign-in")
def sign_in_page(visit: Visit) -> Response:
    return visit.page("sign-in.html")


@for_anyone.post("/sign-in", again=sign_in_page, most_bytes=MOST_BYTES)
def sign_in(visit: Visit) -> Response:
    token = visit.site.accounts.sign_in_student(visit.text("code"))
    return visit.signed_in("student", token, None, "/")


@for_anyone.get("/teacher/enter")
def enter_page(visit: Visit) -> Response:
    has_accounts = any(teacher.login for teacher in visit.book.teachers())
    return visit.page("enter.html", has_accounts=has_accounts)


@for_anyone.post("/teacher/enter", again=enter_page, most_bytes=MOST_BYTES)
def enter(visit: Visit) -> Response:
    site, client = visit.site, visit.request.client
    key = visit.text("key").rpartition("#")[2].strip()  # The teacher may paste the whole link.
    token = site.accounts.sign_in_teacher(key, client.host if client else "")
    if not site.book.setting("zone") and visit.text("zone") in dates.zones():
        site.book.remember("zone", visit.text("zone"))
    return visit.signed_in("teacher", token, TEACHER_SECONDS, "/teacher")


@for_anyone.get("/health")
def health(visit: Visit) -> Response:
    """For a monitor. A gradebook that cannot be read gives the gate's page of error."""
    site = visit.site
    site.book.teachers()
    if shutil.disk_usage(site.book.path.parent).free < LEAST_FREE_BYTES:
        return PlainTextResponse("the disk is full\n", 503)
    if not site.graders.is_running:
        return PlainTextResponse("grading has stopped\n", 503)
    return PlainTextResponse("ok\n")


@for_anyone.get("/assets/{run}/{name}")
def asset(visit: Visit, name: str) -> Response:
    if name not in assets.SOURCES and name not in assets.WORKSPACE:
        raise not_found()
    headers = {"Cache-Control": "max-age=86400, immutable", "Vary": "Accept-Encoding"}
    if name in assets.WORKSPACE and "gzip" in visit.request.headers.get("accept-encoding", ""):
        data, headers["Content-Encoding"] = assets.compressed(name), "gzip"
    else:
        data = assets.content(name, visit.site.courses.first)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(data, headers=headers, media_type=kind)


@for_anyone.get("/one-code")
def one_code_page(visit: Visit) -> Response:
    return visit.page("one-code.html", code="")


@for_anyone.post("/one-code", again=one_code_page, most_bytes=MOST_BYTES)
def join_codes(visit: Visit) -> Response:
    """One code for several classes. `codes_and_sessions` says why students make it."""
    book = visit.book
    typed = [code for code in visit.form.getlist("code") if isinstance(code, str) and code.strip()]
    code, students = visit.site.accounts.join_codes(typed)
    classes = [book.class_name(student.class_id) for student in students]
    return visit.page("one-code.html", code=code, classes=classes)
