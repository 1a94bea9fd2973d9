"""Marks for spreadsheets. No mark is an empty cell, with the reason beside it."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.core.i18n import Catalogue, Text, number, printable
from grader.school.marks import Row, Sheet, status_text
from grader.school.term import Term

_ = Catalogue("school")

Cell = str | float | None


class MarksTable(NamedTuple):
    header: list[Cell]
    rows: list[list[Cell]]
    mark: int  # the column of the final mark. The next one says why a mark is missing.


def no_formula(text: str) -> str:
    """Users' text that no spreadsheet will take for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_csv(rows: Iterable[Sequence[str]], separator: str = ",", quoting: bool = False) -> str:
    out = io.StringIO()
    csv.writer(
        out, delimiter=separator, quoting=csv.QUOTE_ALL if quoting else csv.QUOTE_MINIMAL
    ).writerows(rows)
    return out.getvalue()


def _table(sheet: Sheet, lang: str) -> MarksTable:
    scale, exercises = sheet.marking.scale, sheet.task.exercises
    ratio = scale / (sheet.task.points or 1)
    ids = any(row.student.lms_id for row in sheet.rows)

    def line(row: Row) -> list[Cell]:
        points = [row.points.get(exercise.id) for exercise in exercises]
        return [
            row.label,
            *([row.student.lms_id] if ids else []),
            *(None if value is None else round(value * ratio, 2) for value in points),
            row.mark,
            status_text(row.status)[lang],
            row.comment,
        ]

    header: list[Cell] = [
        _("Student")[lang],
        *([_("Identifier")[lang]] if ids else []),
        *(f"{e.id} /{number(e.points * ratio)[lang]}" for e in exercises),
        _("Mark /{scale}", scale=number(scale))[lang],
        _("Status")[lang],
        _("Comment")[lang],
    ]
    return MarksTable(header, [line(row) for row in sheet.rows], len(header) - 3)


def term_table(term: Term, lang: str) -> MarksTable:
    titles = [
        f"{s.task.title[lang]} /{number(s.marking.scale)[lang]}"
        f" (×{number(term.weights[s.task.id])[lang]})"
        for s in term.sheets
    ]
    average = _("Average /{scale}", scale=number(term.scale))[lang]
    header: list[Cell] = [_("Student")[lang], *titles, average, _("Status")[lang]]
    rows: list[list[Cell]] = [
        [line.label, *(row.mark for row in line.rows), line.average, line.note[lang]]
        for line in term.lines
    ]
    return MarksTable(header, rows, len(header) - 2)


def grades_csv(sheet: Sheet, lang: str) -> bytes:
    return as_csv(_table(sheet, lang), lang)


def grades_xlsx(sheet: Sheet, lang: str) -> bytes:
    return as_xlsx(_table(sheet, lang), lang)


def as_csv(table: MarksTable, lang: str) -> bytes:
    """As that language's spreadsheets expect it: `12,5;` in French, `12.5,` in English."""

    def text(cell: Cell) -> str:
        if isinstance(cell, str):
            return no_formula(cell)
        return "" if cell is None else number(cell)[lang]

    rows = [[text(cell) for cell in row] for row in (table.header, *table.rows)]
    # A spreadsheet that splits at the other separator must not find a formula after it.
    risky = any(sign in cell for row in rows for cell in row for sign in ("=", "\t"))
    return to_csv(rows, ";" if lang == "fr" else ",", risky).encode("utf-8-sig")


def as_xlsx(table: MarksTable, lang: str) -> bytes:
    """Real numbers, so that it opens the same in any language."""
    from datetime import datetime

    import xlsxwriter

    out = io.BytesIO()
    header, rows, mark = table
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        # With a fixed date, the same marks give the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        page = book.add_worksheet(_("Marks")[lang])
        bold = book.add_format({"bold": True})
        alarm = book.add_format({"bold": True, "font_color": "#b0281f"})
        for index, title in enumerate(header):
            page.write_string(0, index, title, bold)
            page.set_column(index, index, 28 if index == 0 or index > mark else len(str(title)) + 4)
        for line, cells in enumerate(rows, 1):
            styles = {mark: bold, mark + 1: alarm if cells[mark] is None else None}
            for index, cell in enumerate(cells):
                if isinstance(cell, str) and cell:
                    page.write_string(line, index, printable(cell), styles.get(index))
                elif isinstance(cell, int | float):
                    page.write_number(line, index, cell, styles.get(index))
        page.freeze_panes(1, 1)
        page.autofilter(0, 0, len(rows), len(header) - 1)
    return out.getvalue()


def column(sheet: Sheet, lang: str) -> bytes:
    """One mark for each line of the class list, or an empty line. A student who was erased keeps
    an empty line, and anyone who is not on the list is left out, or later marks would shift."""
    marks = (row.mark if row else None for row in _listed(sheet))
    return "".join(f"{'' if mark is None else number(mark)[lang]}\r\n" for mark in marks).encode()


def column_advice(sheet: Sheet) -> list[Text]:
    gaps = [str(line) for line, row in enumerate(_listed(sheet), 1) if row is None]
    text = _(
        "The column to paste keeps an empty line for each erased student (line {lines}). If they "
        "have left the list that you paste it into, give the new class list first.",
        lines=", ".join(gaps),
    )
    return [text] if gaps else []


def _listed(sheet: Sheet) -> list[Row | None]:
    lines: list[Row | None] = []
    for row in sheet.rows:
        if row.student.position is not None:
            lines += [*[None] * (row.student.position - len(lines)), row]
    return lines
