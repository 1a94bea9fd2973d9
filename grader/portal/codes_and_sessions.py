"""Students' codes, the first teacher's link, and the sessions that they open.

A code's first group selects the student and the other two prove it. Wrong tries are counted by that
group, not by address: no number of machines guesses faster, and nobody locks out a class that
shares one address.

A student who is in several classes can make a joint code from their slips. A teacher knows the
codes of their own class, so a slip's code never opens more than its class, and no teacher is ever
shown a joint code.
"""

import re
import secrets
import threading
from collections.abc import Sequence

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.portal.rate_limit import Limiter
from grader.portal.refusals import Refusal
from grader.school.records import FIRST_TEACHER, Student
from grader.school.store import Gradebook
from grader.school.store.database import token_digest

_ = Catalogue("portal")

# It has no 0 or O, and no 1, I or L, which look alike.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
GROUP = 4
TRIES_A_MINUTE = 5
STUDENT_SECONDS = 12 * 3600
TEACHER_SECONDS = 30 * 24 * 3600


class Accounts:
    def __init__(self, book: Gradebook) -> None:
        self.book = book
        self._tries = Limiter(TRIES_A_MINUTE)
        self._lock = threading.Lock()
        self.teacher_key = _new_key()  # It is never stored: each start makes a new one.
        self._key_used_from: str | None = None
        # For the browser that `grader serve` starts, whose command line other users can read.
        self.single_use_key = _new_key()

    # Students

    def code(self, student_id: int) -> str:
        """As it is printed. It is made when first asked for."""
        with self.book.write():
            while (code := self.book.code(student_id)) is None:
                self.reissue(student_id)
        return _printed(code)

    def reissue(self, student_id: int) -> None:
        """The old code stops working, and whoever used it is signed out."""
        while not self.book.set_code(student_id, _drawn(GROUP), _drawn(2 * GROUP)):
            pass

    def sign_in_student(self, typed: str, task: str = "") -> str:
        """A session's token. A joint code opens the first of its classes or, for handing in work
        on `task`, the only one that has it."""
        with self.book.write():
            students, joint = self._holders(typed)
            if joint and task:
                students = [s for s in students if task in self.book.tasks(s.class_id)]
                if len(students) != 1:
                    raise Refusal(409, _("Type the code of your slip for this class."))
            return self.open_student(students[0].id, joint)

    def _holders(self, typed: str) -> tuple[list[Student], str | None]:
        """The students whom a code stands for, and its digest if it is a joint code."""
        code = re.sub(r"[^0-9A-Z]", "", typed[:100].upper())
        selector, verifier = code[:GROUP], code[GROUP:]
        if not self._tries.take(selector):
            raise Refusal(429, _("Too many wrong tries. Wait a minute, then type your code again."))
        holder, joint = self.book.code_holder(selector), token_digest(code)
        if holder and secrets.compare_digest(verifier, holder[1]):
            self._tries.forget(selector)
            return [holder[0]], None
        if students := self.book.joint_holders(joint):
            self._tries.forget(selector)
            return students, joint
        raise Refusal(403, _("This code is not known. Check it against your slip."))

    def join_codes(self, typed: Sequence[str]) -> tuple[str, list[Student]]:
        """A new joint code, and whom it stands for."""
        with self.book.write():
            students = list(dict.fromkeys(s for code in typed for s in self._holders(code)[0]))
            if not 2 <= len({student.class_id for student in students}) == len(students):
                raise InputError(_("Type one code for each class, from two classes at least."))
            code = _drawn(4 * GROUP)
            self.book.add_joint_code(token_digest(code), {student.id for student in students})
        return _printed(code), students

    def joined(self, token: str) -> list[Student]:
        """Whom this session may switch to: nobody, unless a joint code opened it."""
        return self.book.joint_holders(self.book.session_joint(token))

    def switch(self, token: str, student_id: int) -> str:
        """The session's new token, for one of `joined`."""
        with self.book.write():
            joint = self.book.session_joint(token)
            self.book.end_session(token)
            return self.open_student(student_id, joint)

    def open_student(self, student_id: int, joint: str | None = None) -> str:
        return self.book.open_session(STUDENT_SECONDS, student_id=student_id, joint=joint)

    # Teachers

    def sign_in_teacher(self, key: str, address: str) -> str:
        """Once used, the link works only from that address: it may be read off a projector."""
        with self._lock:
            known = (self.teacher_key, self.single_use_key)
            right = any(secrets.compare_digest(token_digest(key), token_digest(k)) for k in known)
            if not right or self._key_used_from not in (None, address):
                text = _(
                    "This link is out of date, or was used on another computer. The portal prints "
                    "a new one each time it starts."
                )
                raise Refusal(403, text)
            self._key_used_from, self.single_use_key = address, _new_key()
        return self.book.open_session(TEACHER_SECONDS, teacher_id=FIRST_TEACHER)

    def renew_teacher_key(self, keep: str) -> None:
        """A new link, for one more computer. The first teacher's sessions end, but for `keep`."""
        with self._lock:
            self.teacher_key, self._key_used_from = _new_key(), None
            self.book.end_teacher_sessions(FIRST_TEACHER, keep)

    def retire_teacher_key(self) -> None:
        """Signing out must also end the link that is in the browser's history. The new link still
        works only from the same computer."""
        with self._lock:
            self.teacher_key = _new_key()


def form_token(session: str) -> str:
    """What a form must send back. Only pages served to this session hold it."""
    return token_digest(f"form {session}")


def _printed(code: str) -> str:
    return "-".join(code[at : at + GROUP] for at in range(0, len(code), GROUP))


def _new_key() -> str:
    return secrets.token_urlsafe(24)


def _drawn(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _place in range(length))
