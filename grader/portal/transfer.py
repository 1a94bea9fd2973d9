"""Gradebooks as files: a backup of ours, and the classes of one that `grader batch` made."""

import shutil
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import msgspec

from grader.classroom.gradebook import FILE_NAME, Gradebook
from grader.errors import GraderError, InputError
from grader.i18n import Catalogue

_ = Catalogue("portal")

# Each table after those that it refers to. A column that refers to one is named in `_PARENTS`.
_TABLES = (
    "classes",
    "students",
    "attempts",
    "files",
    "results",
    "reviews",
    "markings",
    "documents",
)
_PARENTS = {"class_id": "classes", "student_id": "students", "attempt_id": "attempts"}


def backup(book: Gradebook) -> bytes:
    """The whole gradebook as it is now, in one file."""
    with TemporaryDirectory(dir=book.path.parent) as folder:
        path = Path(folder, FILE_NAME)
        book.read("VACUUM INTO ?", str(path))
        return path.read_bytes()


def take_in(book: Gradebook, file: IO[bytes]) -> list[int]:
    """Copy another gradebook's classes into ours, all or nothing. Gives their new ids."""
    refusal = InputError(
        _("This is not a gradebook with work in it. Choose the `gradebook.sqlite` of a batch.")
    )
    with TemporaryDirectory(dir=book.path.parent) as folder:
        with Path(folder, FILE_NAME).open("wb") as copy:
            shutil.copyfileobj(file, copy)
        try:
            with Gradebook(Path(folder)) as other:
                if not _readable_attempts(other):
                    raise refusal
                foreign = _secret(other) not in (None, _secret(book))
                tables = {table: _rows(other, table, _columns(book, table)) for table in _TABLES}
        except (GraderError, sqlite3.Error, msgspec.MsgspecError, TypeError, ValueError):
            raise refusal from None
    if foreign:  # regrading would mark its pupils' answers on other numbers
        text = _(
            "This is the gradebook of another portal. Put it in a folder of its own, and give "
            "that folder to `--data`."
        )
        raise InputError(text)
    try:
        with book.write() as db:
            return _insert(db, tables)
    except (sqlite3.IntegrityError, KeyError):
        raise refusal from None


def _readable_attempts(book: Gradebook) -> int:
    """Decodes everything now: once copied, a damaged record would break our own pages."""
    count = 0
    for group in book.classes():
        for task in book.tasks(group.id):
            book.reviews(group.id, task), book.marking(group.id, task), book.ledger(group.id, task)
            for attempt in book.class_attempts(group.id, task, aside=True):
                book.result(attempt.id)
                count += 1
    return count


def _secret(book: Gradebook) -> str | None:
    if not book.read("SELECT 1 FROM schemas WHERE name = 'portal'"):
        return None
    return next((v for (v,) in book.read("SELECT value FROM portal WHERE name = 'secret'")), None)


def _columns(book: Gradebook, table: str) -> list[str]:
    return [name for (name,) in book.read("SELECT name FROM pragma_table_info(?)", table)]


def _rows(book: Gradebook, table: str, columns: list[str]) -> list[dict[str, Any]]:
    rows = book.read(f"SELECT {', '.join(columns)} FROM {table} ORDER BY rowid")
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _insert(db: sqlite3.Connection, tables: dict[str, list[dict[str, Any]]]) -> list[int]:
    ids: dict[str, dict[int, Any]] = {table: {} for table in tables}
    for table, rows in tables.items():
        for row in rows:
            old = row.pop("id", None)
            row |= {c: ids[parent][row[c]] for c, parent in _PARENTS.items() if c in row}
            if table == "reviews":  # the record names its student too
                review = msgspec.json.decode(row["review"]) | {"student_id": row["student_id"]}
                row["review"] = msgspec.json.encode(review)
            if table == "results":  # HTML from elsewhere is never served
                row |= {"look": "", "body": b""}
            sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
            ids[table][old] = db.execute(sql, tuple(row.values())).lastrowid
    return list(ids["classes"].values())
