"""The courses that a portal serves. Each class follows one.

A course runs as trusted code, so it is only ever read from a folder named on the command line.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.core.errors import CourseError, InputError, Problem
from grader.core.i18n import Catalogue
from grader.course import current
from grader.course.records import Course
from grader.school.records import Class
from grader.school.store import Gradebook

_ = Catalogue("portal")


class Courses:
    """A course is known by the name of its folder. While a portal has only one, classes do not
    name it, so that its folder can be renamed."""

    def __init__(self, book: Gradebook, courses: Sequence[Course]) -> None:
        self.book = book
        self._served: dict[str, Course] = {}
        for course in courses:
            if self._served.setdefault(course.root.name, course).root != course.root:
                text = _("Two courses have a folder `{name}`. Rename one.", name=course.root.name)
                raise InputError(text)
        # Each class's course, with what it was made from.
        self._derived: dict[int, tuple[object, Course]] = {}
        self._first = courses[0].root.name
        self.edition = 0  # how many times a course has changed
        if self.choices:  # Classes name their course now: the first may be another next time.
            for group in book.classes():
                if not group.course and book.tasks(group.id):
                    book.set_course(group.id, self._first)

    @property
    def first(self) -> Course:
        """Its templates are those of the portal's pages."""
        return self._served[self._first]

    @property
    def served(self) -> dict[str, Course]:
        """By the name that a new class stores to follow each, which is empty for a lone course."""
        return self._served if self.choices else {"": self.first}

    @property
    def choices(self) -> list[str]:
        """The courses' names. Empty if there is only one."""
        return list(self._served) if len(self._served) > 1 else []

    def followed_by(self, group: Class | None) -> Course | None:
        """As it is on disk. None if that course is not served: another one may have exercises
        with the same ids, and must not grade this class's work."""
        return (self.served | self._served).get(group.course) if group else None

    def on_disk(self, class_id: int) -> Course | None:
        return self.followed_by(self.book.group(class_id))

    def of(self, class_id: int) -> Course:
        """What this class can be set: its course, and the assignments made for it."""
        if course := self.on_disk(class_id):
            return self._with_own(course, class_id)
        return replace(self.first, tasks={}, faults={})

    def _with_own(self, course: Course, class_id: int) -> Course:
        """The class keeps its own assignment if the course later gets one with the same id."""
        if not (compositions := self.book.compositions(class_id)):
            return course
        basis = (course.root, course.snapshot.digest, compositions)
        if (kept := self._derived.get(class_id)) and kept[0] == basis:
            return kept[1]
        tasks, faults = dict(course.tasks), dict(course.faults)
        for made in compositions:
            try:
                tasks[made.id] = course.task(made)
                faults.pop(made.id, None)
            except InputError as error:
                tasks.pop(made.id, None)
                faults[made.id] = (Problem(made.title, 1, error.text),)
        derived = replace(course, tasks=tasks, faults=faults)
        self._derived[class_id] = (basis, derived)
        return derived

    def reload(self, course: Course) -> Course | None:
        """Take up a course as it is now. Gives the old edition, if it changed. Raises CourseError,
        and keeps that one, if the change would take away an assignment that is in use."""
        old = self._served[course.root.name]
        if (new := current(old)) is old:
            return None
        for group in self.book.classes():
            if self.followed_by(group) is old and not group.archived:
                before, after = (self._with_own(each, group.id) for each in (old, new))
                in_use = before.tasks.keys() & self.book.tasks(group.id)
                if broken := sorted(in_use & after.faults.keys()):
                    raise CourseError(problem for id in broken for problem in after.faults[id])
        self._served[course.root.name] = new
        self.edition += 1
        return old
