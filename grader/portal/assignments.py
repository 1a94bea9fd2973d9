"""A task as it is set for one class: its dates, extensions, limit on attempts and feedback."""

import time
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.course.records import Course, Task
from grader.kinds import kind_of
from grader.portal.courses import Courses
from grader.school.marks import marking_of
from grader.school.records import Attempt, Level, Marking, Rules, Student
from grader.school.store import Gradebook


class Assignment(Struct, frozen=True):
    class_id: int
    course: Course  # It includes the assignments that were made for this class.
    task: Task
    rules: Rules
    marking: Marking
    zone: str  # its own time zone, or else the first teacher's
    extensions: dict[int, float]  # Each student's later closing date, by id.
    saved: bool  # False while the teacher has not set it for this class

    @property
    def address(self) -> str:
        """Of the teacher's page."""
        return f"/teacher/classes/{self.class_id}/work/{self.task.id}"

    @property
    def started(self) -> bool:
        """Students may read it."""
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
        """Closed for everyone. Until then, what one student reads could help another who has more
        time."""
        return all(self.state(id) == "closed" for id in (None, *self.extensions))

    @property
    def level(self) -> Level:
        """What students are shown now."""
        return "full" if self.rules.feedback == "none" and self.over else self.rules.feedback

    @property
    def is_marked_by_teacher(self) -> bool:
        """In part, at least."""
        return any(kind_of(exercise).rubric(exercise) for exercise in self.task.exercises)

    def left(self, attempts: Iterable[Attempt]) -> int | None:
        """None for no limit. An attempt is given back when the fault is not the student's; a file
        that is held for the teacher uses one, because its other exercises get feedback."""
        if self.rules.limit is None:
            return None
        return max(0, self.rules.limit - sum(not is_given_back(attempt) for attempt in attempts))


def is_given_back(attempt: Attempt) -> bool:
    return bool(attempt.faults - {"held"})


class Assignments:
    def __init__(self, book: Gradebook, courses: Courses) -> None:
        self.book, self.courses = book, courses

    def get(self, class_id: int, task: Task, student: Student | None = None) -> Assignment:
        """If the student is a teacher who previews it, it is open whatever its dates."""
        book, course = self.book, self.courses.of(class_id)
        stored = book.rules(class_id, task.id)
        rules = stored or Rules()
        if student and student.trial_of:
            rules = replace(rules, listed=True, opens=None, closes=None)
        marking = marking_of(book, class_id, course, task)
        zone = rules.zone or book.setting("zone") or "UTC"
        extensions = book.extensions(class_id, task.id)
        return Assignment(class_id, course, task, rules, marking, zone, extensions, bool(stored))

    def find(self, class_id: int, task_id: str) -> Assignment | None:
        task = self.courses.of(class_id).tasks.get(task_id)
        return self.get(class_id, task) if task else None

    def of_class(self, class_id: int) -> list[Assignment]:
        return [found for id in self.book.tasks(class_id) if (found := self.find(class_id, id))]
