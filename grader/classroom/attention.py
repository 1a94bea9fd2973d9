"""What the teacher must look at before giving the marks out."""

from grader.classroom.marks import Row, Sheet
from grader.i18n import Catalogue, Text

_ = Catalogue("classroom")


def attention(sheet: Sheet) -> list[tuple[Row, Text]]:
    """The students about whom the teacher has something to decide."""
    listed = any(row.student.position is not None for row in sheet.rows)
    found = []
    for row in sheet.rows:
        if row.status == "not_graded":
            found.append((row, _why_no_mark(sheet, row)))
        if row.attempt and row.attempt.version not in ("", sheet.task.version):
            found.append((row, _("Graded before the exercise was changed: grade it again.")))
        if row.outdated:
            found.append((row, _("Handed in again after you set the mark, which still stands.")))
        if listed and row.student.position is None:
            found.append(
                (row, _("Not matched on the class list, so left out of the column to paste."))
            )
    return found


def _why_no_mark(sheet: Sheet, row: Row) -> Text:
    result = sheet.book.result(row.attempt.id) if row.attempt else None
    faulty = [e for e in result.exercises if e.score is None] if result else []
    feedback = [*(f for e in faulty for f in e.feedback), *(result.notes if result else ())]
    reason = next(
        (f.text for f in feedback if f.kind == "error"), feedback[0].text if feedback else ""
    )
    return _("No mark. {reason}", reason=reason)
