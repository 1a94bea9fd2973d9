"""The gradebook: classes, students, their attempts and results, and the teacher's decisions.

Every method may be called from any thread, and what it changes is on disk when it returns.
`with book.write():` makes several calls one transaction. Marks are worked out in `marks`.
"""

import hashlib
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import convert, json, structs

from grader.cache import digest
from grader.classroom.database import Database
from grader.classroom.records import (
    Attempt,
    Class,
    Entry,
    ExerciseSummary,
    Marking,
    Person,
    Review,
    Student,
)
from grader.classroom.schema import MIGRATIONS
from grader.i18n import NO_TEXT, Text
from grader.results import Result
from grader.submission.records import File

FILE_NAME = "gradebook.sqlite"
_PERSON = Person.__struct_fields__


class _Outline(NamedTuple):
    version: str
    variant: bool
    basis: str
    score: float | None
    max_score: float
    exercises: tuple[ExerciseSummary, ...]
    before: tuple[float | None, float] | None


_OUTLINE = json.Decoder(_Outline)
_RESULT = json.Decoder(Result)


def files_digest(files: Sequence[File]) -> str:
    return digest([(file.name, hashlib.sha256(file.data).hexdigest()) for file in files])


class Gradebook(Database):
    def __init__(self, folder: Path) -> None:
        """Open or create `folder`/gradebook.sqlite."""
        super().__init__(folder / FILE_NAME, MIGRATIONS)

    # Classes and students

    def add_class(self, name: str) -> Class:
        with self.write() as db:
            row = db.execute("INSERT INTO classes (name) VALUES (?)", (name,))
            return Class(row.lastrowid or 0, name)

    def classes(self) -> list[Class]:
        return [Class(*row) for row in self.read("SELECT id, name FROM classes ORDER BY id")]

    def rename_class(self, class_id: int, name: str) -> None:
        with self.write() as db:
            db.execute("UPDATE classes SET name = ? WHERE id = ?", (name, class_id))

    def enrol(self, class_id: int, people: Iterable[Person]) -> list[Student]:
        """Add these people, or update those whose key the class already has. Same order."""
        changes = ", ".join(f"{column} = excluded.{column}" for column in _PERSON[1:])
        sql = (
            f"INSERT INTO students (class_id, {', '.join(_PERSON)})"
            f" VALUES (?{', ?' * len(_PERSON)})"
            f" ON CONFLICT (class_id, key) DO UPDATE SET {changes}, active = 1"
        )
        rows = [(class_id, *(getattr(person, f) for f in _PERSON)) for person in people]
        with self.write() as db:
            db.executemany(sql, rows)
            by_key = {student.key: student for student in self.students(class_id)}
        return [by_key[str(row[1])] for row in rows]

    def rekey(self, student_id: int, key: str) -> None:
        """The same person, now known by another key: they keep their history."""
        with self.write() as db:
            db.execute("UPDATE students SET key = ? WHERE id = ?", (key, student_id))

    def set_aside(self, student_ids: Iterable[int]) -> None:
        """Leave students out of their class. Their work is back when they are enrolled again."""
        with self.write() as db:
            rows = [(id,) for id in student_ids]
            db.executemany("UPDATE students SET active = 0 WHERE id = ?", rows)

    def students(self, class_id: int, *, aside: bool = False) -> list[Student]:
        """In roster order, then the others by name. With `aside`, those who were set aside."""
        found = self._students("class_id = ? AND active = ?", class_id, not aside)
        return sorted(found, key=lambda s: (s.position is None, s.position, s.shown.casefold()))

    def student(self, id: int) -> Student | None:
        return next(iter(self._students("id = ?", id)), None)

    def _students(self, where: str, *parameters: object) -> list[Student]:
        columns = Student.__struct_fields__
        sql = f"SELECT {', '.join(columns)} FROM students WHERE {where} ORDER BY key"
        return [Student(**dict(zip(columns, r, strict=True))) for r in self.read(sql, *parameters)]

    def delete_student(self, id: int) -> None:
        """Erase a student for good, with the class's documents, which may name them."""
        with self.write() as db:
            db.execute(
                "DELETE FROM documents WHERE class_id IN"
                " (SELECT class_id FROM students WHERE id = ?)",
                (id,),
            )
            db.execute("DELETE FROM students WHERE id = ?", (id,))
        self.scrub()

    def delete_class(self, id: int) -> None:
        with self.write() as db:
            db.execute("DELETE FROM classes WHERE id = ?", (id,))
        self.scrub()

    # Attempts and results

    def hand_in(
        self, student_id: int, task: str, files: Sequence[File], held: Text = NO_TEXT
    ) -> Attempt:
        """Store a new attempt, dated now. It is pending until `record`."""
        row = (
            student_id,
            task,
            time.time(),
            files_digest(files),
            json.encode(held) if held else None,
        )
        with self.write() as db:
            id = db.execute(
                "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, NULL)", row
            ).lastrowid
            db.executemany(
                "INSERT INTO files VALUES (?, ?, ?)", [(id, f.name, f.data) for f in files]
            )
        return _attempt((id, *row, None))

    def attempt(self, id: int) -> Attempt | None:
        return next(iter(self._attempts("attempts.id = ?", id)), None)

    def attempts(self, student_id: int, task: str) -> list[Attempt]:
        """Oldest first, like every list of attempts."""
        return self._attempts("student_id = ? AND task = ?", student_id, task)

    def class_attempts(self, class_id: int, task: str, *, aside: bool = False) -> list[Attempt]:
        """With `aside`, also those of the students who were set aside."""
        return self._attempts("class_id = ? AND task = ? AND (active OR ?)", class_id, task, aside)

    def pending(self) -> list[Attempt]:
        """What was handed in and has no result, in every class: the work left by a crash."""
        return self._attempts("outline IS NULL AND active")

    def _attempts(self, where: str, *parameters: object) -> list[Attempt]:
        sql = "SELECT attempts.* FROM attempts JOIN students ON students.id = student_id"
        rows = self.read(f"{sql} WHERE {where} ORDER BY attempts.id", *parameters)
        return [_attempt(row) for row in rows]

    def tasks(self, class_id: int) -> list[str]:
        """The tasks for which a class has handed something in."""
        sql = "SELECT DISTINCT task FROM attempts JOIN students ON students.id = student_id"
        return [task for (task,) in self.read(f"{sql} WHERE class_id = ? ORDER BY 1", class_id)]

    def files(self, attempt_id: int) -> tuple[File, ...]:
        sql = "SELECT name, data FROM files WHERE attempt_id = ? ORDER BY rowid"
        return tuple(File(*row) for row in self.read(sql, attempt_id))

    def record(
        self,
        attempt_id: int,
        result: Result,
        *,
        basis: str,
        variant: bool = False,
        look: str = "",
        body: bytes = b"",
    ) -> None:
        """Store or replace a result. Does nothing if the student was deleted meanwhile."""
        summaries = convert(result.exercises, tuple[ExerciseSummary, ...], from_attributes=True)
        with self.write() as db:
            if (old := self.attempt(attempt_id)) is None:
                return
            # A passing fault of the grader is no mark to compare with.
            before = old.before if old.pending or old.retry else (old.score, old.max_score)
            outline = _Outline(
                result.version, variant, basis, result.score, result.max_score, summaries, before
            )
            db.execute(
                "UPDATE attempts SET outline = ? WHERE id = ?", (json.encode(outline), attempt_id)
            )
            row = (attempt_id, look, json.encode(result), body)
            db.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", row)

    def result(self, attempt_id: int) -> Result | None:
        rows = self.read("SELECT result FROM results WHERE attempt_id = ?", attempt_id)
        return _RESULT.decode(rows[0][0]) if rows else None

    def body(self, attempt_id: int, look: str) -> bytes:
        """What `record` was given as `body` for this look, else nothing."""
        sql = "SELECT body FROM results WHERE attempt_id = ? AND look = ?"
        return next((body for (body,) in self.read(sql, attempt_id, look)), b"")

    # The teacher's decisions

    def override(
        self, student_id: int, task: str, mark: float | None, out_of: float, exercise: str = ""
    ) -> None:
        """Set the total, or one exercise's points; None goes back to the computed mark.
        `marks.Sheet.override` checks the value first."""
        review = Review(student_id=student_id, task=task, at=time.time(), kind="mark")
        self._add(structs.replace(review, exercise=exercise, mark=mark, out_of=out_of))

    def comment(self, student_id: int, task: str, text: str) -> None:
        """An empty text withdraws the comment."""
        review = Review(student_id=student_id, task=task, at=time.time(), kind="comment")
        self._add(structs.replace(review, comment=text))

    def _add(self, review: Review) -> None:
        with self.write() as db:
            row = (review.student_id, review.task, json.encode(review))
            db.execute("INSERT INTO reviews VALUES (?, ?, ?)", row)

    def reviews(self, class_id: int, task: str) -> list[Review]:
        """The whole history of a class, oldest first."""
        sql = (
            "SELECT review FROM reviews JOIN students ON students.id = student_id"
            " WHERE class_id = ? AND task = ? ORDER BY reviews.rowid"
        )
        return [json.decode(review, type=Review) for (review,) in self.read(sql, class_id, task)]

    def marking(self, class_id: int, task: str) -> Marking | None:
        sql = "SELECT marking FROM markings WHERE class_id = ? AND task = ?"
        return next((json.decode(m, type=Marking) for (m,) in self.read(sql, class_id, task)), None)

    def set_marking(self, class_id: int, task: str, marking: Marking) -> None:
        with self.write() as db:
            row = (class_id, task, json.encode(marking))
            db.execute("REPLACE INTO markings VALUES (?, ?, ?)", row)

    def document(self, class_id: int, task: str, name: str) -> bytes | None:
        """Something about the whole class: its worksheet, the fate of a zip's files."""
        sql = "SELECT data FROM documents WHERE class_id = ? AND task = ? AND name = ?"
        return next((data for (data,) in self.read(sql, class_id, task, name)), None)

    def set_document(self, class_id: int, task: str, name: str, data: bytes) -> None:
        with self.write() as db:
            db.execute("REPLACE INTO documents VALUES (?, ?, ?, ?)", (class_id, task, name, data))

    def ledger(self, class_id: int, task: str) -> list[Entry]:
        """What became of each file of the last folder or zip."""
        return json.decode(self.document(class_id, task, "files") or b"[]", type=list[Entry])


def _attempt(row: Sequence[Any]) -> Attempt:
    id, student_id, task, at, files, held, outline = row
    return Attempt(
        id=id,
        student_id=student_id,
        task=task,
        at=at,
        digest=files,
        held=json.decode(held, type=Text) if held else NO_TEXT,
        pending=outline is None,
        **(_OUTLINE.decode(outline)._asdict() if outline else {}),
    )
