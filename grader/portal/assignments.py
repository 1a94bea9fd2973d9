"""A task as it is set for one class: its dates, attempts and feedback."""

import time
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, json

from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Attempt
from grader.course.records import Course, Task

Level = Literal["full", "hints", "none"]


class Rules(Struct, frozen=True, kw_only=True):
    listed: bool = False  # pupils see it. A batch's task is not, until the teacher says so.
    opens: float | None = None
    closes: float | None = None
    zone: str = ""  # in which its dates are typed and shown; by default the teacher's
    limit: int | None = None  # of attempts
    feedback: Level = "full"  # "none" lasts until closing
    reveal: bool = False
    variants: bool = False


class Assignment(Struct, frozen=True):
    class_id: int
    task: Task
    rules: Rules
    extensions: dict[int, float]  # by pupil
    saved: bool  # False while the teacher has not set it for this class

    @property
    def started(self) -> bool:
        """Pupils may read it."""
        return self.rules.listed and (self.rules.opens is None or self.rules.opens <= time.time())

    def closes_for(self, student_id: int | None) -> float | None:
        closes = self.rules.closes
        if closes is None or student_id is None:
            return closes
        return max(closes, self.extensions.get(student_id, closes))

    def state(self, student_id: int | None = None) -> Literal["unlisted", "soon", "open", "closed"]:
        if not self.started:
            return "soon" if self.rules.listed else "unlisted"
        closes = self.closes_for(student_id)
        return "open" if closes is None or time.time() < closes else "closed"

    @property
    def over(self) -> bool:
        """Closed for everyone. Until then, what one pupil reads could help another who has more
        time."""
        return all(self.state(id) == "closed" for id in (None, *self.extensions))

    @property
    def level(self) -> Level:
        """What pupils are shown now."""
        return "full" if self.rules.feedback == "none" and self.over else self.rules.feedback

    def left(self, attempts: Iterable[Attempt]) -> int | None:
        """None for no limit. An attempt is given back when the fault is not the pupil's; a file
        that is held for the teacher counts, because the rest of it gets feedback."""
        if self.rules.limit is None:
            return None
        return max(0, self.rules.limit - sum(not is_given_back(attempt) for attempt in attempts))


def is_given_back(attempt: Attempt) -> bool:
    return bool(attempt.faults - {"held"})


class Assignments:
    def __init__(self, book: Gradebook) -> None:
        self.book = book

    def get(self, class_id: int, task: Task) -> Assignment:
        ours = (class_id, task.id)
        rows = self.book.read(
            "SELECT rules FROM assignments WHERE class_id = ? AND task = ?", *ours
        )
        if not rows:  # not set yet, or graded by `grader batch`
            variants = any(attempt.variant for attempt in self.book.class_attempts(*ours))
            return Assignment(class_id, task, Rules(variants=variants), {}, False)
        sql = (
            "SELECT student_id, closes FROM extensions JOIN students ON students.id = student_id"
            " WHERE class_id = ? AND task = ? AND active"
        )
        rules = json.decode(rows[0][0], type=Rules)
        return Assignment(class_id, task, rules, dict(self.book.read(sql, *ours)), True)

    def ids(self, class_id: int) -> list[str]:
        """The tasks that were set for a class, in that order, then those that it only has work
        for. The course may no longer have them all."""
        rows = self.book.read(
            "SELECT task FROM assignments WHERE class_id = ? ORDER BY rowid", class_id
        )
        return list(dict.fromkeys([*(id for (id,) in rows), *self.book.tasks(class_id)]))

    def of_class(self, class_id: int, course: Course) -> list[Assignment]:
        return [
            self.get(class_id, course.tasks[id]) for id in self.ids(class_id) if id in course.tasks
        ]

    def save(self, class_id: int, task: str, rules: Rules) -> None:
        with self.book.write() as db:
            db.execute(
                "INSERT INTO assignments VALUES (?, ?, ?)"
                " ON CONFLICT (class_id, task) DO UPDATE SET rules = excluded.rules",
                (class_id, task, json.encode(rules)),
            )

    def extend(self, student_id: int, task: str, closes: float | None) -> None:
        """None withdraws the extension."""
        with self.book.write() as db:
            db.execute(
                "DELETE FROM extensions WHERE student_id = ? AND task = ?", (student_id, task)
            )
            if closes is not None:
                db.execute("INSERT INTO extensions VALUES (?, ?, ?)", (student_id, task, closes))
