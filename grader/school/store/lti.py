"""What ties the gradebook to an LMS: platforms, their courses and people, and the queue of marks.

`portal.lti` has the rules. An LMS's user is known by their `subject`, never by their name.
"""

import secrets
import time
from collections.abc import Iterable

from msgspec import Struct, json, structs

from grader.core.i18n import NO_TEXT, Text
from grader.school.store.database import Database, token_digest


class Platform(Struct, frozen=True, kw_only=True):
    """An LMS. Until its dynamic registration is done, it has only its sites."""

    id: int = 0
    sites: tuple[str, ...]  # the origins that may frame our pages, and that we may contact
    issuer: str = ""
    client_id: str = ""
    deployments: tuple[str, ...] = ()
    login_url: str = ""
    token_url: str = ""
    keys_url: str = ""
    audience: str = ""  # The audience of our requests for a token, besides `token_url`.


class LmsClass(Struct, frozen=True, kw_only=True):
    """The LMS's course that a class stands for."""

    class_id: int
    platform_id: int
    deployment: str
    context: str
    members_url: str = ""
    claimed: bool = False  # An instructor has come, and so the class has its real owner.


class Activity(Struct, frozen=True):
    """A link in the LMS's course, and the column that takes its marks."""

    id: int
    class_id: int
    title: str
    task: str
    line_item: str  # the column's URL; "" if the activity takes no marks


class Delivery(Struct, frozen=True, kw_only=True):
    """The mark that one cell of the LMS's gradebook must hold, and how sending it went."""

    activity_id: int
    student_id: int
    mark: float | None  # None empties the cell
    out_of: float
    handed: float | None = None  # when the attempt that counts was handed in
    due: float | None = 0  # the time of the next try; None once the LMS has it
    tried: float = 0  # the time of the last one
    failures: int = 0
    error: Text = NO_TEXT


# For each table that marks depend on, the class of the row that has changed.
_OF_STUDENT = "(SELECT class_id FROM students WHERE id = {row}.student_id)"
_WATCHED = {
    "attempts": _OF_STUDENT,
    "reviews": _OF_STUDENT,
    "classes": "{row}.id",
    **dict.fromkeys(("assignments", "markings", "lti_activities"), "{row}.class_id"),
}
_ACTIVITIES = "SELECT id, class_id, title, task, line_item FROM lti_activities"
_DELIVERY = json.Decoder(Delivery)


class Lti(Database):
    # Platforms

    def platforms(self) -> list[Platform]:
        rows = self.read("SELECT id, platform FROM lti_platforms ORDER BY id")
        return [structs.replace(json.decode(data, type=Platform), id=id) for id, data in rows]

    def platform(self, id: int) -> Platform | None:
        return next((platform for platform in self.platforms() if platform.id == id), None)

    def save_platform(self, platform: Platform) -> int:
        """One without an id is added. Any link to register it stops working."""
        data = json.encode(platform)
        if not platform.id:
            return self._change("INSERT INTO lti_platforms (platform) VALUES (?)", data)
        sql = "UPDATE lti_platforms SET platform = ?, digest = NULL WHERE id = ?"
        self._change(sql, data, platform.id)
        return platform.id

    def invite_platform(self, sites: tuple[str, ...], seconds: float) -> str:
        """The key of the link with which the LMS at these sites may register, once."""
        key = secrets.token_urlsafe(24)
        row = (json.encode(Platform(sites=sites)), token_digest(key), time.time() + seconds)
        self._change("INSERT INTO lti_platforms VALUES (NULL, ?, ?, ?)", *row)
        return key

    def invited_platform(self, key: str) -> Platform | None:
        sql = "SELECT id FROM lti_platforms WHERE digest = ? AND expires > ?"
        return self.platform(self._value(sql, token_digest(key), time.time()))

    def delete_platform(self, id: int) -> None:
        """Its people are signed out. Their classes, work and marks stay."""
        with self.write():
            self._change(
                "DELETE FROM sessions"
                " WHERE teacher_id IN (SELECT teacher_id FROM lti_teachers WHERE platform_id = ?1)"
                " OR student_id IN (SELECT student_id FROM lti_students JOIN lti_classes"
                "  USING (class_id) WHERE platform_id = ?1)",
                id,
            )
            self._change("DELETE FROM lti_platforms WHERE id = ?", id)

    # Classes and people

    def lms_class(self, class_id: int) -> LmsClass | None:
        return self._lms_class("class_id = ?", class_id)

    def class_of_context(self, platform_id: int, deployment: str, context: str) -> LmsClass | None:
        where = "platform_id = ? AND deployment = ? AND context = ?"
        return self._lms_class(where, platform_id, deployment, context)

    def _lms_class(self, where: str, *parameters: object) -> LmsClass | None:
        names = LmsClass.__struct_fields__
        rows = self.read(f"SELECT {', '.join(names)} FROM lti_classes WHERE {where}", *parameters)
        return LmsClass(**dict(zip(names, rows[0], strict=True))) if rows else None

    def save_lms_class(self, group: LmsClass) -> None:
        self._change(
            "INSERT INTO lti_classes VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (class_id)"
            " DO UPDATE SET members_url = excluded.members_url, claimed = excluded.claimed",
            *structs.astuple(group),
        )

    def lms_teacher(self, platform_id: int, subject: str) -> int | None:
        sql = "SELECT teacher_id FROM lti_teachers WHERE platform_id = ? AND subject = ?"
        id: int | None = self._value(sql, platform_id, subject)
        return id

    def add_lms_teacher(self, platform_id: int, subject: str, teacher_id: int) -> None:
        self._change("INSERT INTO lti_teachers VALUES (?, ?, ?)", platform_id, subject, teacher_id)

    def lms_student(self, class_id: int, subject: str) -> tuple[int, str] | None:
        """The student's id, and the name that the LMS last gave them."""
        sql = "SELECT student_id, name FROM lti_students WHERE class_id = ? AND subject = ?"
        return next(iter(self.read(sql, class_id, subject)), None)

    def save_lms_student(self, student_id: int, class_id: int, subject: str, name: str) -> None:
        row = (student_id, class_id, subject, name)
        self._change("REPLACE INTO lti_students VALUES (?, ?, ?, ?)", *row)

    def subjects(self, class_id: int) -> dict[int, str]:
        """Of the students who came from the LMS, by their id."""
        sql = "SELECT student_id, subject FROM lti_students WHERE class_id = ?"
        return dict(self.read(sql, class_id))

    # Activities

    def activities(self, class_id: int) -> list[Activity]:
        rows = self.read(f"{_ACTIVITIES} WHERE class_id = ? ORDER BY id", class_id)
        return [Activity(*row) for row in rows]

    def graded_activities(self) -> list[Activity]:
        """Those that take marks, in every class that is not archived."""
        active = "class_id IN (SELECT id FROM classes WHERE NOT archived)"
        rows = self.read(f"{_ACTIVITIES} WHERE line_item != '' AND {active} ORDER BY id")
        return [Activity(*row) for row in rows]

    def note_activity(self, class_id: int, link: str, title: str, task: str, column: str) -> None:
        """Keep what a launch says of its activity. A column belongs to one activity at a time, and
        a new column starts with nothing sent."""
        ours = (class_id, link)
        with self.write():
            if column:
                self._change(
                    "DELETE FROM lti_activities"
                    " WHERE class_id = ?1 AND (link = ?2) != (line_item = ?3)",
                    *(*ours, column),
                )
            self._change(
                "INSERT INTO lti_activities VALUES (NULL, ?, ?, ?, ?, ?)"
                " ON CONFLICT (class_id, link)"
                " DO UPDATE SET title = excluded.title, task = excluded.task"
                " WHERE (title, task) != (excluded.title, excluded.task)",
                *(*ours, title, task, column),
            )

    def forget_activity(self, id: int) -> None:
        self._change("DELETE FROM lti_activities WHERE id = ?", id)

    # The queue of marks

    def deliveries(self, activity_id: int) -> dict[int, Delivery]:
        """By student."""
        sql = "SELECT student_id, delivery FROM lti_deliveries WHERE activity_id = ?"
        return {id: _DELIVERY.decode(data) for id, data in self.read(sql, activity_id)}

    def save_deliveries(self, deliveries: Iterable[Delivery]) -> None:
        """It leaves out any whose student or activity was erased meanwhile."""
        if rows := [(d.activity_id, d.student_id, json.encode(d)) for d in deliveries]:
            with self.write() as db:
                db.executemany(
                    "REPLACE INTO lti_deliveries SELECT a.id, s.id, ?3"
                    " FROM lti_activities a, students s WHERE a.id = ?1 AND s.id = ?2",
                    rows,
                )

    def watch_marks(self) -> None:
        """From now on, note the classes in which this connection changes what marks depend on.
        The triggers are temporary, so the file has none."""
        with self.write() as db:
            db.execute("CREATE TEMP TABLE changed_classes (id INTEGER)")
            for table, class_id in _WATCHED.items():
                for event, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")):
                    id = class_id.format(row=row)
                    db.execute(
                        f"CREATE TEMP TRIGGER {table}_{event} AFTER {event} ON main.{table}"
                        f" WHEN {id} IN (SELECT class_id FROM lti_classes)"
                        f" BEGIN INSERT INTO changed_classes VALUES ({id}); END"
                    )

    def note_change(self, class_id: int) -> None:
        self._change("INSERT INTO changed_classes VALUES (?)", class_id)

    def changed_classes(self) -> set[int]:
        """Since the last call."""
        with self.exclusive():
            if ids := {id for (id,) in self.read("SELECT id FROM changed_classes")}:
                self.read("DELETE FROM changed_classes")
        return ids
