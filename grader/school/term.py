"""A class's marks across its assignments, and each student's weighted average.

1. Each mark is the final one of `marks`, as a share of its own scale.
2. An assignment for which a student handed in nothing is left out of their average. It counts as 0
   only if the teacher gave that mark.
3. While work that counts has no mark yet, the student has no average.
"""

from msgspec import Struct

from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.course.records import Course
from grader.school.marks import Row, Sheet, labels
from grader.school.records import Marking, Student
from grader.school.store import Gradebook

_ = Catalogue("school")


class TermLine(Struct, frozen=True):
    student: Student
    label: str
    rows: list[Row]  # one for each sheet
    average: float | None
    note: Text


class Term:
    def __init__(self, book: Gradebook, class_id: int, course: Course) -> None:
        with book.exclusive():  # Every sheet must have the same students.
            ids, students = book.tasks(class_id), book.students(class_id)
            self.weights = {id: book.weight(class_id, id) for id in ids}
            self.sheets = [
                Sheet(book, class_id, course, course.tasks[id]) for id in ids if id in course.tasks
            ]
        self.scale = course.scale
        # Their marks cannot be worked out, so there is no average while they have a weight.
        self.lost = [id for id in ids if id not in course.tasks]
        columns = [{row.student.id: row for row in sheet.rows} for sheet in self.sheets]
        self.lines = [
            self._line(student, label, [column[student.id] for column in columns])
            for student, label in zip(students, labels(students), strict=True)
        ]

    def _line(self, student: Student, label: str, rows: list[Row]) -> TermLine:
        total = weights = 0.0
        absent, unmarked = 0, sum(self.weights[id] > 0 for id in self.lost)
        for sheet, row in zip(self.sheets, rows, strict=True):
            if not (weight := self.weights[sheet.task.id]):
                continue
            if row.mark is not None:
                total += weight * row.mark / sheet.marking.scale
                weights += weight
            elif row.status == "absent":
                absent += 1
            else:
                unmarked += 1
        if unmarked:
            return TermLine(student, label, rows, None, _("Not graded: {count}", count=unmarked))
        average = Marking(scale=self.scale).mark(total, weights) if weights else None
        note = _("Not handed in: {count}", count=absent) if absent else NO_TEXT
        return TermLine(student, label, rows, average, note)
