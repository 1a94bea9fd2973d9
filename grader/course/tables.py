"""CSV files as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from typing import Any

from grader.encoding import decode
from grader.errors import InputError
from grader.i18n import Catalogue

_ = Catalogue("course")

SEPARATORS = ";\t,|"  # of two that fit equally, the first wins: commas may be decimal ones
_SUMMARIES = {"total", "totals", "totaux", "sum", "somme", "mean", "average", "moyenne"}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_SPACED_DIGITS = re.compile(r"(?<=\d)[ \u00a0\u202f](?=\d{3}\b)")


def split(text: str, separator: str) -> list[list[str]]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # a cell may hold a whole essay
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
    """One dictionary for each row. A column that holds only numbers gives numbers."""
    rows = {line: [cell.strip() for cell in row] for line, row in enumerate(read_rows(data), 1)}
    filled = {line: sum(map(bool, row)) for line, row in rows.items() if any(row)}
    if len(filled) < 2:
        raise InputError(_("The table is empty. It needs a header and at least one row."))
    # Titles above the header fill fewer cells than most rows do.
    usual = max(Counter(filled.values()).items(), key=lambda item: item[::-1])[0]
    start = next(line for line, count in filled.items() if count >= usual)
    names = {index: name for index, name in enumerate(rows[start]) if name}
    if len(set(names.values())) < len(names):
        raise InputError(_("Line {line}: two columns have one name. Rename one.", line=start))
    body = {line: rows[line] for line in filled if line > start and rows[line] != rows[start]}
    for line, row in list(body.items())[-1:]:
        if (label := next(filter(None, row))).lower().rstrip(" :") in _SUMMARIES:
            text = _(
                "Line {line} (`{label}`) sums the table up. Remove it.", line=line, label=label
            )
            raise InputError(text)
    for line, row in body.items():
        if len(row) <= max(names) or any(c for i, c in enumerate(row) if i not in names):
            raise InputError(
                _(
                    "Line {line} does not have one cell for each column ({names}). Correct or "
                    "remove it.",
                    line=line,
                    names=", ".join(names.values()),
                )
            )
    columns = [_column(name, {n: row[i] for n, row in body.items()}) for i, name in names.items()]
    return [dict(zip(names.values(), row, strict=True)) for row in zip(*columns, strict=True)]


def _column(name: str, cells: dict[int, str]) -> list[Any]:
    tidy = {line: _SPACED_DIGITS.sub("", cell).replace("−", "-") for line, cell in cells.items()}
    others = [line for line, cell in tidy.items() if not _NUMBER.fullmatch(cell)]
    codes = any(re.match(r"0\d", cell) for cell in tidy.values())  # 007 is not 7
    if codes or 2 * len(others) >= len(cells):
        return list(cells.values())
    with_commas = [line for line, cell in tidy.items() if "," in cell]
    if with_commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", tidy[n]) for n in with_commas):
        others += with_commas  # thousands or decimals?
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
    return [int(cell) if whole else float(cell.replace(",", ".")) for cell in tidy.values()]
