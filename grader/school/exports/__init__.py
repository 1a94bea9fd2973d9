"""Every file that a teacher takes away, as a function from a Sheet to bytes.

for export in available(sheet):
    data = export.data(sheet, lang)
"""

from collections.abc import Callable, Iterable

from msgspec import Struct

from grader.core.i18n import Catalogue, Text
from grader.school.exports import canvas, lms, reports, tables
from grader.school.marks import Sheet

_ = Catalogue("school")


class Export(Struct, frozen=True):
    file: str  # its name, which is also its id
    title: Text
    make: Callable[[Sheet, str], bytes | Iterable[bytes]]  # A large export comes piece by piece.

    def data(self, sheet: Sheet, lang: str) -> bytes:
        made = self.make(sheet, lang)
        return made if isinstance(made, bytes) else b"".join(made)


def available(sheet: Sheet) -> list[Export]:
    """The exports that make sense for this class."""
    systems = {row.student.lms for row in sheet.rows}
    exports = [
        Export("grades.csv", _("Marks (CSV)"), tables.grades_csv),
        Export("grades.xlsx", _("Marks (spreadsheet)"), tables.grades_xlsx),
        Export("reports.html", _("All reports, to print"), reports.all_reports),
        Export("results.jsonl", _("Results (JSON)"), reports.results),
    ]
    # Without a class list, absent students would have no line, and the marks would shift.
    if any(row.student.position is not None for row in sheet.rows):
        exports.insert(2, Export("pronote.txt", _("Column to paste"), tables.column))
    if sheet.book.document(sheet.class_id, sheet.task.id, "worksheet") is not None:
        exports += [Export("moodle-worksheet.csv", _("Moodle worksheet"), lms.worksheet)]
    if "moodle" in systems:
        exports += [Export("moodle-feedback.zip", _("Moodle feedback files"), lms.feedback_zip)]
        if lms.group_members(sheet):
            title = _("Moodle 4.1 feedback files, one for each member of a group")
            exports += [Export("moodle-members.zip", title, lms.members_zip)]
    if "canvas" in systems:
        exports += [Export("canvas.csv", _("Canvas gradebook"), canvas.gradebook)]
    return exports


def advice(sheet: Sheet) -> list[Text]:
    """What the teacher must know before uploading or pasting these files."""
    files = {export.file for export in available(sheet)}
    advisers = {
        "pronote.txt": tables.column_advice,
        "moodle-worksheet.csv": lms.worksheet_advice,
        "canvas.csv": canvas.advice,
    }
    return [text for file, advise in advisers.items() if file in files for text in advise(sheet)]
