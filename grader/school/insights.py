"""What a sheet says of the class as a whole. Nothing here reads more than the sheet."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct

from grader.core.i18n import NO_TEXT, Text
from grader.core.results import Verdict
from grader.course.records import Exercise
from grader.school.marks import Row, Sheet
from grader.school.records import ExerciseSummary

BINS = 10
LEAST_TRIES = 2  # A student counts as stuck after this many failed tries.


class Spread(Struct, frozen=True):
    mean: float
    median: float
    lowest: float
    highest: float
    bins: list[int]  # A count for each tenth of the scale. Full marks are in the last.


class Success(Struct, frozen=True):
    exercise: Exercise
    tones: dict[str, int]  # how many are good, partial, bad, idle (not done), held (not graded)
    count: int
    mean: float | None


class Struggle(Struct, frozen=True):
    """Students who fail an exercise in the same way."""

    exercise: Exercise
    verdict: Verdict
    mistake: str | None  # None when it was not recognised
    title: Text
    hint: Text
    rows: list[Row]


def tone(row: Row, exercise: Exercise) -> str:
    points, summary = row.points.get(exercise.id), row.exercise(exercise.id)
    if points is None:
        return "held" if row.attempt else "idle"
    if points:
        return (
            "good" if points >= (summary.max_score if summary else exercise.points) else "partial"
        )
    return "idle" if summary and summary.verdict is Verdict.MISSING else "bad"


def spread(sheet: Sheet) -> Spread | None:
    marks = [row.mark for row in sheet.rows if row.mark is not None]
    if not marks:
        return None
    bins = [0] * BINS
    for mark in marks:
        bins[min(BINS - 1, int(round(mark * BINS / sheet.marking.scale, 6)))] += 1
    return Spread(statistics.fmean(marks), statistics.median(marks), min(marks), max(marks), bins)


def handed_in(sheet: Sheet) -> list[Row]:
    return [row for row in sheet.rows if row.attempt]


def success(sheet: Sheet) -> list[Success]:
    rows = handed_in(sheet)
    return [_success(rows, exercise) for exercise in sheet.task.exercises]


def _success(rows: Sequence[Row], exercise: Exercise) -> Success:
    tones = dict.fromkeys(("good", "partial", "bad", "idle", "held"), 0)
    for row in rows:
        tones[tone(row, exercise)] += 1
    points = [p for row in rows if (p := row.points.get(exercise.id)) is not None]
    return Success(exercise, tones, len(rows), statistics.fmean(points) if points else None)


def struggles(sheet: Sheet) -> list[Struggle]:
    """Commonest first: by known mistake or finding, else by identical behaviour."""
    found = []
    for exercise in sheet.task.exercises:
        hints = {mistake.id: mistake.hint for mistake in exercise.mistakes}
        groups: dict[object, list[tuple[Row, ExerciseSummary]]] = defaultdict(list)
        for row in sheet.rows:
            if (summary := row.exercise(exercise.id)) and _fails(summary):
                # The title tells apart findings of one kind, such as two types of exception.
                named = summary.mistake and (summary.mistake, summary.mistake_title)
                groups[named or (summary.verdict, summary.behaviour)].append((row, summary))
        for members in groups.values():
            one = members[0][1]
            hint = hints.get(one.mistake or "", NO_TEXT)
            title = one.mistake_title or Text.same(one.mistake or "")
            rows = [row for row, _summary in members]
            found.append(Struggle(exercise, one.verdict, one.mistake, title, hint, rows))
    return sorted(found, key=lambda struggle: -len(struggle.rows))


def _fails(summary: ExerciseSummary) -> bool:
    if summary.verdict is Verdict.MISSING:
        return bool(summary.mistake)
    return summary.fails


class Stuck(Struct, frozen=True):
    """A student who keeps failing the same exercise."""

    row: Row
    exercise: Exercise
    latest: ExerciseSummary
    tries: int  # How many tries failed in a row.


def stuck(sheet: Sheet) -> list[Stuck]:
    """For each student, the first exercise that their latest attempts all fail. Most tries
    first."""
    found = []
    for row in sheet.rows:
        own = [a for a in reversed(sheet.attempts[row.student.id]) if not (a.pending or a.retry)]
        for exercise in sheet.task.exercises:
            summaries = (e for a in own for e in a.exercises if e.id == exercise.id)
            if len(failed := list(takewhile(lambda e: e.fails, summaries))) >= LEAST_TRIES:
                found.append(Stuck(row, exercise, failed[0], len(failed)))
                break
    return sorted(found, key=lambda one: -one.tries)
