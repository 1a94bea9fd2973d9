"""Teachers' accounts: invitations, passwords, and signing in with them.

There is no e-mail. The first teacher makes a link with which a colleague chooses a login and a
password, and makes another if they forget either.
"""

import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.portal.codes_and_sessions import TRIES_A_MINUTE
from grader.portal.rate_limit import Limiter
from grader.portal.refusals import Refusal
from grader.school.records import Teacher
from grader.school.store import Gradebook

_ = Catalogue("portal")

INVITATION_DAYS = 7
LONGEST_LOGIN = 100
SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 200
# Each hash takes 64 MB and a thread, so a flood of sign-ins must not get more than a few.
_HASHES_AT_ONCE = 4


class Staff:
    def __init__(self, book: Gradebook) -> None:
        self.book = book
        self._tries = Limiter(TRIES_A_MINUTE)
        self._places = threading.BoundedSemaphore(_HASHES_AT_ONCE)

    def invited(self, key: str) -> Teacher:
        if not (teacher := self.book.invited(key)):
            text = _("This link was already used, or is out of date. Ask for a new one.")
            raise Refusal(403, text)
        return teacher

    def accept(self, key: str, login: str, password: str) -> Teacher:
        self.invited(key)
        hashed = self._hash(password)
        with self.book.write():
            teacher = self.invited(key)  # The link may have been used meanwhile.
            self._store(teacher, login, hashed, session="")
        return teacher

    def set_password(self, teacher: Teacher, login: str, password: str, session: str) -> None:
        self._store(teacher, login, self._hash(password), session)

    def _store(self, teacher: Teacher, typed: str, hashed: str, session: str) -> None:
        """Whoever was signed in as that teacher is signed out, except in `session`."""
        login = _login(typed)
        if not (0 < len(login) <= LONGEST_LOGIN and login.isprintable()):
            raise InputError(_("A login has from 1 to {most} characters.", most=LONGEST_LOGIN))
        with self.book.write():
            if (found := self.book.credentials(login)) and found[0] != teacher.id:
                raise InputError(_("A colleague already has this login. Choose another."))
            self.book.set_credentials(teacher.id, login, hashed)
            self.book.end_teacher_sessions(teacher.id, keep=session)
        self._tries.forget(login)

    def holder(self, typed: str, password: str) -> int:
        """The id of the teacher who has this login and password. An unknown login takes as long
        as a wrong password, and gets the same answer."""
        login, password = _login(typed)[: LONGEST_LOGIN + 1], _normal(password)
        with self._hasher() as hasher:
            if not self._tries.take(login):
                raise Refusal(429, _("Too many wrong tries. Wait a minute, then try again."))
            if not (found := self.book.credentials(login)):
                hasher.hash(password)
            elif _matches(hasher, found[1], password):
                self._tries.forget(login)
                return found[0]
        raise Refusal(403, _("The login or the password is wrong."))

    def _hash(self, password: str) -> str:
        if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
            text = _(
                "A password has from {least} to {most} characters.",
                least=SHORTEST_PASSWORD,
                most=LONGEST_PASSWORD,
            )
            raise InputError(text)
        with self._hasher() as hasher:
            return hasher.hash(_normal(password))

    @contextmanager
    def _hasher(self) -> Iterator[PasswordHasher]:
        if not self._places.acquire(blocking=False):
            raise Refusal(429, _("Too many people are signing in. Try again in a moment."))
        try:
            yield PasswordHasher()
        finally:
            self._places.release()


def _matches(hasher: PasswordHasher, hashed: str, password: str) -> bool:
    try:
        return hasher.verify(hashed, password)
    except (VerificationError, InvalidHashError):
        return False


def _normal(typed: str) -> str:
    """Keyboards do not all send an accented letter in the same way."""
    return unicodedata.normalize("NFKC", typed.encode(errors="replace").decode())


def _login(typed: str) -> str:
    return " ".join(_normal(typed).casefold().split())
