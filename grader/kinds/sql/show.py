"""Values, rows and tables as text."""

from collections.abc import Sequence

from grader.kinds.sql.records import SqlRow, SqlValue, StoredTable

LONGEST = 40  # The most characters of one value that are shown.


def cell(value: SqlValue) -> str:
    if value is None:
        return "NULL"
    text = str(float(f"{value:.12g}") if isinstance(value, float) else value).replace("\n", " ")
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"


def row_text(row: SqlRow) -> str:
    values = (f"'{cell(v)}'" if isinstance(v, str) else cell(v) for v in row[:20])
    return f"({', '.join(values)})".replace("`", "'")


def table_text(table: StoredTable, most: int) -> str:
    """Its first rows, under the names of its columns."""
    lines: list[Sequence[str]] = [
        [cell(value) for value in row[:20]] for row in (table.columns, *table.rows[:most])
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=False)]
    texts = [" | ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
    texts.insert(1, "-+-".join("-" * width for width in widths))
    more = ["…"] if table.is_cut or len(table.rows) > most else []
    return "\n".join([*filter(None, [table.name]), *texts, *more])
