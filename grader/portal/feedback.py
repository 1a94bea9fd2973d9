"""What a student may know of their results. Students' pages are made from these records alone, so
what is withheld never reaches a template."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.core.i18n import NO_TEXT
from grader.core.results import ExerciseResult, Result
from grader.course.records import Exercise
from grader.kinds import kind_of
from grader.portal.assignments import Assignment, is_given_back
from grader.portal.site import Site
from grader.school.marks import Row, make_row
from grader.school.records import Attempt, Level, Marking, Student


class ListedAttempt(Struct, frozen=True):
    """An attempt, in a list."""

    id: int
    number: int
    at: float
    state: Literal["received", "pending", "graded", "given_back", "to_mark", "held"]
    score: float | None = None
    max_score: float = 0
    counts: bool = False


class Standing(Struct, frozen=True):
    """Where a student stands on an assignment."""

    assignment: Assignment
    state: str
    closes: float | None
    entries: list[ListedAttempt]
    left: int | None  # How many attempts are left.
    row: Row | None  # the mark and the teacher's comment; None while they are withheld

    @property
    def may_hand_in(self) -> bool:
        return self.state == "open" and self.left != 0


def standing(site: Site, assignment: Assignment, student: Student, level: Level) -> Standing:
    book, task, marking = site.book, assignment.task, assignment.marking
    attempts = book.attempts(student.id, task.id)
    row = None
    if level == "none":  # Even the time that grading takes would tell something about the code.
        entries = [ListedAttempt(a.id, n, a.at, "received") for n, a in enumerate(attempts, 1)]
    else:
        history = book.history(student.id, task.id)
        row = make_row(student, student.shown, task, marking, attempts, history)
        entries = [_entry(a, n, row, marking) for n, a in enumerate(attempts, 1)]
    state, closes = assignment.state(student.id), assignment.closes_for(student.id)
    return Standing(assignment, state, closes, entries, assignment.left(attempts), row)


def mark_of(attempt: Attempt, row: Row, marking: Marking) -> float | None:
    """On the teacher's scale. The attempt that counts has the final mark."""
    counts = row.attempt and row.attempt.id == attempt.id
    return row.mark if counts else marking.mark(attempt.score, attempt.max_score)


def _entry(attempt: Attempt, number: int, row: Row, marking: Marking) -> ListedAttempt:
    mark, counts = mark_of(attempt, row, marking), attempt is row.attempt
    entry = ListedAttempt(attempt.id, number, attempt.at, "graded", mark, marking.scale, counts)
    if attempt.pending:
        return replace(entry, state="pending")
    if mark is None and attempt.waits:
        return replace(entry, state="to_mark")
    if mark is None:
        return replace(entry, state="given_back" if is_given_back(attempt) else "held")
    return entry


def result(site: Site, attempt: Attempt, level: Level) -> Result | None:
    if level == "none" or attempt.pending or (whole := site.book.result(attempt.id)) is None:
        return None
    if level == "full":
        return whole
    return replace(whole, exercises=tuple(map(_hints_only, whole.exercises)))


def _hints_only(exercise: ExerciseResult) -> ExerciseResult:
    """Without the failing call, nor what it raised: a message can quote the arguments."""
    kept = [item for item in exercise.feedback if not item.has_values]
    if exercise.failure:
        kept = [item for item in kept if item.kind != "error"]
    if exercise.mistake == "hidden_exception":
        # The last error names the exception. The hint after it explains it, which tells as much.
        last = max(place for place, item in enumerate(kept) if item.kind == "error")
        kept[last:] = (item for item in kept[last:] if item.kind == "remark")
        exercise = replace(exercise, mistake=None, mistake_title=NO_TEXT)
    return replace(exercise, failure=None, feedback=tuple(kept))


def solutions(site: Site, assignment: Assignment, student: Student) -> list[tuple[Exercise, str]]:
    """Those that may be revealed: none of an exercise that the class still has to do elsewhere."""
    if not (assignment.rules.reveal and assignment.over):
        return []
    others = site.assignments.of_class(assignment.class_id)
    due = {e.id for a in others if a.rules.listed and not a.over for e in a.task.everything}
    return [
        (e, kind_of(e).solution(e))
        for e in site.task_for(assignment, student).exercises
        if e.id not in due
    ]


def decisions(row: Row | None, attempt: Attempt, marking: Marking) -> dict[str, object]:
    """The teacher's marks and comment, for the report of the attempt that counts."""
    if not (row and row.attempt and row.attempt.id == attempt.id):
        return {}
    return {"comment": row.comment, "adjusted": row.adjusted(marking)}
