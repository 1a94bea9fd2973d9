"""The ledger's facts: what was handed in, its results, and the teacher's decisions."""

import hashlib
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from msgspec import convert, json, structs

from grader.core.cache import digest
from grader.core.i18n import NO_TEXT, Text
from grader.core.results import GroupResult, Result
from grader.python.records import File
from grader.school.criteria import with_marks
from grader.school.records import (
    FIRST_TEACHER,
    Attempt,
    Entry,
    ExerciseSummary,
    HandedFile,
    Origin,
    PointsByExercise,
    Review,
)
from grader.school.store.database import Database

_OF_STUDENTS = "JOIN students ON students.id = student_id"
_IN_USE = ("graded", "held")  # the fates of the files that an attempt's result is about
_MOMENT = 0.001  # It is in seconds.
_deciding = ContextVar("deciding", default=FIRST_TEACHER)


class _Outline(NamedTuple):
    version: str
    variant: bool
    basis: str
    score: float | None
    max_score: float
    exercises: tuple[ExerciseSummary, ...]
    before: tuple[float | None, float] | None
    points_before: PointsByExercise = ()


_OUTLINE = json.Decoder(_Outline)
_RESULT = json.Decoder(Result)
_REVIEW = json.Decoder(Review)


def files_digest(files: Iterable[File | HandedFile]) -> str:
    return digest([(file.name, hashlib.sha256(file.data or b"").hexdigest()) for file in files])


class Attempts(Database):
    # Hand-ins

    def hand_in(
        self, student_id: int, task: str, files: Sequence[File], origin: Origin = "portal"
    ) -> Attempt:
        """Store files that come from the portal, all to be graded."""
        handed = [HandedFile(file.name, file.data) for file in files]
        return self.add_attempt(student_id, task, handed, NO_TEXT, origin)

    def add_attempt(
        self,
        student_id: int,
        task: str,
        files: Sequence[HandedFile],
        held: Text,
        origin: Origin,
        dated: str = "",
        named: str = "",
    ) -> Attempt:
        """Store a new attempt. It is pending until `record`."""
        sql = "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        digests = (files_digest(files), files_digest(f for f in files if f.fate in _IN_USE))
        with self.write():
            at = _time_among(self.attempts(student_id, task), dated)
            row = (student_id, task, at, origin, *digests, _encoded(held), None, dated, named)
            id = self._change(sql, *row)
            self._add_files(id, files)
        return _attempt((id, *row))

    def _add_files(self, attempt_id: int, files: Sequence[HandedFile]) -> None:
        rows = [(attempt_id, f.name, f.path, f.fate, _encoded(f.reason), f.data) for f in files]
        with self.write() as db:
            db.executemany("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)", rows)

    def set_fates(self, attempt: Attempt, files: Sequence[HandedFile], held: Text) -> None:
        """Say again which of an attempt's files are to be graded. `files` has them all. If that
        changes what is graded, the attempt is pending again."""
        used = files_digest(file for file in files if file.fate in _IN_USE)
        with self.write():
            self._change("DELETE FROM files WHERE attempt_id = ?", attempt.id)
            self._add_files(attempt.id, files)
            self._change(
                "UPDATE attempts SET whole = ?, digest = ?, held = ?,"
                " outline = CASE WHEN ? THEN outline END WHERE id = ?",
                *(files_digest(files), used, _encoded(held)),
                *((used, held) == (attempt.digest, attempt.held), attempt.id),
            )

    def attempt(self, id: int) -> Attempt | None:
        return next(iter(self._attempts("attempts.id = ?", id)), None)

    def attempts(self, student_id: int, task: str) -> list[Attempt]:
        """Oldest first, like every list of attempts."""
        return self._attempts("student_id = ? AND task = ?", student_id, task)

    def class_attempts(self, class_id: int, task: str) -> list[Attempt]:
        return self._attempts("class_id = ? AND task = ? AND NOT aside", class_id, task)

    def pending(self) -> list[Attempt]:
        """What was handed in and has no result, in every class: the work left by a crash."""
        return self._attempts("outline IS NULL AND NOT aside")

    def _attempts(self, where: str, *parameters: object) -> list[Attempt]:
        sql = f"SELECT attempts.* FROM attempts {_OF_STUDENTS} WHERE {where}"
        return [_attempt(row) for row in self.read(f"{sql} ORDER BY at, attempts.id", *parameters)]

    def files(self, attempt_id: int) -> tuple[File, ...]:
        """Those to grade."""
        sql = "SELECT name, data FROM files WHERE attempt_id = ? AND fate IN (?, ?)"
        rows = self.read(f"{sql} AND data IS NOT NULL ORDER BY rowid", attempt_id, *_IN_USE)
        return tuple(File(*row) for row in rows)

    def handed_files(self, attempt_id: int, *, read: bool = True) -> list[HandedFile]:
        """All of them. Without `read`, each file that was kept has empty data."""
        data = "data" if read else "CASE WHEN typeof(data) != 'null' THEN x'' END"
        sql = f"SELECT name, {data}, path, fate, reason FROM files WHERE attempt_id = ?"
        rows = self.read(f"{sql} ORDER BY rowid", attempt_id)
        return [HandedFile(n, d, p, f, _decoded(reason)) for n, d, p, f, reason in rows]

    def bytes_kept(self, student_id: int) -> int:
        sql = "SELECT total(length(data)) FROM files JOIN attempts ON id = attempt_id"
        return int(self._value(f"{sql} WHERE student_id = ?", student_id))

    def paths(self, class_id: int, task: str) -> list[tuple[str, int, int]]:
        """(path in its source, student, attempt) for each file from a source, oldest first."""
        return self.read(
            f"SELECT path, student_id, attempt_id FROM attempts {_OF_STUDENTS}"
            " JOIN files ON attempt_id = attempts.id"
            " WHERE class_id = ? AND task = ? AND path != '' AND NOT aside ORDER BY at, attempt_id",
            *(class_id, task),
        )

    def entries(self, class_id: int, task: str) -> list[Entry]:
        """What became of each student's latest files from a source, and of nobody's files."""
        rows = self.read(
            "SELECT DISTINCT path, fate, reason FROM files WHERE path != '' AND attempt_id IN"
            " (SELECT (SELECT id FROM attempts WHERE student_id = students.id AND task = ?2"
            "   ORDER BY at DESC, id DESC) FROM students WHERE class_id = ?1 AND NOT aside)"
            " UNION ALL SELECT path, 'ignored', reason FROM strays"
            " WHERE class_id = ?1 AND task = ?2 ORDER BY path",
            *(class_id, task),
        )
        return [Entry(path, fate, _decoded(reason)) for path, fate, reason in rows]

    def set_strays(self, class_id: int, task: str, strays: Iterable[Entry]) -> None:
        rows = [(class_id, task, entry.path, _encoded(entry.reason)) for entry in strays]
        with self.write() as db:
            db.execute("DELETE FROM strays WHERE class_id = ? AND task = ?", (class_id, task))
            db.executemany("REPLACE INTO strays VALUES (?, ?, ?, ?)", rows)

    def strays(self, class_id: int, task: str) -> list[Entry]:
        sql = "SELECT path, reason FROM strays WHERE class_id = ? AND task = ? ORDER BY path"
        return [Entry(p, "ignored", _decoded(why)) for p, why in self.read(sql, class_id, task)]

    # Results

    def record(
        self,
        attempt_id: int,
        result: Result,
        *,
        basis: str,
        variant: bool = False,
        body_version: str = "",
        body: bytes = b"",
    ) -> None:
        """Store or replace a result. Does nothing if the student was erased meanwhile."""
        with self.write() as db:
            if (old := self.attempt(attempt_id)) is None:
                return
            if any(exercise.to_mark for exercise in result.exercises):
                marked = with_marks(result, self.history(old.student_id, old.task))
                result, body = marked, body if marked == result else b""
            summaries = convert(result.exercises, tuple[ExerciseSummary, ...], from_attributes=True)
            before, points = old.before, old.points_before
            if not (old.pending or old.retry):  # A temporary fault is not an earlier mark.
                before = (old.score, old.max_score)
                points = tuple((e.id, e.score, e.max_score) for e in old.exercises)
            marks = (result.score, result.max_score, summaries, before, points)
            outline = json.encode(_Outline(result.version, variant, basis, *marks))
            db.execute("UPDATE attempts SET outline = ? WHERE id = ?", (outline, attempt_id))
            row = (attempt_id, body_version, json.encode(result), body)
            db.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", row)

    def _put_marks_in_results(self, student_id: int, task: str) -> None:
        history = self.history(student_id, task)
        for attempt in self.attempts(student_id, task):
            result = self.result(attempt.id)
            if result and with_marks(result, history) != result:
                # Clear the outline first, or `record` would list this as a mark that moved.
                self._change("UPDATE attempts SET outline = NULL WHERE id = ?", attempt.id)
                self.record(attempt.id, result, basis=attempt.basis, variant=attempt.variant)

    def result(self, attempt_id: int) -> Result | None:
        """It has the student's name as it is today."""
        rows = self.read(
            "SELECT result, coalesce(nullif(listed_as, ''), name) FROM results"
            f" JOIN attempts ON attempts.id = attempt_id {_OF_STUDENTS}"
            " WHERE attempt_id = ? AND outline IS NOT NULL",
            attempt_id,
        )
        return structs.replace(_RESULT.decode(rows[0][0]), student=rows[0][1]) if rows else None

    def body(self, attempt_id: int, version: str) -> bytes:
        """What `record` was given as `body` for this version, else nothing."""
        sql = "SELECT body FROM results WHERE attempt_id = ? AND look = ?"
        return self._value(sql, attempt_id, version) or b""

    # The teacher's decisions

    @contextmanager
    def decided_by(self, teacher_id: int) -> Iterator[None]:
        """The decisions that this thread stores within the block are that teacher's."""
        token = _deciding.set(teacher_id)
        try:
            yield
        finally:
            _deciding.reset(token)

    def override(
        self, student_id: int, task: str, mark: float | None, out_of: float, exercise: str = ""
    ) -> None:
        """Set the total, or one exercise's points; None goes back to the computed mark.
        `marks.Sheet.override` checks the value first."""
        self._decide(student_id, task, kind="mark", exercise=exercise, mark=mark, out_of=out_of)

    def mark_answer(
        self,
        student_id: int,
        task: str,
        exercise: str,
        answer: str,
        criteria: tuple[GroupResult, ...],
        comment: str,
    ) -> None:
        """`pile.Pile.mark` checks the values first."""
        about = {"exercise": exercise, "answer": answer, "criteria": criteria, "comment": comment}
        mark, out_of = sum(c.score for c in criteria), sum(c.max_score for c in criteria)
        with self.write():
            self._decide(student_id, task, kind="criteria", mark=mark, out_of=out_of, **about)
            self._put_marks_in_results(student_id, task)

    def comment(self, student_id: int, task: str, text: str) -> None:
        """An empty text withdraws the comment."""
        self._decide(student_id, task, kind="comment", comment=text)

    def extend(self, student_id: int, task: str, until: float | None) -> None:
        """None withdraws the extension."""
        self._decide(student_id, task, kind="extension", until=until, about="")

    def choose(self, attempt: Attempt, path: str) -> None:
        """Make this attempt count, with this file (if any) preferred to its rivals."""
        chosen = {"file": path, "handed": attempt.at, "about": attempt.named}
        self._decide(attempt.student_id, attempt.task, kind="choice", **chosen)

    def _decide(self, student_id: int, task: str, **fields: Any) -> None:
        """Unless `fields` say otherwise, it is about the student's latest work."""
        sql = "SELECT named FROM attempts WHERE student_id = ? AND task = ? ORDER BY at DESC"
        fields.setdefault("about", self._value(sql, student_id, task) or "")
        by = _deciding.get()
        self._add(Review(student_id=student_id, task=task, at=time.time(), by=by, **fields))

    def _add(self, review: Review) -> None:
        row = (review.student_id, review.task, review.kind, json.encode(review))
        self._change("INSERT INTO reviews VALUES (?, ?, ?, ?)", *row)

    def reviews(self, class_id: int, task: str) -> list[Review]:
        """The whole history of a class, oldest first."""
        return self._reviews("class_id = ? AND task = ? AND NOT aside", class_id, task)

    def history(self, student_id: int, task: str) -> list[Review]:
        return self._reviews("student_id = ? AND task = ?", student_id, task)

    def extensions(self, class_id: int, task: str) -> dict[int, float]:
        """Those in force, by student."""
        where = "class_id = ? AND task = ? AND kind = 'extension' AND NOT aside"
        latest = {r.student_id: r.until for r in self._reviews(where, class_id, task)}
        return {id: until for id, until in latest.items() if until is not None}

    def _reviews(self, where: str, *parameters: object) -> list[Review]:
        sql = f"SELECT review FROM reviews {_OF_STUDENTS} WHERE {where} ORDER BY reviews.rowid"
        return [_REVIEW.decode(review) for (review,) in self.read(sql, *parameters)]


def _time_among(known: Sequence[Attempt], dated: str) -> float:
    """Attempts are in the order of their times. A new one comes last, even if the clock has gone
    back, unless a zip that is already known has later dates: it then comes just before that."""
    before = 0.0
    for attempt in known:
        if dated and attempt.dated > dated:
            return max(attempt.at - _MOMENT, (before + attempt.at) / 2)
        before = attempt.at
    return now if (now := time.time()) > before else before + _MOMENT


def _encoded(text: Text) -> bytes | None:
    return json.encode(text) if text else None


def _decoded(data: bytes | None) -> Text:
    return json.decode(data, type=Text) if data else NO_TEXT


def _attempt(row: Sequence[Any]) -> Attempt:
    id, student_id, task, at, origin, whole, used, held, outline, dated, named = row
    return Attempt(
        id=id,
        student_id=student_id,
        task=task,
        at=at,
        origin=origin,
        dated=dated,
        named=named,
        whole=whole,
        digest=used,
        held=_decoded(held),
        pending=outline is None,
        **(_OUTLINE.decode(outline)._asdict() if outline else {}),
    )
