"""What every request goes through on its way to a view: who asks, from where, and how much."""

import asyncio
import inspect
import logging
import os
import secrets
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from grader.core.errors import CourseError, GraderError, InputError
from grader.core.i18n import Catalogue, Text, printable
from grader.portal import chosen, projector
from grader.portal.access import Endpoint, Stranger, View, admit
from grader.portal.codes_and_sessions import form_token
from grader.portal.refusals import Refusal, too_large
from grader.portal.site import Site
from grader.portal.visit import LANGUAGE_COOKIE, Later, Visit, redirect
from grader.python.files import MAX_FILES

_ = Catalogue("portal")

WAIT_SECONDS = 3.0  # After this wait for a result, the student gets a page that says to be patient.
CODE_FIELD = "personal-code"  # This field signs a student in, from the form that holds their work.

log = logging.getLogger(__name__)


def guarded(site: Site, endpoint: Endpoint) -> Callable[[Request], Awaitable[Response]]:
    async def handle(request: Request) -> Response:
        visit = Visit(site, request)
        try:
            response = await (_get if endpoint.method == "GET" else _post)(visit, endpoint)
        except Stranger:
            late = "" if endpoint.method == "GET" else "?lost=1"
            door = "/sign-in" if endpoint.role == "student" else "/teacher/enter"
            response = redirect(door + late)
        except ClientDisconnect:
            response = Response(status_code=400)
        except Exception as error:
            response = problem(visit, *_explain(visit, error))
        finally:
            await request.close()
        if visit.new_session:
            visit.set_cookie(response, visit.cookie_name("student"), visit.new_session, None)
        if "lang" in visit.query:
            visit.set_cookie(response, LANGUAGE_COOKIE, visit.lang, 365 * 24 * 3600)
        request.state.teacher = visit.as_teacher
        return response

    return handle


def problem(visit: Visit, status: int, text: Text) -> Response:
    visit.status = status
    return visit.page("problem.html", text=text)


def _explain(visit: Visit, error: Exception) -> tuple[int, Text]:
    teacher = visit.role == "teacher"
    if isinstance(error, InputError) and (teacher or not isinstance(error, CourseError)):
        return error.code if isinstance(error, Refusal) else 400, error.text
    if isinstance(error, HTTPException):  # The form's parser raises these.
        return 400, _("What was sent cannot be read, or has too many files. Nothing was kept.")
    log.error(
        "%s",
        printable(f"{type(error).__name__}: {error}"),
        exc_info=error if os.environ.get("GRADER_DEBUG") else None,
    )
    # The details may hold paths, or a hidden case.
    if isinstance(error, GraderError) and teacher:
        return 503, error.text
    return 500, _("The portal could not do this. Try again; its terminal tells the teacher why.")


async def _get(visit: Visit, endpoint: Endpoint) -> Response:
    def answer() -> Response | Later:
        admit(visit, endpoint.role)
        if visit.as_student and not visit.waited:
            visit.site.count_page(visit.as_student)
        if projector.must_cover(visit, endpoint.path):
            return visit.page("hidden.html")
        return _call(endpoint.view, visit)

    while isinstance(response := await run_in_threadpool(answer), Later):
        if response.future:
            await asyncio.wait([asyncio.wrap_future(response.future)], timeout=WAIT_SECONDS)
        visit.waited = True
    return response


async def _post(visit: Visit, endpoint: Endpoint) -> Response:
    # A form is read only for someone who is signed in, or if it may hold a student's work.
    holds_work = endpoint.role == "student" and endpoint.again is not None
    try:
        await run_in_threadpool(admit, visit, endpoint.role)
    except (Stranger, Refusal):
        if not holds_work:
            raise
    if endpoint.role != "lms":
        _check_origin(visit)
    _check_size(visit.request, endpoint.most_bytes)
    visit.form = await visit.request.form(max_files=MAX_FILES, max_part_size=endpoint.most_bytes)
    response = await run_in_threadpool(_submit_work if holds_work else _submit, visit, endpoint)
    assert isinstance(response, Response)
    return response


def _has_token(visit: Visit) -> bool:
    sent = visit.text("token").encode(errors="replace")
    return secrets.compare_digest(sent, form_token(visit.session).encode())


def _submit_work(visit: Visit, endpoint: Endpoint) -> Response | Later:
    """If the student's session has ended, a page keeps their work and asks for their code.
    Another student may have signed in on that computer since, so the cookie does not tell."""
    if code := visit.text(CODE_FIELD):
        task = visit.request.path_params.get("assignment", "")
        try:
            visit.new_session = visit.site.accounts.sign_in_student(code, task)
        except Refusal as refusal:
            visit.error = refusal.text
    if not visit.error and (visit.new_session or (visit.session and _has_token(visit))):
        with suppress(Stranger):
            return _submit(visit, endpoint)
    visit.status = 403
    fields = [
        (name, value)
        for name, value in visit.form.multi_items()
        if isinstance(value, str) and name not in ("token", "carried", CODE_FIELD)
    ]
    carried = chosen.carried_fields(visit)
    return visit.page("resend.html", fields=fields, carried=carried, code_field=CODE_FIELD)


def _submit(visit: Visit, endpoint: Endpoint) -> Response | Later:
    if visit.session and not (visit.new_session or _has_token(visit)):
        raise Refusal(403, _("This page is out of date, so nothing was done. Load it again."))
    admit(visit, endpoint.role)  # The session may have ended while a long upload arrived.
    if visit.group and visit.group.archived and not endpoint.when_archived:
        raise Refusal(409, _("Nothing was done: an archived class cannot be changed."))
    try:
        with visit.book.decided_by(visit.teacher.id) if visit.as_teacher else nullcontext():
            return _call(endpoint.view, visit)
    except GraderError as error:
        if not endpoint.again:
            raise
        visit.status, visit.error = _explain(visit, error)
        return _call(endpoint.again, visit)


def _call(view: View, visit: Visit) -> Response | Later:
    wanted = inspect.signature(view).parameters
    return view(visit, **{name: value for name, value in visit.records.items() if name in wanted})


def _check_origin(visit: Visit) -> None:
    """Forms come from our own pages. This also covers signing in, where there is no token yet."""
    headers = visit.request.headers
    host = headers.get("host", "")
    ours = (None, f"http://{host}", f"https://{host}", visit.site.addresses.public or None)
    if headers.get("origin") not in ours or headers.get("sec-fetch-site") == "cross-site":
        raise Refusal(403, _("This form was sent from another site, so nothing was done."))


def _check_size(request: Request, most: int) -> None:
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        raise Refusal(411, _("What is sent must state its length."))
    if int(length) > most:
        raise Refusal(413, chosen.too_large() if most == chosen.MOST_SENT else too_large(most))
