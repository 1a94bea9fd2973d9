"""Checking that a launch comes from a registered platform, for this browser, and only once.

A login starts here, goes through the platform, and comes back as a launch. Anyone can start one, so
starting one stores nothing: its state names the platform and its own end, and its nonce and cookie
are derived from that state with a secret. Each start of the portal has a new secret, so a launch
from before a restart cannot be replayed either.
"""

import hmac
import secrets
import threading
import time
from collections import defaultdict
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from grader.core.i18n import Catalogue, Text
from grader.portal.lti import client
from grader.portal.lti.messages import Launch
from grader.portal.lti.signing import ALGORITHM
from grader.portal.rate_limit import Limiter
from grader.portal.refusals import Refusal
from grader.school.store import Gradebook
from grader.school.store.lti import Platform

if TYPE_CHECKING:
    from joserfc.jwk import KeySet

_ = Catalogue("portal")

LOGIN_SECONDS = 600
KEYS_SECONDS = 600  # how long a key that the platform has withdrawn may still be trusted
# The most fetches of one platform's keys. A stranger can name unknown keys at will.
FETCHES_A_MINUTE = 10
CLOCK_SECONDS = 60  # The platform's clock may differ from ours by this much.


def refused(reason: Text) -> Refusal:
    return Refusal(403, _("The LMS could not sign you in. {reason}", reason=reason))


def _stale() -> Refusal:
    return refused(_("This sign-in is out of date or already used. Open the activity again."))


class Logins:
    def __init__(self, book: Gradebook) -> None:
        self.book = book
        self._secret = secrets.token_bytes()
        self._keys = _Keys()
        self._lock = threading.Lock()
        self._used: dict[str, int] = {}  # Each state that was used, with the time when it expires.

    def platform(self, issuer: str, client_id: str) -> Platform:
        """A login need not give the client id, if its issuer has only one."""
        registered = (p for p in self.book.platforms() if p.client_id and p.issuer == issuer)
        found = [platform for platform in registered if client_id in ("", platform.client_id)]
        if len(found) != 1:
            raise refused(_("It is not registered with this portal."))
        return found[0]

    def new_state(self, platform: Platform) -> str:
        return f"{platform.id}-{int(time.time()) + LOGIN_SECONDS}-{secrets.token_hex(16)}"

    def nonce(self, state: str) -> str:
        return self._derived("nonce", state)

    def cookie(self, state: str) -> str:
        return self._derived("cookie", state)

    def _derived(self, purpose: str, state: str) -> str:
        message = f"{purpose} {state}".encode(errors="replace")
        return hmac.new(self._secret, message, "sha256").hexdigest()

    def started(self, state: str, cookie: str) -> Platform:
        """The platform of a login that this very browser started."""
        if not hmac.compare_digest(cookie.encode(errors="replace"), self.cookie(state).encode()):
            raise _stale()
        id, end = map(int, state.split("-")[:2])
        if end < time.time() or not (platform := self.book.platform(id)):
            raise _stale()
        return platform

    def finish(self, platform: Platform, state: str, token: str) -> Launch:
        """Call `started` first."""
        try:
            launch = msgspec.convert(self._keys.verify(platform, token), Launch)
        except msgspec.ValidationError as error:
            text = _("Its message is not an LTI 1.3 launch: {reason}", reason=str(error)[:200])
            raise refused(text) from None
        _check(launch, platform)
        now = time.time()
        with self._lock:
            self._used = {used: end for used, end in self._used.items() if end >= now}
            end = int(state.split("-")[1])
            if launch.nonce != self.nonce(state) or state in self._used or end < now:
                raise _stale()
            self._used[state] = end
        return launch


def _check(launch: Launch, platform: Platform) -> None:
    if launch.iss != platform.issuer:
        raise refused(_("Its message has another issuer than the registered one."))
    audience = [launch.aud] if isinstance(launch.aud, str) else launch.aud
    meant_for = {launch.azp} if launch.azp else set(audience)
    if platform.client_id not in audience or meant_for != {platform.client_id}:
        raise refused(_("Its message is meant for another tool."))
    if not launch.iat - CLOCK_SECONDS <= time.time() <= launch.exp + CLOCK_SECONDS:
        raise refused(_("Its message has expired, or one of the two servers has the wrong time."))
    if launch.deployment not in platform.deployments:
        text = _(
            "Its deployment `{id}` is not registered. Whoever runs the portal can add it.",
            id=launch.deployment[:200],
        )
        raise refused(text)


class _Fetch(NamedTuple):
    at: float
    keys: "KeySet"


class _Keys:
    """The platforms' public keys. A key that we do not know makes us fetch them again."""

    def __init__(self) -> None:
        self._fetched: dict[Platform, _Fetch] = {}
        self._failed: dict[Platform, tuple[float, Text]] = {}
        self._locks: dict[int, threading.Lock] = defaultdict(threading.Lock)
        self._fetches = Limiter(FETCHES_A_MINUTE)

    def verify(self, platform: Platform, token: str) -> dict[str, Any]:
        """The token's claims."""
        now = time.monotonic()
        known = self._fetched.get(platform)
        claims = _decoded(token, known.keys) if known and now < known.at + KEYS_SECONDS else None
        if claims is None:
            claims = _decoded(token, self._fetch(platform, now))
        if claims is None:
            raise refused(_("Its message is not signed with the LMS's key."))
        return claims

    def _fetch(self, platform: Platform, asked: float) -> "KeySet":
        """When a whole class arrives at once, one request serves them all, even if it fails."""
        with self._locks[platform.id]:
            if (known := self._fetched.get(platform)) and known.at >= asked:
                return known.keys
            if (failed := self._failed.get(platform)) and failed[0] >= asked:
                raise client.PlatformError(failed[1])
            if not self._fetches.take(platform.id):
                raise refused(_("Its keys were asked for too often. Try again in a minute."))
            try:
                keys = _key_set(client.request(platform, "GET", platform.keys_url))
            except client.PlatformError as error:
                self._failed[platform] = (time.monotonic(), error.text)
                raise
            self._fetched[platform] = _Fetch(time.monotonic(), keys)
            return keys


def _key_set(answer: client.PlatformReply) -> "KeySet":
    from joserfc.errors import JoseError
    from joserfc.jwk import KeySet, KeySetSerialization

    try:
        keys = answer.read(dict[str, Any])["keys"]
        return KeySet.import_key_set(KeySetSerialization(keys=keys))
    except (JoseError, ValueError, TypeError, LookupError) as error:
        raise client.unreadable(error) from None


def _decoded(token: str, keys: "KeySet") -> dict[str, Any] | None:
    from joserfc import jws, jwt
    from joserfc.errors import JoseError

    registry = jws.JWSRegistry(algorithms=[ALGORITHM], strict_check_header=False)
    try:
        return jwt.decode(token, keys, registry=registry).claims
    except (JoseError, ValueError, TypeError):
        return None
