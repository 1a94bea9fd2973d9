"""What an LMS sends people to, and asks for. These routes have no session yet."""

from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlencode

from starlette.responses import JSONResponse, Response

from grader.core.errors import InputError
from grader.core.i18n import LANGUAGES, Catalogue
from grader.portal.access import for_lms
from grader.portal.lti import client, people, registration, signing
from grader.portal.lti.logins import LOGIN_SECONDS, refused
from grader.portal.lti.messages import Launch, role_in_course
from grader.portal.refusals import Refusal
from grader.portal.visit import LANGUAGE_COOKIE, Visit, redirect
from grader.school.store.lti import Platform

_ = Catalogue("portal")


MOST_BYTES = 200_000
# It is as short for teachers: the LMS vouches for them today, not for a month.
SESSION_SECONDS = 12 * 3600
_HINTS = ("login_hint", "lti_message_hint")  # They mean something only to the platform.


@for_lms.get("/lti/keys")
def keys(visit: Visit) -> Response:
    return JSONResponse(signing.public_keys(visit.book))


@for_lms.get("/lti/register/{name}")
def register(visit: Visit, name: str) -> Response:
    site, query = visit.site, visit.query
    registration.invited(site.book, name)
    if not (url := query.get("openid_configuration")):
        raise InputError(_("Do not open this link yourself: paste it into the LMS."))
    token = query.get("registration_token", "")
    platform = registration.register(site.book, name, url, token, site.lti.urls)
    site.lti.refresh()
    return visit.page("lti/registered.html", platform=platform)


@for_lms.get("/lti/login")
@for_lms.post("/lti/login", most_bytes=MOST_BYTES)
def login(visit: Visit) -> Response:
    """It sets the cookie that ties the login to this browser. The next page sees if it stayed."""
    logins = visit.site.lti.logins
    asked = _login_fields(visit.form or visit.query)
    state = logins.new_state(logins.platform(asked.get("iss", ""), asked.get("client_id", "")))
    response = redirect("/lti/continue?" + urlencode(asked | {"state": state}))
    _set_login_cookie(visit, response, state, logins.cookie(state), LOGIN_SECONDS)
    return response


def _login_fields(sent: Mapping[str, object]) -> dict[str, str]:
    names = ("iss", "client_id", *_HINTS)
    return {name: value for name in names if isinstance(value := sent.get(name), str)}


def _cookie_name(visit: Visit, state: str) -> str:
    """One for each login, since a page of the LMS may hold several activities."""
    return visit.cookie_name(f"login-{state}")


def _set_login_cookie(visit: Visit, response: Response, state: str, value: str, age: int) -> None:
    visit.set_cookie(response, _cookie_name(visit, state), value, age, from_elsewhere=True)


@for_lms.get("/lti/continue")
def go_to_platform(visit: Visit) -> Response:
    lti, asked, state = visit.site.lti, _login_fields(visit.query), visit.query.get("state", "")
    if not (cookie := visit.request.cookies.get(_cookie_name(visit, state))):
        # The platform has not used up its hints yet, so a new window can start again with them.
        return visit.page("lti/window.html", again="/lti/login?" + urlencode(asked))
    platform = lti.logins.started(state, cookie)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": lti.urls.launch,
        "state": state,
        "nonce": lti.logins.nonce(state),
        **{name: asked[name] for name in _HINTS if name in asked},
    }
    joint = "&" if "?" in platform.login_url else "?"
    return redirect(platform.login_url + joint + urlencode(query))


@for_lms.post("/lti/launch", most_bytes=MOST_BYTES)
def launch(visit: Visit) -> Response:
    logins, state = visit.site.lti.logins, visit.text("state")
    platform = logins.started(state, visit.request.cookies.get(_cookie_name(visit, state), ""))
    if error := visit.text("error_description") or visit.text("error"):
        raise refused(_("It says: {reason}", reason=error[:200]))
    message = logins.finish(platform, state, visit.text("id_token"))
    response = _enter(visit, platform, message)
    _set_login_cookie(visit, response, state, "", 0)
    locale = (message.presentation.locale or "")[:2] if message.presentation else ""
    if locale in LANGUAGES and LANGUAGE_COOKIE not in visit.request.cookies:
        visit.set_cookie(response, LANGUAGE_COOKIE, locale, None)
    return response


def _enter(visit: Visit, platform: Platform, launch: Launch) -> Response:
    site, book, role = visit.site, visit.book, role_in_course(launch.roles)
    if not (role and launch.sub and launch.context):
        raise refused(_("Only the teachers and students of a course can open this."))
    choosing = launch.kind == "LtiDeepLinkingRequest"
    if choosing and role != "teacher":
        raise refused(_("Only the course's teachers can choose an assignment."))
    if not (launch.choice if choosing else launch.link):
        raise refused(_("Its message names no activity."))
    with book.write():
        teacher_id = None
        if role == "teacher":
            teacher_id = people.find_teacher(book, platform, launch.sub, launch.full_name)
        before = book.class_of_context(platform.id, launch.deployment, str(launch.context.id))
        if before and (group := book.group(before.class_id)) and group.archived and not teacher_id:
            raise Refusal(403, _("Your teacher has archived this class."))
        course = people.find_class(book, platform, launch, launch.context, teacher_id)
        class_id = course.class_id
        if launch.link and not choosing:
            link, title = str(launch.link.id), people.label(launch.link.title, launch.link.id)
            book.note_activity(class_id, link, title, launch.task, launch.line_item)
        id = teacher_id or people.find_student(book, class_id, launch.sub, launch.full_name)
        token = _session(visit, role, id)
    if teacher_id and not (before and before.claimed):
        with suppress(InputError):  # The class's LMS page can ask again, and tells why it fails.
            people.update_list(book, site.lti.services, course)
    if teacher_id and choosing and launch.choice:
        client.check_site(platform, launch.choice.deep_link_return_url)
        ticket = site.lti.choices.keep(teacher_id, class_id, launch.choice)
        then = f"/teacher/classes/{class_id}/lms/choose?ticket={ticket}"
    else:
        then = _landing(visit, role, class_id, launch.task)
    response = redirect(then)
    # Signing out of the LMS does not reach us, and the next person may be on the same computer.
    other = "student" if teacher_id else "teacher"
    visit.set_cookie(response, visit.cookie_name(other), "", 0, from_elsewhere=True)
    visit.set_cookie(response, visit.cookie_name(role), token, None, from_elsewhere=True)
    return response


def _session(visit: Visit, role: str, id: int) -> str:
    """Someone who opens a second activity keeps their session, or their first tab would lose it."""
    book, token = visit.book, visit.cookie(role)
    holder = book.session_student(token) if role == "student" else book.session_teacher(token)
    if holder and holder.id == id:
        book.prolong_session(token, SESSION_SECONDS)
        return token
    if role == "student":
        return book.open_session(SESSION_SECONDS, student_id=id)
    return book.open_session(SESSION_SECONDS, teacher_id=id)


def _landing(visit: Visit, role: str, class_id: int, task_id: str) -> str:
    base, assignment = (
        f"/teacher/classes/{class_id}",
        visit.site.assignments.find(class_id, task_id),
    )
    if role == "student":
        return f"/work/{task_id}" if assignment and assignment.started else "/"
    if not assignment:
        return f"{base}/lms" if task_id else base
    return f"{base}/work/{task_id}" + ("" if assignment.saved else "/rules")
