"""Every request that the portal makes to a platform.

A request goes only to one of that platform's registered sites, follows no redirection, and has a
limit on its whole duration and on the size of its answer.
"""

import asyncio
import ipaddress
import re
import ssl
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import msgspec

from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text, printable
from grader.portal.lti import signing
from grader.portal.lti.messages import MEMBERS_SCOPE, SCORE_SCOPE, AccessToken, Member, Members
from grader.portal.refusals import Refusal
from grader.school.store import Gradebook
from grader.school.store.lti import Delivery, Platform
from grader.version import VERSION

_ = Catalogue("portal")

TIMEOUT_SECONDS = 10
MOST_BYTES = 10_000_000
MOST_PAGES = 100  # The most pages of a class list that are read.

T = TypeVar("T")


class PlatformError(Refusal):
    """`answered` is the LMS's HTTP status, or 0 if nothing can be sent to it at present."""

    def __init__(self, text: Text, answered: int = 0) -> None:
        super().__init__(502, text)
        self.answered = answered


class PlatformReply(NamedTuple):
    body: bytes
    next_page: str

    def read(self, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=shape, strict=False)
        except (ValueError, RecursionError) as error:
            raise unreadable(error) from None


def unreadable(error: Exception) -> PlatformError:
    return PlatformError(_("The LMS's answer cannot be read: {reason}", reason=_brief(str(error))))


def origin(url: str) -> str:
    """As browsers write it. Plain HTTP is only for an LMS on this machine."""
    with suppress(ValueError):
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        plain = re.fullmatch(r"[a-z0-9.-]+", host) and not re.search(r"[\s\\@]", parts.netloc)
        if plain and (parts.scheme == "https" or (parts.scheme == "http" and _is_local(host))):
            usual = parts.port in (None, {"http": 80, "https": 443}[parts.scheme])
            return f"{parts.scheme}://{host}" + ("" if usual else f":{parts.port}")
    raise InputError(_("`{url}` is not an address that starts with `https://`.", url=_brief(url)))


def _is_local(host: str) -> bool:
    return host == "localhost" or ipaddress.ip_address(host).is_loopback


def check_site(platform: Platform, url: str) -> None:
    if (site := origin(url)) not in platform.sites:
        text = _(
            "The LMS gave an address at `{site}`, which is not one of its registered sites. "
            "Whoever runs the portal can add it.",
            site=site,
        )
        raise PlatformError(text, 400)


def request(platform: Platform, method: str, url: str, **options: Any) -> PlatformReply:
    import httpx

    check_site(platform, url)
    try:
        return asyncio.run(asyncio.wait_for(_exchange(method, url, options), TIMEOUT_SECONDS))
    except (TimeoutError, httpx.TimeoutException):
        text = _("The LMS did not answer within {count} seconds.", count=TIMEOUT_SECONDS)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        reason = _brief(str(error) or type(error).__name__)
        text = _("The LMS cannot be reached: {reason}", reason=reason)
    raise PlatformError(text)


async def _exchange(method: str, url: str, options: dict[str, Any]) -> PlatformReply:
    import httpx

    # A compressed answer could grow far past the limit before it is measured.
    headers = {"User-Agent": f"grader/{VERSION}", "Accept-Encoding": "identity"}
    async with (
        httpx.AsyncClient(verify=_tls(), timeout=TIMEOUT_SECONDS, headers=headers) as client,
        client.stream(method, url, **options) as response,
    ):
        body = bytearray()
        async for piece in response.aiter_raw():
            body += piece
            if len(body) > MOST_BYTES:
                raise PlatformError(_("The LMS's answer is too large."))
    if not response.is_success:
        is_json = "json" in response.headers.get("content-type", "")
        reason = body.decode(errors="replace") if is_json and body else response.reason_phrase
        status = response.status_code
        text = _("The LMS answered {status}: {reason}", status=status, reason=_brief(reason))
        raise PlatformError(text, status)
    return PlatformReply(bytes(body), response.links.get("next", {}).get("url", ""))


@cache
def _tls() -> ssl.SSLContext:
    """With the system's certificates, among which a school may have put its own."""
    return ssl.create_default_context()


def _brief(text: str) -> str:
    return printable(" ".join(text[:200].split()))


class Services:
    """The platform's services, which take an access token."""

    def __init__(self, book: Gradebook) -> None:
        self.book = book
        # Each token, with the time when it expires.
        self._tokens: dict[tuple[Platform, str], tuple[str, float]] = {}

    def members(self, platform: Platform, url: str) -> list[Member]:
        headers = {"Accept": "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"}
        members = []
        for _page in range(MOST_PAGES):
            answer = self._call(platform, MEMBERS_SCOPE, "GET", url, headers)
            members += answer.read(Members).members
            if not (url := answer.next_page):
                return members
        raise PlatformError(_("The LMS's answer is too large."))

    def send_mark(self, platform: Platform, column: str, subject: str, mark: Delivery) -> None:
        score: dict[str, Any] = {"userId": subject, "timestamp": _instant(time.time())}
        if mark.mark is None and not mark.handed:
            score |= {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
        elif mark.mark is None:
            score |= {"activityProgress": "Submitted", "gradingProgress": "PendingManual"}
        else:
            score |= {"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
            score |= {"scoreGiven": mark.mark, "scoreMaximum": mark.out_of}
        # Without this date, a mark that is sent after the closing date counts as late work.
        if mark.handed:
            score["submission"] = {"submittedAt": _instant(mark.handed)}
        path, separator, query = column.partition("?")
        url = f"{path.rstrip('/')}/scores{separator}{query}"
        headers = {"Content-Type": "application/vnd.ims.lis.v1.score+json"}
        self._call(platform, SCORE_SCOPE, "POST", url, headers, msgspec.json.encode(score))

    def _call(
        self,
        platform: Platform,
        scope: str,
        method: str,
        url: str,
        headers: dict[str, str],
        content: bytes | None = None,
    ) -> PlatformReply:
        def send(token: str) -> PlatformReply:
            bearer = {"Authorization": f"Bearer {token}"}
            return request(platform, method, url, headers=headers | bearer, content=content)

        token, end = self._tokens.get((platform, scope), ("", 0))
        if time.time() < end:
            try:
                return send(token)
            except PlatformError as error:
                if error.answered != 401:  # A platform may revoke a token before it expires.
                    raise
        return send(self._new_token(platform, scope))

    def _new_token(self, platform: Platform, scope: str) -> str:
        us, url = platform.client_id, platform.token_url
        audience = [platform.audience, url] if platform.audience else url
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": signing.sign(self.book, {"iss": us, "sub": us, "aud": audience}),
            "scope": scope,
        }
        try:
            token = request(platform, "POST", url, data=form).read(AccessToken)
        except PlatformError as error:
            text = _("The portal could not sign in to the LMS. {reason}", reason=error.text)
            raise PlatformError(text) from None
        self._tokens[platform, scope] = (token.access_token, time.time() + token.expires_in - 60)
        return token.access_token


def _instant(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
