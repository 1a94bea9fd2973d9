"""Students' codes, and the sessions of students and of teachers. The rules are in
`portal.codes_and_sessions`. A session is known by its token, which the cookie holds."""

import secrets
import time

from grader.school.records import Student, Teacher
from grader.school.store.database import token_digest
from grader.school.store.teachers import Teachers

_PRESENT = (
    "JOIN students ON students.id = student_id JOIN classes ON classes.id = class_id"
    " WHERE (NOT aside OR trial_of) AND NOT archived"
)
# One student keeps at most this many, so that making them again and again fills no disk.
_MOST_JOINT_CODES = 5


class Access(Teachers):
    def code(self, student_id: int) -> str | None:
        sql = "SELECT selector || verifier FROM codes WHERE student_id = ?"
        code: str | None = self._value(sql, student_id)
        return code

    def set_code(self, student_id: int, selector: str, verifier: str) -> bool:
        """False if the selector is taken. If it replaces a code, the student's sessions end, and
        no joint code opens their class any more. A first code leaves an LMS's student signed in."""
        with self.write():
            if self.read("SELECT 1 FROM codes WHERE selector = ?", selector):
                return False
            for table in ("sessions", "joint_codes") if self.code(student_id) else ():
                self._change(f"DELETE FROM {table} WHERE student_id = ?", student_id)
            self._change("REPLACE INTO codes VALUES (?, ?, ?)", student_id, selector, verifier)
        return True

    def code_holder(self, selector: str) -> tuple[Student, str] | None:
        """The student, and the rest of their code."""
        sql = f"SELECT student_id, verifier FROM codes {_PRESENT} AND selector = ?"
        rows = self.read(sql, selector)
        return next(((student, rest) for id, rest in rows if (student := self.student(id))), None)

    def add_joint_code(self, digest: str, student_ids: set[int]) -> None:
        with self.write():
            for id in student_ids:
                self._change("INSERT INTO joint_codes VALUES (?, ?)", digest, id)
                self._change(
                    "DELETE FROM joint_codes WHERE rowid IN (SELECT rowid FROM joint_codes"
                    " WHERE student_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                    *(id, _MOST_JOINT_CODES),
                )

    def joint_holders(self, digest: str) -> list[Student]:
        sql = f"SELECT student_id FROM joint_codes {_PRESENT} AND digest = ? ORDER BY student_id"
        return [student for (id,) in self.read(sql, digest) if (student := self.student(id))]

    def open_session(
        self,
        seconds: float,
        *,
        student_id: int | None = None,
        teacher_id: int | None = None,
        joint: str | None = None,
    ) -> str:
        """For someone who has proved who they are. Gives the token."""
        token, now = secrets.token_urlsafe(32), time.time()
        with self.write():
            self._change("DELETE FROM sessions WHERE expires <= ?", now)
            row = (token_digest(token), student_id, now + seconds, teacher_id, joint)
            self._change("INSERT INTO sessions VALUES (?, ?, ?, ?, ?)", *row)
        return token

    def session_student(self, token: str) -> Student | None:
        sql = f"SELECT student_id FROM sessions {_PRESENT} AND digest = ? AND expires > ?"
        return self.student(self._value(sql, token_digest(token), time.time()))

    def session_teacher(self, token: str) -> Teacher | None:
        sql = "SELECT teacher_id FROM sessions WHERE digest = ? AND expires > ?"
        return self.teacher(self._value(sql, token_digest(token), time.time()))

    def session_joint(self, token: str) -> str:
        """The digest of the joint code that opened it, if one did."""
        return self._value("SELECT joint FROM sessions WHERE digest = ?", token_digest(token)) or ""

    def prolong_session(self, token: str, seconds: float) -> None:
        sql = "UPDATE sessions SET expires = ? WHERE digest = ?"
        self._change(sql, time.time() + seconds, token_digest(token))

    def end_session(self, token: str) -> None:
        self._change("DELETE FROM sessions WHERE digest = ?", token_digest(token))

    def end_teacher_sessions(self, teacher_id: int, keep: str) -> None:
        sql = "DELETE FROM sessions WHERE teacher_id = ? AND digest != ?"
        self._change(sql, teacher_id, token_digest(keep))
