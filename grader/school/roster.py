"""A class list, from a spreadsheet or an LMS's own export."""

import io
import re
from collections.abc import Sequence

from msgspec import Struct

from grader.core.encoding import decode_names
from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text
from grader.core.names import fold

_ = Catalogue("school")

MAX_BYTES = 10_000_000
MAX_UNZIPPED = 50_000_000

# Headers as `label` writes them.
_FULL = (
    *("nom complet", "full name", "fullname", "nom prenom", "prenom nom", "nom et prenom"),
    *("prenom et nom", "student name", "eleve", "eleves", "etudiant", "etudiants", "student"),
    *("students", "pupil", "pupils", "nom de l eleve"),
)
_LAST = (
    *("nom", "nom de famille", "last name", "lastname", "surname", "family name", "name"),
    *("noms", "names", "nom eleve", "nom de l eleve", "nom d usage", "nom usuel"),
    *("nom de naissance", "nom patronymique", "patronyme", "legal surname", "preferred surname"),
)
_FIRST = (
    *("prenom", "prenoms", "first name", "firstname", "given name", "forename"),
    *("prenom eleve", "prenom de l eleve", "prenom 1", "prenom s", "prenom usuel"),
    *("prenom d usage", "first names", "given names", "legal forename", "preferred forename"),
)
_NAME_WORDS = {"nom", "noms", "prenom", "prenoms", "name", "names", "surname", "forename"}
IDENTIFIER = ("identifier", "identifiant")
GRADE = ("grade", "note")
_NOT_PEOPLE = re.compile(
    r"points possible|moyenne( de la classe)?|average|total|\d+ (eleves|students)"
)


class RosterLine(Struct, frozen=True):
    """One person of a roster."""

    name: str
    lms: str = ""
    lms_id: str = ""
    group: str = ""
    row: int = 0  # Its index in `read_sheet`'s rows, which tells it from the other lines.


def label(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(cell)))


def column(header: Sequence[str], names: Sequence[str]) -> int | None:
    labels = [label(cell) for cell in header]
    return next((labels.index(name) for name in names if name in labels), None)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheet(data: bytes) -> list[list[str]]:
    """The rows of a CSV file, or of a workbook's first sheet with a header (else, with any row)."""
    if len(data) > MAX_BYTES:
        raise InputError(_("The class list is larger than {mb} MB.", mb=MAX_BYTES // 10**6))
    if is_workbook(data):
        return _workbook_rows(data)
    from grader.course.tables import read_rows

    return read_rows(decode_names(data).encode())


def _workbook_rows(data: bytes) -> list[list[str]]:
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            size = sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if size > MAX_UNZIPPED:
                text = _("The class list is larger than {mb} MB.", mb=MAX_UNZIPPED // 10**6)
                raise InputError(text)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        first: list[list[str]] = []
        for sheet in sheets:
            rows = [
                [f"{c:.15g}" if isinstance(c, float) else str(c) for c in row]
                for row in sheet.to_python()
            ]
            if header_row(rows) is not None:
                return rows
            first = first or rows
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(_("The class list is not a spreadsheet that can be read.")) from None
    return first


def header_row(rows: Sequence[Sequence[str]]) -> int | None:
    """Of the first rows, the one with the most known headers: a title may come before it."""
    known = {*_FULL, *_LAST, *_FIRST, *IDENTIFIER}
    hits = [len({label(cell) for cell in row} & known) for row in rows[:30]]
    best = max(hits, default=0)
    if not best:
        return None
    top = hits.index(best)
    # "Eleve;A", "Eleve;B" are names, not a header.
    return None if hits[top + 1 : top + 2] == [best] and rows[top] != rows[top + 1] else top


def read_roster(data: bytes) -> list[RosterLine]:
    return lines_of(read_sheet(data))


def read_typed(text: str) -> list[RosterLine]:
    """Names typed one a line, or cells pasted from a spreadsheet, with or without their header."""
    from grader.course.tables import split

    # Nobody types CSV: the comma of "Élève, A" belongs to the name.
    rows = [split(line, "\t" if "\t" in line else ";")[0] for line in text.splitlines() if line]
    return lines_of(rows) if text.strip() else []


def lines_of(rows: Sequence[Sequence[str]]) -> list[RosterLine]:
    top = header_row(rows)
    header = [] if top is None else rows[top]
    start = 0 if top is None else top + 1
    lms, id_column = _lms(header, rows[start:])
    names = _name_columns(header, rows[start:]) if header else _unnamed_columns(rows)
    group = column(header, ("group", "groupe")) if lms == "moodle" else None
    lines = []
    for index, row in enumerate(rows[start:], start):
        name = " ".join(" ".join(cell(row, i) for i in names).split())
        id = _number(cell(row, id_column))
        if row != header and (label(name) or id) and not _NOT_PEOPLE.fullmatch(label(name)):
            lines.append(
                RosterLine(
                    name or f"Participant {id}", lms if id else "", id, cell(row, group), index
                )
            )
    if not lines:
        raise InputError(_no_names())
    return lines


def cell(row: Sequence[str], index: int | None) -> str:
    return row[index].strip() if index is not None and index < len(row) else ""


def _number(written: str) -> str:
    """`Participant 12` is 12. A spreadsheet may have written 1101 as `1101.0` or `1 101`."""
    return re.sub(r"\D", "", re.sub(r"[.,]0{1,2}$", "", written))


def _no_names() -> Text:
    return _(
        "No names were found in the class list. Give it a header: `Name`, or `Last name` and "
        "`First name`."
    )


def _lms(header: Sequence[str], rows: Sequence[Sequence[str]]) -> tuple[str, int | None]:
    moodle = column(header, IDENTIFIER)
    if any(cell(row, moodle).casefold().startswith("participant") for row in rows):
        return "moodle", moodle
    labels = [label(text) for text in header if text.strip()]
    # Other lists have an ID and a section too. Canvas puts its ID right after the names.
    named = labels[:2] == ["student", "id"] or labels[:3] == ["lastname", "firstname", "id"]
    if {"id", "section"} <= {*labels} and (named or "sis login id" in labels):
        return "canvas", column(header, ("id",))
    return "", None


def _name_columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    labels = [label(text) for text in header]

    def fullest(names: Sequence[str]) -> int | None:
        """Beside `Nom de naissance`, `Nom d'usage` is often empty."""
        found = [labels.index(name) for name in names if name in labels]
        return max(found, key=lambda index: len(_cells(rows, index)), default=None)

    last, first, full = map(fullest, (_LAST, _FIRST, _FULL))
    if first is not None and (family := full if last is None else last) is not None:
        return [family, first]
    found = next(([index] for index in (full, last, first) if index is not None), [])
    if found and full is None and not _whole_names(_cells(rows, found[0])):
        for index, title in enumerate(labels):
            if title not in (*_LAST, *_FIRST) and _NAME_WORDS & {*title.split()}:
                text = _(
                    "Is the column `{column}` a part of the students' names? If so, call it "
                    "`Last name` or `First name`. If not, remove it.",
                    column=header[index].strip(),
                )
                raise InputError(text)
    return found


def _cells(rows: Sequence[Sequence[str]], index: int) -> list[str]:
    return [text for row in rows if (text := cell(row, index))]


def _whole_names(cells: Sequence[str]) -> bool:
    return 2 * sum(len(text.split()) > 1 for text in cells) > len(cells)


def _unnamed_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    """Without a header, one or two columns of words can only be names. More is a guess."""
    width = max(map(len, rows), default=0)
    filled = {index: cells for index in range(width) if (cells := _cells(rows, index))}
    if len(filled) == 1:
        return [*filled]

    def without(pattern: str) -> list[int]:
        return [
            index
            for index, cells in filled.items()
            if 2 * sum(not re.search(pattern, text) for text in cells) > len(cells)
        ]

    words = without(r"@|^\d|^\W*$")
    # A word that comes back on many lines is the class, unless the rest is only half a name.
    varied = [index for index in words if 2 * len({*filled[index]}) > len(filled[index])]
    if len(varied) > 1 or (varied and _whole_names(filled[varied[0]])):
        words = varied
    # "TG1" is a class too. "Élève 1" is a name only if no column is free of digits.
    plain = without(r"\d")
    words = [index for index in words if index in plain] or words[:1]
    if len(words) > 2:
        raise InputError(_no_names())
    return words
