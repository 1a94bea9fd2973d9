"""Marks, as Canvas's gradebook takes them back.

An assignment that exists in Canvas keeps its own maximum, whatever the file says. So marks are
converted to that maximum if Canvas's gradebook export gave it, and otherwise are percentages, which
Canvas converts.
"""

import re

from msgspec import Struct

from grader.core.i18n import Catalogue, Text, number, read_number
from grader.school import roster
from grader.school.exports.tables import no_formula, to_csv
from grader.school.marks import Sheet

_ = Catalogue("school")


class _Column(Struct, frozen=True):
    title: str
    maximum: float | None = None


def _column(sheet: Sheet, lang: str) -> _Column:
    """The document "canvas", if there is one, names the assignment's column."""
    chosen, listed = (
        sheet.book.document(sheet.class_id, sheet.task.id, name) for name in ("canvas", "roster")
    )
    title = chosen.decode() if chosen else sheet.task.title[lang]
    wanted = {title} if chosen else {sheet.task.title.en, sheet.task.title.fr, sheet.task.id}
    labels = {*map(roster.label, wanted)}
    found = [
        column
        for column in (_assignments(listed) if listed else [])
        if labels & {*map(roster.label, (column.title, re.sub(r"\(\d+\)$", "", column.title)))}
    ]
    return found[0] if len(found) == 1 else _Column(title)


def _assignments(export: bytes) -> list[_Column]:
    rows = roster.read_sheet(export)
    header = rows[roster.header_row(rows) or 0]
    points = next((row for row in rows if roster.column(row, ("points possible",)) is not None), [])
    return [
        _Column(title.strip(), maximum)
        for title, cell in zip(header, points, strict=False)
        if (maximum := read_number(cell)) > 0
    ]


def gradebook(sheet: Sheet, lang: str) -> bytes:
    column, scale = _column(sheet, lang), sheet.marking.scale

    def grade(mark: float) -> str:
        if column.maximum:
            return number(mark * column.maximum / scale).en
        return f"{mark * 100 / scale:.4f}".rstrip("0").rstrip(".") + "%"

    rows = [
        ["Student", "ID", "Section", no_formula(column.title)],
        ["    Points Possible", "", "", number(column.maximum or scale).en],
    ]
    rows += [
        [no_formula(row.student.shown), row.student.lms_id, "", grade(row.mark)]
        for row in sheet.rows
        if row.student.lms == "canvas" and row.mark is not None  # A blank would erase their grade.
    ]
    return to_csv(rows).encode()


def advice(sheet: Sheet) -> list[Text]:
    found = []
    if not _column(sheet, "en").maximum:
        text = _(
            "The assignment's maximum in Canvas is not known here, so `canvas.csv` holds "
            "percentages, which Canvas turns into points."
        )
        found.append(text)
    if others := [r.label for r in sheet.rows if r.mark is not None and r.student.lms != "canvas"]:
        text = _(
            "Marks left out of `canvas.csv`, for want of a Canvas id: {names}.",
            names=", ".join(others),
        )
        found.append(text)
    return found
