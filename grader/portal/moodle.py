"""Moodle's participant numbers belong to one assignment, so a class that was enrolled here takes
them from the worksheet that was given for that assignment."""

from copy import copy

from msgspec.structs import replace

from grader.classroom import roster
from grader.classroom.marks import Sheet


def numbered(sheet: Sheet) -> Sheet:
    """For the exports: each pupil who is surely one line of the worksheet has its number."""
    if not (worksheet := sheet.book.document(sheet.class_id, sheet.task.id, "worksheet")):
        return sheet
    lines = [line for line in roster.read_roster(worksheet) if line.lms == "moodle"]
    people = [row.student for row in sheet.rows]
    sheet = copy(sheet)
    sheet.rows = [*sheet.rows]
    for line, index in roster.sure(lines, people, roster.match(lines, people)).items():
        if not people[index].lms:
            student = replace(people[index], lms="moodle", lms_id=lines[line].lms_id)
            sheet.rows[index] = replace(sheet.rows[index], student=student)
    return sheet
