"""One request as a view sees it, and the answers that a view can give."""

import re
from collections.abc import Collection, Iterable
from concurrent.futures import Future
from typing import IO, Any, Literal, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

import msgspec
import segno
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from grader.core.errors import InputError
from grader.core.i18n import LANGUAGES, NO_TEXT, Catalogue, Text, number, read_number
from grader.portal import assets, dates
from grader.portal.codes_and_sessions import form_token
from grader.portal.refusals import incomplete
from grader.portal.site import Site
from grader.reports.pages import render
from grader.school.insights import tone
from grader.school.marks import status_text
from grader.school.records import Class, Student, Teacher

_ = Catalogue("portal")

LANGUAGE_COOKIE = "grader-lang"

T = TypeVar("T")
Choice = TypeVar("Choice", bound=str)


class Later(NamedTuple):
    """A view's answer that means: ask me again when this is done. It holds no thread meanwhile."""

    future: Future[None] | None


class Visit:
    def __init__(self, site: Site, request: Request) -> None:
        self.site, self.book, self.request = site, site.book, request
        self.query = request.query_params
        self.form = FormData()
        asked = (self.query.get("lang"), request.cookies.get(LANGUAGE_COOKIE), site.lang)
        # Browsers list their languages with the preferred one first.
        browser = re.findall(r"(?:^|,) *([a-z]+)", request.headers.get("accept-language", ""))
        known = (lang for lang in (*asked, *browser) if lang and lang in LANGUAGES)
        self.lang = next(known, site.courses.first.language)
        # Set by the gate.
        self.session = ""
        self.new_session = ""  # A session that this request opened, and that no cookie holds yet.
        self.role = ""
        self.as_student: Student | None = None
        self.as_teacher: Teacher | None = None
        self.group: Class | None = None  # the class that the page is about
        self.records: dict[str, Any] = {}  # The records that the path names.
        self.error, self.status = NO_TEXT, 200  # They are set when a refused form is shown again.
        self.waited = False
        self.confirmed = ""  # It stands for the changes that a preview showed.
        # What the link to the other language leads to. A refused form has no address of its own.
        self.here = request.url.path if request.method == "GET" else ""

    @property
    def student(self) -> Student:
        """The student who is signed in, on a student's route."""
        assert self.as_student
        return self.as_student

    @property
    def teacher(self) -> Teacher:
        """The teacher who is signed in, on a teacher's route."""
        assert self.as_teacher
        return self.as_teacher

    def in_language(self, lang: str) -> str:
        """The link to this page in another language. The query may say whose page it is."""
        return "?" + urlencode({**self.query, "lang": lang})

    # What was sent

    def text(self, name: str) -> str:
        value = self.form.get(name)
        return value if isinstance(value, str) else ""

    def typed(self, name: str, default: object = "") -> object:
        """A field's value on a page: what was sent, if its form was refused."""
        return self.text(name) if name in self.form else default

    def choice(self, name: str, among: Collection[Choice]) -> Choice:
        for option in among:
            if option == self.text(name):
                return option
        raise incomplete()

    def json(self, name: str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self.text(name).encode(errors="replace"), type=shape)
        except (msgspec.DecodeError, RecursionError):
            raise incomplete() from None

    def decimal(self, name: str, label: Text, least: float, most: float) -> float | None:
        """12.5 or 12,5. None if the field is empty."""
        if not (typed := self.text(name).strip()):
            return None
        value = read_number(typed)
        if not least <= value <= most:
            text = _(
                "{label}: write a number from {least} to {most}, with two decimals at most.",
                label=label,
                least=number(least),
                most=number(most),
            )
            raise InputError(text)
        return value

    def uploads(self, name: str) -> list[UploadFile]:
        return [f for f in self.form.getlist(name) if isinstance(f, UploadFile) and f.filename]

    def upload(self, name: str) -> IO[bytes]:
        if not (uploads := self.uploads(name)):
            raise InputError(_("Choose a file."))
        return uploads[0].file

    def confirm(self) -> None:
        if not self.text("sure"):
            raise InputError(_("Tick the box to confirm."))

    # Answers

    def html(self, template: str, **values: Any) -> str:
        return render(
            f"portal/{template}",
            self.lang,
            _,
            self.site.courses.followed_by(self.group) or self.site.courses.first,
            visit=self,
            form_token=form_token(self.session),
            stylesheet_url=assets.address("style.css"),
            asset=assets.address,
            when=lambda at, zone: dates.shown(at, zone, self.lang),
            qr=_qr_image,
            tone=tone,
            status_text=status_text,
            **self.records | values,
        )

    def page(self, template: str, **values: Any) -> Response:
        return HTMLResponse(self.html(template, **values), self.status)

    def cookie_name(self, role: str) -> str:
        return f"grader-{self.site.id}-{role}"

    def cookie(self, role: str) -> str:
        return self.request.cookies.get(self.cookie_name(role), "")

    def signed_in(self, role: str, token: str, seconds: int | None, then: str) -> Response:
        response = redirect(then)
        self.set_cookie(response, self.cookie_name(role), token, seconds)
        return response

    def set_cookie(
        self,
        response: Response,
        name: str,
        value: str,
        seconds: int | None,
        *,
        from_elsewhere: bool = False,
    ) -> None:
        """Without `seconds`, the cookie goes when the browser is closed; 0 removes it.

        In an LMS's frame, and for a form sent `from_elsewhere`, the cookie is partitioned, since
        browsers would send no other kind back."""
        # Behind a proxy the request is plain HTTP, but the browser says where the form was.
        origin = self.request.headers.get("origin", "")
        secure = self.request.url.scheme == "https" or origin.startswith("https:")

        def put(value: str, seconds: int | None, partitioned: bool) -> None:
            site: Literal["none", "lax"] = "none" if partitioned else "lax"
            is_secure = secure or partitioned
            response.set_cookie(
                name, value, seconds, secure=is_secure, httponly=True, samesite=site
            )
            if partitioned:  # Starlette writes this attribute only from Python 3.14
                header, cookie = response.raw_headers.pop()
                response.raw_headers.append((header, cookie + b"; Partitioned"))

        framed = self.request.headers.get("sec-fetch-dest") in ("iframe", "frame")
        partitioned = framed or from_elsewhere
        if from_elsewhere or name in self.request.cookies:
            # A browser may keep both a partitioned and a plain cookie of this name. The other one
            # may be someone else's session, so it is removed.
            put("", 0, not partitioned)
        put(value, seconds, partitioned)


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303)


def reply(value: object) -> Response:
    """JSON, for a page's script."""
    return Response(msgspec.json.encode(value), media_type="application/json")


def download(name: str, data: bytes | Iterable[bytes], media_type: str | None = None) -> Response:
    """Always saved, never shown: it may be a student's file. A large one comes piece by piece."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    media_type = media_type or "application/octet-stream"
    headers = {"Content-Disposition": disposition, "Content-Type": media_type}
    if isinstance(data, bytes):
        return Response(data, headers=headers)
    return StreamingResponse(data, headers=headers)


def _qr_image(text: str) -> str:
    """An image's address. The mask is fixed: choosing one takes most of the time of 300 slips."""
    return segno.make_qr(text, error="m", mask=2).svg_data_uri(
        omitsize=True, border=2, light="#fff"
    )
