"""Marks and feedback, as Moodle takes them back."""

import html
import re
from collections import Counter

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text, number, printable
from grader.school import matching, roster
from grader.school.exports.reports import file_names, zipped
from grader.school.exports.tables import to_csv
from grader.school.marks import Row, Sheet, status_text
from grader.school.pages import Reports

_ = Catalogue("school")

# They surround our part of a comment. The rest is the teacher's.
START, END = "[grader]", "[/grader]"
_MAXIMUM = ("maximum grade", "note maximale")
_COMMENT = ("feedback comments", "feedback par commentaires")
_UNLOCKED = ("grade can be changed", "la note peut etre modifiee")


class Worksheet:
    """Moodle's offline grading worksheet. Raises InputError unless it can be filled in."""

    def __init__(self, data: bytes) -> None:
        self.rows = roster.read_sheet(data)
        self.lines = [line for line in roster.lines_of(self.rows) if line.lms == "moodle"]
        self.top = roster.header_row(self.rows) or 0
        header = self.rows[self.top]
        self.grade, self.maximum, self.comment, self.unlocked = (
            roster.column(header, names) for names in (roster.GRADE, _MAXIMUM, _COMMENT, _UNLOCKED)
        )
        self.french = roster.column(header, ("note",)) is not None
        if not self.lines or None in (self.grade, self.maximum):
            text = _(
                "This is not a Moodle grading worksheet marked in points: it needs the columns "
                "`Identifier`, `Grade` and `Maximum grade`, in English or French."
            )
            raise InputError(text)
        for line in self.lines:
            _maximum(roster.cell(self.rows[line.row], self.maximum), line)

    def matches(self, sheet: Sheet) -> list[tuple[roster.RosterLine, Row]]:
        """The lines that are surely one student's."""
        rows = {row.student: row for row in sheet.rows}
        found = matching.sure(matching.claims(self.lines, rows))
        return [(line, rows[found[line.row]]) for line in self.lines if line.row in found]

    def places(self, sheet: Sheet) -> list[tuple[roster.RosterLine, Row]]:
        """Of those, the lines whose grade is not locked."""
        return [
            (line, row)
            for line, row in self.matches(sheet)
            if roster.label(roster.cell(self.rows[line.row], self.unlocked)) not in ("no", "non")
        ]

    def fill(self, line: roster.RosterLine, row: Row, sheet: Sheet, lang: str) -> None:
        cells = self.rows[line.row]
        if row.mark is not None and self.grade is not None:
            written = roster.cell(cells, self.maximum)
            french = "," in written or ("." not in written and self.french)
            grade = f"{row.mark * _maximum(written, line) / sheet.marking.scale:.2f}"
            cells[self.grade] = grade.replace(".", ",") if french else grade
        if self.comment is not None and (row.attempt or row.comment):
            written = cells[self.comment]
            before, after = written, ""
            if START in written and END in written.partition(START)[2]:
                before, after = written.partition(START)[0], written.rpartition(END)[2]
            before = before.removesuffix("<br>").rstrip()
            ours = f"{START} {_comment(row, sheet, lang)} {END}{after}"
            cells[self.comment] = f"{before}<br>{ours}" if before else ours


def _maximum(written: str, line: roster.RosterLine) -> float:
    if not re.fullmatch(r"\d+([.,]\d+)?", written):
        text = _(
            "Line {line} of the worksheet: `{value}` is not a maximum grade.",
            line=line.row + 1,
            value=written,
        )
        raise InputError(text)
    return float(written.replace(",", "."))


def _comment(row: Row, sheet: Sheet, lang: str) -> str:
    """Moodle keeps comments as HTML."""
    lines = [status_text(row.status)[lang]] if row.status != "graded" else []
    lines += [
        f"{e.title[lang]} – {number(points)[lang]} / {number(e.points)[lang]}"
        for e in sheet.task.exercises
        if (points := row.points.get(e.id)) is not None
    ]
    lines += printable(row.comment).splitlines()
    return "<br>".join(map(html.escape, lines))


def is_worksheet(data: bytes) -> bool:
    try:
        Worksheet(data)
    except InputError:
        return False
    return True


def _stored(sheet: Sheet) -> bytes:
    return sheet.book.document(sheet.class_id, sheet.task.id, "worksheet") or b""


def left_off_worksheet(sheet: Sheet) -> list[Row]:
    """Those whose mark the class's worksheet will not carry."""
    placed = {row.student.id for _line, row in Worksheet(_stored(sheet)).places(sheet)}
    return [row for row in sheet.rows if row.mark is not None and row.student.id not in placed]


def worksheet(sheet: Sheet, lang: str, data: bytes | None = None) -> bytes:
    """The teacher's worksheet (default: the document "worksheet"), with only grades and comments
    changed. However it was saved, it comes back as Moodle reads it by default: UTF-8 and commas."""
    found = Worksheet(_stored(sheet) if data is None else data)
    header = [title.strip() for title in found.rows[found.top]]
    for cells in found.rows:  # One line of another length makes Moodle reject the file.
        cells[:] = [*cells, *[""] * len(header)][: len(header)]
    for line, row in found.places(sheet):
        found.fill(line, row, sheet, lang)
    text = to_csv([header, *(found.rows[line.row] for line in found.lines)])
    # Moodle's CSV reader takes a backslash before a quote for an escape, and then loses its place.
    # Only comments and online text hold backslashes, and both are HTML.
    return text.replace("\\", "&#92;").encode("utf-8-sig")


def worksheet_advice(sheet: Sheet) -> list[Text]:
    found = Worksheet(_stored(sheet))
    advice = []
    if left_off := left_off_worksheet(sheet):
        text = _(
            "Marks that have no sure, unlocked line in Moodle's worksheet: {names}.",
            names=", ".join(row.label for row in left_off),
        )
        advice.append(text)
    if zeros := [row.label for _line, row in found.places(sheet) if row.mark == 0]:
        text = _(
            "Some versions of Moodle skip a grade of 0. After the upload, check: {names}.",
            names=", ".join(zeros),
        )
        advice.append(text)
    if found.french:  # Moodle reads English dates only, so any grade that it holds looks newer
        text = _(
            "When you upload a French worksheet, tick Moodle's box that allows updating records "
            "modified more recently. Otherwise it may skip marks."
        )
        advice.append(text)
    return advice


def group_members(sheet: Sheet) -> dict[str, Row]:
    """Those who handed in as a group, by their own participant number."""
    if not (data := _stored(sheet)):
        return {}
    matches = Worksheet(data).matches(sheet)
    return {line.lms_id: row for line, row in matches if matching.is_group(line, row.student)}


def feedback_zip(sheet: Sheet, lang: str) -> bytes:
    """By the numbers of the download: participants', or groups'. A group gets one report."""
    reports = Reports(sheet, lang)
    rows = [r for r in reports.rows if r.student.lms == "moodle" and r.student.lms_id]
    if members := {row.student.id for row in group_members(sheet).values()}:
        # Leave out those without work: Moodle would take their own number for a group's.
        rows = [row for row in rows if row.student.id in members or row.attempt]
    sizes = Counter(row.student.lms_id for row in rows)
    names = file_names(rows)
    return zipped(
        (_feedback_name(names[row.student.id], id), reports.one(row))
        if sizes[id] == 1
        else (_feedback_name("Group", id), _group_report(sheet, row, lang))
        for id, row in {row.student.lms_id: row for row in rows}.items()
    )


def members_zip(sheet: Sheet, lang: str) -> bytes:
    """Each member's own report, for Moodle 4.1, which knows no group's number. It is a zip apart
    because one number may be both a group's and somebody's."""
    reports = Reports(sheet, lang)
    names = file_names(reports.rows)
    return zipped(
        (_feedback_name(names[row.student.id], id), reports.one(row))
        for id, row in group_members(sheet).items()
        if row.student.id in names
    )


def _feedback_name(file: str, number: str) -> str:
    """In the one form that every version of Moodle accepts."""
    name = re.sub(r"[_\s]+", " ", file.removesuffix(".html").partition("~")[0]).strip()
    return f"{name or 'Participant'}_{number}_assignsubmission_file_feedback.html"


def _group_report(sheet: Sheet, row: Row, lang: str) -> bytes:
    """Every member reads it, so it has no member's own mark or comment."""
    from grader.reports import report_html

    result = sheet.result(row)
    if result is None:
        return b""
    return report_html(replace(result, student=row.student.name), lang, sheet.course).encode()
