"""Marks and feedback, as Moodle and Canvas take them back."""

import html
import io
import re
import zipfile
from collections import Counter

from msgspec.structs import replace

from grader.classroom import roster
from grader.classroom.exports.reports import file_names
from grader.classroom.exports.tables import inert, to_csv
from grader.classroom.marks import Row, Sheet, status_text
from grader.classroom.pages import Reports
from grader.errors import InputError
from grader.i18n import Catalogue, number, printable

_ = Catalogue("classroom")

START, END = "[grader]", "[/grader]"  # around our part of a comment; the rest is the teacher's
_MAXIMUM = ("maximum grade", "note maximale")
_COMMENT = ("feedback comments", "feedback par commentaires")
_UNLOCKED = ("grade can be changed", "la note peut etre modifiee")


class _Worksheet:
    """Moodle's offline grading worksheet."""

    def __init__(self, data: bytes) -> None:
        self.rows = roster.read_sheet(data)
        self.lines = [line for line in roster.lines_of(self.rows) if line.lms == "moodle"]
        self.top = roster.header_row(self.rows) or 0
        header = self.rows[self.top]
        self.grade, self.maximum, self.comment, self.unlocked = (
            roster.column(header, names) for names in (roster.GRADE, _MAXIMUM, _COMMENT, _UNLOCKED)
        )
        self.french = roster.column(header, ("note",)) is not None

    @property
    def usable(self) -> bool:
        return bool(self.lines) and None not in (self.grade, self.maximum)

    def places(self, sheet: Sheet) -> list[tuple[roster.Line, Row]]:
        """The lines that are surely one student's, and whose grade is not locked."""
        people = [row.student for row in sheet.rows]
        claims = roster.match(self.lines, people)
        # A number settles it, even if a line of the class list has the same name.
        numbered = [[index for index in claim if people[index].lms_id] for claim in claims]
        matched = roster.sure(self.lines, people, claims)
        matched |= roster.sure(self.lines, people, numbered)
        return [
            (line, sheet.rows[matched[index]])
            for index, line in enumerate(self.lines)
            if index in matched
            and roster.label(roster.cell(self.rows[line.row], self.unlocked)) not in ("no", "non")
        ]

    def fill(self, line: roster.Line, row: Row, sheet: Sheet, lang: str) -> None:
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


def _maximum(written: str, line: roster.Line) -> float:
    if not re.fullmatch(r"\d+([.,]\d+)?", written):
        raise InputError(
            _(
                "Line {line} of the worksheet: `{value}` is not a maximum grade.",
                line=line.row + 1,
                value=written,
            )
        )
    return float(written.replace(",", "."))


def _comment(row: Row, sheet: Sheet, lang: str) -> str:
    """Moodle keeps comments as HTML, and its CSV reader treats a backslash as an escape."""
    lines = [status_text(row.status)[lang]] if row.status != "graded" else []
    lines += [
        f"{e.title[lang]} – {number(points)[lang]} / {number(e.points)[lang]}"
        for e in sheet.task.exercises
        if (points := row.points.get(e.id)) is not None
    ]
    lines += printable(row.comment).splitlines()
    return "<br>".join(html.escape(line).replace("\\", "&#92;") for line in lines)


def is_worksheet(data: bytes) -> bool:
    try:
        check_worksheet(data)
    except InputError:
        return False
    return True


def _stored(sheet: Sheet) -> bytes:
    return sheet.book.document(sheet.class_id, sheet.task.id, "worksheet") or b""


def left_off_worksheet(sheet: Sheet) -> list[Row]:
    """Those whose mark the class's worksheet will not carry."""
    placed = {row.student.id for _line, row in _Worksheet(_stored(sheet)).places(sheet)}
    return [row for row in sheet.rows if row.mark is not None and row.student.id not in placed]


def check_worksheet(data: bytes) -> None:
    """Raise InputError unless this worksheet can be filled in."""
    found = _Worksheet(data)
    if not found.usable:
        raise InputError(
            _(
                "This is not a Moodle grading worksheet marked in points: it needs the columns "
                "`Identifier`, `Grade` and `Maximum grade`, in English or French."
            )
        )
    for line in found.lines:
        _maximum(roster.cell(found.rows[line.row], found.maximum), line)


def worksheet(sheet: Sheet, lang: str, data: bytes | None = None) -> bytes:
    """The teacher's worksheet (default: the document "worksheet"), with only grades and comments
    changed. However it was saved, it comes back as Moodle reads it by default: UTF-8 and commas."""
    data = _stored(sheet) if data is None else data
    check_worksheet(data)
    found = _Worksheet(data)
    header = found.rows[found.top]
    for cells in found.rows:
        cells += [""] * (len(header) - len(cells))
    for line, row in found.places(sheet):
        found.fill(line, row, sheet, lang)
    return to_csv([header, *(found.rows[line.row] for line in found.lines)]).encode("utf-8-sig")


def feedback_zip(sheet: Sheet, lang: str) -> bytes:
    """Named in the one way that every version of Moodle accepts. A group gets one report."""
    reports = Reports(sheet, lang)
    rows = [r for r in reports.rows if r.student.lms == "moodle" and r.student.lms_id]
    members = Counter(row.student.lms_id for row in rows)
    names = file_names(rows)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for id, row in {row.student.lms_id: row for row in rows}.items():
            name = names[row.student.id].removesuffix(".html").partition("~")[0]
            report = reports.one(row) if members[id] == 1 else _group_report(sheet, row, lang)
            name = re.sub(r"[_\s]+", " ", name).strip() if members[id] == 1 else "Group"
            entry = zipfile.ZipInfo(
                f"{name or 'Participant'}_{id}_assignsubmission_file_feedback.html"
            )
            archive.writestr(entry, report, zipfile.ZIP_DEFLATED, 1)
    return out.getvalue()


def _group_report(sheet: Sheet, row: Row, lang: str) -> bytes:
    """Every member reads it, so it has no member's own mark or comment."""
    from grader.render import report_html

    result = sheet.book.result(row.attempt.id) if row.attempt else None
    if result is None:
        return b""
    return report_html(replace(result, student=row.student.name), lang, sheet.course).encode()


def canvas_csv(sheet: Sheet, lang: str) -> bytes:
    """The document "canvas", if there is one, names the assignment's column in Canvas."""
    title = (sheet.book.document(sheet.class_id, sheet.task.id, "canvas") or b"").decode()
    rows = [
        ["Student", "ID", "Section", inert(title or sheet.task.title[lang])],
        ["    Points Possible", "", "", number(sheet.marking.scale).en],
    ]
    rows += [
        [inert(r.student.shown), r.student.lms_id, "", "" if r.mark is None else number(r.mark).en]
        for r in sheet.rows
        if r.student.lms == "canvas"
    ]
    return to_csv(rows).encode()
