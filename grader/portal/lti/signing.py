"""The portal's own key. It is made when first needed, and kept in the gradebook."""

import secrets
import time
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from grader.school.store import Gradebook

if TYPE_CHECKING:
    from joserfc.jwk import RSAKey

ALGORITHM = "RS256"
_SETTING = "lti key"
_SECONDS = 300  # A message of ours is valid for this long.


def public_keys(book: Gradebook) -> dict[str, Any]:
    return {"keys": [_key(book).as_dict(private=False, alg=ALGORITHM, use="sig")]}


def sign(book: Gradebook, claims: dict[str, Any]) -> str:
    from joserfc import jwt

    key, now = _key(book), int(time.time())
    # It is dated a little early, since platforms refuse a message from their future.
    usual = {"iat": now - 5, "exp": now + _SECONDS, "jti": secrets.token_urlsafe()}
    return jwt.encode({"alg": ALGORITHM, "kid": key.kid}, usual | claims, key)


def _key(book: Gradebook) -> "RSAKey":
    from joserfc.jwk import RSAKey

    if not (pem := book.setting(_SETTING)):
        new = RSAKey.generate_key(2048).as_pem(private=True).decode()
        with book.write():
            pem = book.setting(_SETTING) or book.remember(_SETTING, new)
    return _parsed(pem)


@lru_cache(1)
def _parsed(pem: str) -> "RSAKey":
    from joserfc.jwk import RSAKey

    key = RSAKey.import_key(pem)
    key.ensure_kid()
    return key
