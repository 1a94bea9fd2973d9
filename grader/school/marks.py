"""From scores to marks. This is the only place that decides a student's final mark:

1. the teacher's points for an exercise replace the computed ones;
2. the attempt that counts is the last one that answers anything, or the one that is then the best;
   an attempt that the teacher chose replaces all that were handed in before the choice;
3. the total goes on the teacher's scale, and is rounded once;
4. the teacher's own total replaces all that, unrounded;
5. otherwise someone who handed in nothing, or who has an exercise that is not graded or that the
   teacher has yet to mark, has no mark: never 0.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.core import results
from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text, number
from grader.course.records import Course, Task
from grader.school import matching
from grader.school.records import Attempt, ExerciseSummary, Marking, Review, Student
from grader.school.roster import RosterLine
from grader.school.store import Gradebook, files_digest

_ = Catalogue("school")

Status = Literal["graded", "overridden", "absent", "pending", "to_mark", "not_graded"]
_NO_FILES = files_digest(())


class Row(Struct, frozen=True, kw_only=True):
    student: Student
    label: str  # the student's name, told apart from any namesake's
    attempt: Attempt | None  # The attempt that counts.
    attempts: int = 0
    status: Status
    mark: float | None  # The final mark, on the class's scale.
    computed: float | None  # what it would be without the teacher's decisions
    points: dict[str, float | None]  # The points of each exercise, overrides included.
    total: float | None  # The sum of those points.
    # The teacher's marks that are in force, by exercise. The total's key is "".
    overrides: dict[str, Review]
    comment: str
    history: tuple[Review, ...]
    passed: Attempt | None = None  # their last attempt, if it was skipped for answering nothing
    # The students who are not on the list, and whose work may be this student's.
    namesakes: tuple[str, ...] = ()

    def exercise(self, id: str) -> ExerciseSummary | None:
        summaries = self.attempt.exercises if self.attempt else ()
        return next((summary for summary in summaries if summary.id == id), None)

    @property
    def has_report(self) -> bool:
        return not self.attempt.pending if self.attempt else bool(self.overrides or self.comment)

    @property
    def marks(self) -> dict[str, float | None]:
        """The teacher's, by exercise ("" for the total), on today's points and scale."""
        return {id: self.points[id] if id else self.mark for id in self.overrides}

    def adjusted(self, marking: Marking) -> dict[str, float | None]:
        """The teacher's marks in the task's own points, as a report shows them."""
        points = {id: self.points[id] for id in self.overrides if id}
        if "" in self.overrides and self.attempt:
            points[""] = (self.mark or 0) * self.attempt.max_score / marking.scale
        return points

    @property
    def outdated(self) -> bool:
        """The student handed in again, or was given this work, after the teacher set a mark."""
        if not (attempt := self.attempt):
            return False
        return any(
            mark.at < attempt.at
            or any(mark.about not in r.keys and mark.at < r.at for r in self._givings(attempt))
            for mark in self.overrides.values()
        )

    @property
    def is_undecided(self) -> bool:
        return self.mark is None or self.outdated

    def _givings(self, attempt: Attempt) -> list[Review]:
        return [review for review in self.history if attempt.named in review.keys]


class Sheet:
    """A class's marks on one task, as they are now. Every export and page is made from one."""

    def __init__(self, book: Gradebook, class_id: int, course: Course, task: Task) -> None:
        self.book, self.class_id, self.course, self.task = book, class_id, course, task
        self.marking = marking_of(book, class_id, course, task)
        self.attempts: dict[int, list[Attempt]] = defaultdict(list)  # The keys are students' ids.
        for attempt in book.class_attempts(class_id, task.id):
            self.attempts[attempt.student_id].append(attempt)
        reviews: dict[int, list[Review]] = defaultdict(list)
        for review in book.reviews(class_id, task.id):
            reviews[review.student_id].append(review)
        students = book.students(class_id, task.id)
        rows = [
            make_row(s, label, task, self.marking, self.attempts[s.id], reviews[s.id])
            for s, label in zip(students, labels(students), strict=True)
        ]
        self.rows = _with_namesakes(rows, task)

    @property
    def name(self) -> str:
        """The class's."""
        return self.book.class_name(self.class_id)

    def again(self) -> "Sheet":
        """With what has changed in the gradebook since."""
        return Sheet(self.book, self.class_id, self.course, self.task)

    def row(self, student_id: int) -> Row | None:
        return next((row for row in self.rows if row.student.id == student_id), None)

    def result(self, row: Row) -> results.Result | None:
        """That of the attempt that counts."""
        return self.book.result(row.attempt.id) if row.attempt else None

    def override(self, student_id: int, mark: float | None, exercise: str = "") -> None:
        """Check and store the teacher's mark: a total on the scale, or an exercise's points.
        None withdraws it. `again` shows the effect."""
        limits = {e.id: e.points for e in self.task.exercises} | {"": self.marking.scale}
        if exercise not in limits:
            known = ", ".join(e.id for e in self.task.exercises)
            text = _(
                "There is no exercise `{id}` here. Choose among: {known}.", id=exercise, known=known
            )
            raise InputError(text)
        if mark is not None and not 0 <= mark <= limits[exercise]:
            raise InputError(_("The mark must be from 0 to {top}.", top=number(limits[exercise])))
        self.book.override(student_id, self.task.id, mark, limits[exercise], exercise)

    def moved(self) -> list[tuple[Row, float | None]]:
        """Those whose final mark changed when they were last regraded, and what it was."""
        found = []
        for row in self.rows:
            attempts = self.attempts[row.student.id]
            if row.attempt and row.attempt.points_before:
                earlier = list(map(_before_regrading, attempts))
                before = make_row(row.student, "", self.task, self.marking, earlier, row.history)
                if before.mark != row.mark:
                    found.append((row, before.mark))
        return found


def _before_regrading(attempt: Attempt) -> Attempt:
    if not (attempt.before and attempt.points_before):
        return attempt
    verdict = results.Verdict.MISSING if is_empty(attempt) else results.Verdict.WRONG
    exercises = tuple(
        ExerciseSummary(id=id, verdict=verdict, score=score, max_score=most)
        for id, score, most in attempt.points_before
    )
    score, most = attempt.before
    return replace(attempt, score=score, max_score=most, exercises=exercises)


def _with_namesakes(rows: list[Row], task: Task) -> list[Row]:
    """A listed student is not absent if there is work under their name that could not be matched:
    it may be theirs."""
    absent = [r.student for r in rows if r.status == "absent" and r.student.position is not None]
    lines = [RosterLine(s.shown, s.lms, s.lms_id, row=s.id) for s in absent]
    # Without their former names: the teacher may have renamed one to tell the two apart.
    others = {
        replace(row.student, typed_names=()): row.label
        for row in rows
        if absent and row.attempt and row.student.position is None
    }
    labels: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for line, other in matching.claims(lines, others, matching.noise(task)):
        labels[line.row] += (others[other],)
    return [
        replace(row, status="not_graded", namesakes=found)
        if (found := labels.get(row.student.id))
        else row
        for row in rows
    ]


def marking_of(book: Gradebook, class_id: int, course: Course, task: Task) -> Marking:
    """The teacher's, or else the course's scale with the default rounding."""
    return book.marking(class_id, task.id) or Marking(scale=course.scale)


def labels(students: Sequence[Student]) -> list[str]:
    """Names. Those that two people share get the LMS's id, the class's folder or our own id."""
    uses = Counter(student.shown.casefold() for student in students)
    return [
        s.shown
        if uses[s.shown.casefold()] == 1
        else f"{s.shown} ({s.lms_id or s.folder or f'#{s.id}'})"
        for s in students
    ]


def make_row(
    student: Student,
    label: str,
    task: Task,
    marking: Marking,
    attempts: Sequence[Attempt],
    history: Sequence[Review],
) -> Row:
    """When the best attempt counts, a tie goes to the latest. An attempt that waits for the
    teacher's marks counts for as long as it could still be the best."""
    candidates = _since_choice(attempts, history)
    answering = [a for a in candidates if not is_empty(a)] or candidates
    last = _row(student, label, task, marking, answering[-1] if answering else None, history)
    rows = [last]
    if marking.keep == "best":
        rows += [_row(student, label, task, marking, a, history) for a in reversed(answering[:-1])]
    rivals = (r for r in rows if r.total is not None or (r.attempt and r.attempt.waits))
    best = max(rivals, key=lambda row: (_share(row), row.total is not None), default=last)
    passed = candidates[-1] if candidates and candidates[-1] is not answering[-1] else None
    return replace(best, attempts=len(attempts), passed=passed)


def _since_choice(attempts: Sequence[Attempt], history: Sequence[Review]) -> Sequence[Attempt]:
    choice = next((r for r in reversed(history) if r.kind == "choice" and r.handed), None)
    if choice and (chosen := [a for a in attempts if a.at == choice.handed]):
        return [chosen[-1], *(a for a in attempts if a.at > choice.at and a is not chosen[-1])]
    return attempts


def is_empty(attempt: Attempt) -> bool:
    """It holds no code, or no answer: a PDF alone, say, or the stub as it was given."""
    return attempt.digest == _NO_FILES or (
        not attempt.pending
        and all(
            e.verdict is results.Verdict.MISSING and e.mistake in (None, "untouched")
            for e in attempt.exercises
        )
    )


def _share(row: Row) -> float:
    """The fraction of the points that it may reach, if unmarked answers get all theirs."""
    if not row.attempt:
        return 0
    unmarked = (e.max_score for e in row.attempt.exercises if row.points[e.id] is None)
    most = sum(points or 0 for points in row.points.values()) + sum(unmarked)
    return round(most, 6) / (row.attempt.max_score or 1)


def _row(
    student: Student,
    label: str,
    task: Task,
    marking: Marking,
    attempt: Attempt | None,
    history: Sequence[Review],
) -> Row:
    # A result from before the task changed is marked out of its own points.
    graded = attempt.exercises if attempt else ()
    limits = {e.id: e.max_score for e in graded} or {e.id: e.points for e in task.exercises}
    points = dict.fromkeys(limits) | {e.id: e.score for e in graded}
    latest = {review.exercise: review for review in history if review.kind == "mark"}
    overrides = {
        id: r for id, r in latest.items() if r.mark is not None and (id in limits or not id)
    }
    points |= {id: _rescaled(review, limits[id]) for id, review in overrides.items() if id}
    total = results.total(points.values())
    mark = marking.mark(total, round(sum(limits.values()), 6))
    if "" in overrides:
        mark = _rescaled(overrides[""], marking.scale)
    return Row(
        student=student,
        label=label,
        attempt=attempt,
        status=_status(mark, attempt, bool(overrides)),
        mark=mark,
        computed=marking.mark(attempt.score, attempt.max_score) if attempt else None,
        points=points,
        total=total,
        overrides=overrides,
        comment=next((r.comment for r in reversed(history) if r.kind == "comment"), ""),
        history=tuple(history),
    )


def _rescaled(review: Review, out_of: float) -> float:
    """The teacher's 15 out of 20 is 7.5 once the scale is 10."""
    return round((review.mark or 0) * out_of / (review.out_of or 1), 2)


def _status(mark: float | None, attempt: Attempt | None, overridden: bool) -> Status:
    if mark is not None:
        return "overridden" if overridden else "graded"
    if attempt is None:
        return "absent"
    return "pending" if attempt.pending else "to_mark" if attempt.waits else "not_graded"


@cache
def status_text(status: Status) -> Text:
    return {
        "graded": _("graded"),
        "overridden": _("set by the teacher"),
        "absent": _("nothing handed in"),
        "pending": _("waiting to be graded"),
        "to_mark": _("to be marked by the teacher"),
        "not_graded": _("NOT GRADED"),
    }[status]
