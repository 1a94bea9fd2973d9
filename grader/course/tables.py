"""CSV files as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from typing import Any

from grader.core.encoding import decode
from grader.core.errors import InputError
from grader.core.i18n import Catalogue

_ = Catalogue("course")

SEPARATORS = ";\t,|"  # If two fit equally well, the first wins: a comma may be a decimal one.
_SUMMARIES = {"total", "totals", "totaux", "sum", "somme", "mean", "average", "moyenne"}
# How spreadsheets, R, pandas and databases write a missing number.
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_SPACED_DIGITS = re.compile(r"(?<=\d)[ \u00a0\u202f](?=\d{3}\b)")


def split(text: str, separator: str) -> list[list[str]]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # A cell may hold a whole essay.
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise InputError(_("This is not a CSV file ({why}).", why=error)) from None


def separator_of(text: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def fit(separator: str) -> int:
        widths = Counter(len(row) for row in split(text[:50_000], separator) if len(row) > 1)
        return max(widths.values(), default=0)

    return max(SEPARATORS, key=fit)


def read_rows(data: bytes) -> list[list[str]]:
    """Every row as it stands, so that its index gives its line."""
    text = decode(data)
    if "\0" in text:
        raise InputError(_("This is not a text file. Save it as CSV."))
    return split(text, separator_of(text))


def read_table(data: bytes) -> list[dict[str, Any]]:
    """One dictionary for each row. A column that holds only numbers gives numbers, and None where
    one is missing."""
    rows = {line: [cell.strip() for cell in row] for line, row in enumerate(read_rows(data), 1)}
    rows = {line: row for line, row in rows.items() if any(row)}
    start = _header_line(rows)
    header = rows.get(start, [])
    body = {line: row for line, row in rows.items() if line > start and row != header}
    if not body:
        raise InputError(_("The table is empty. It needs a header and at least one row."))
    names = {index: name for index, name in enumerate(header) if name}
    if len(set(names.values())) < len(names):
        raise InputError(_("Line {line}: two columns have one name. Rename one.", line=start))
    _refuse_summary(*list(body.items())[-1])
    for line, row in body.items():
        if len(row) <= max(names) or any(c for i, c in enumerate(row) if i not in names and i):
            raise InputError(
                _(
                    "Line {line} does not have one cell for each column ({names}). Correct or "
                    "remove it.",
                    line=line,
                    names=", ".join(names.values()),
                )
            )
    # pandas and R write an index first, under no name. One that only counts the rows is left out;
    # any other is data, under the name that `csv.DictReader` gives it.
    index = [row[0] for row in body.values()]
    counting = ([str(n + first) for n in range(len(index))] for first in (0, 1))
    if 0 not in names and any(index) and index not in counting:
        names = {0: "", **names}
    # Beside decimal commas, the point of 1.200 may stand for thousands too.
    commas = any("," in cell and _NUMBER.fullmatch(cell) for row in body.values() for cell in row)
    columns = [
        _column(name, {line: row[i] for line, row in body.items()}, doubtful=",." if commas else "")
        for i, name in names.items()
    ]
    return [dict(zip(names.values(), row, strict=True)) for row in zip(*columns, strict=True)]


def _header_line(rows: dict[int, list[str]]) -> int:
    """The first line that is not a title. A title leaves out a column that most rows fill, and
    either stands apart or fills half of them at most. Any other line is the header, even if it
    lacks a name: a row of data must never be taken for it."""
    counts = Counter(index for row in rows.values() for index, cell in enumerate(row) if cell)
    usual = {index for index, count in counts.items() if 2 * count > len(rows)}
    for line, row in rows.items():
        filled = {index for index, cell in enumerate(row) if cell}
        names_all = usual - {0} <= filled and (filled != {0} or len(counts) == 1)
        if names_all or (len(filled) > max(1, len(usual) / 2) and line + 1 in rows):
            return line
    return next(iter(rows), 0)


def _refuse_summary(line: int, row: list[str]) -> None:
    if (label := next(filter(None, row))).lower().rstrip(" :") in _SUMMARIES:
        raise InputError(
            _("Line {line} (`{label}`) sums the table up. Remove it.", line=line, label=label)
        )


def _column(name: str, cells: dict[int, str], doubtful: str) -> list[Any]:
    """`doubtful` are the signs that could separate either thousands or decimals."""
    tidy = {
        line: _SPACED_DIGITS.sub("", cell).replace("−", "-")
        for line, cell in cells.items()
        if cell.lower() not in _MISSING
    }
    others = [line for line, cell in tidy.items() if not _NUMBER.fullmatch(cell)]
    codes = any(re.match(r"0\d", cell) for cell in tidy.values())  # 007 is not 7
    if codes or 2 * len(others) >= len(tidy):
        return list(cells.values())
    for sign in doubtful:
        signed = [line for line, cell in tidy.items() if sign in cell]
        if all(re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", tidy[line]) for line in signed):
            others += signed
    if others:
        raise InputError(
            _(
                "Line {line}: `{value}` is not a plain number, unlike the rest of `{name}`. Write "
                "it with digits and a decimal point only.",
                line=others[0],
                value=cells[others[0]],
                name=name,
            )
        )
    whole = all(cell.lstrip("+-").isdigit() and len(cell) < 1000 for cell in tidy.values())
    numbers = {n: int(cell) if whole else float(cell.replace(",", ".")) for n, cell in tidy.items()}
    return [numbers.get(line) for line in cells]
