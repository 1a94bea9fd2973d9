"""Attempts that "the best counts" passes over only because they have no mark."""

from collections import defaultdict
from collections.abc import Sequence

from grader.classroom.marks import Row, Sheet
from grader.classroom.records import Attempt
from grader.i18n import Catalogue, Text

_ = Catalogue("portal")


def passed_over(sheet: Sheet, attempts: Sequence[Attempt]) -> list[tuple[Row, Text]]:
    """Those that could beat the one that counts, until the teacher has set a mark."""
    if sheet.marking.keep != "best":
        return []
    own: dict[int, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        own[attempt.student_id].append(attempt)
    return [
        (row, _("Attempt {number} has no mark, and may be their best.", number=number))
        for row in sheet.rows
        if row.attempt and row.attempt.score is not None
        for number, attempt in enumerate(own[row.student.id], 1)
        if attempt.score is None
        and not attempt.pending
        and _at_most(attempt) > row.attempt.score
        and not any(review.at > attempt.at for review in row.overrides.values())
    ]


def _at_most(attempt: Attempt) -> float:
    return sum(e.max_score if e.score is None else e.score for e in attempt.exercises)
