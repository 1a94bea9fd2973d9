"""Gradebooks as files: making a backup, restoring one, and copying in a batch's classes."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import msgspec

from grader.core.errors import GraderError, InputError
from grader.core.i18n import Catalogue
from grader.school.records import FIRST_TEACHER
from grader.school.store import FILE_NAME, Gradebook, schema

_ = Catalogue("school")

PIECE = 1 << 18
# What a teacher's upload may add. A table that is not named here, of accounts say, is never copied.
_OF_A_CLASS = (
    *("classes", "students", "aliases", "attempts", "files", "results", "reviews", "strays"),
    *("assignments", "markings", "documents"),
)
_PARENTS = {"class_id": "classes", "student_id": "students", "attempt_id": "attempts"}


def backup(book: Gradebook) -> tuple[int, Iterator[bytes]]:
    """The size of the whole gradebook as it is now, and its bytes piece by piece."""
    folder = book.scratch()  # It is also removed if the pieces are dropped unread.
    path = Path(folder.name, FILE_NAME)
    book.copy_to(path)

    def pieces() -> Iterator[bytes]:
        with folder, path.open("rb") as file:
            while piece := file.read(PIECE):
                yield piece

    return path.stat().st_size, pieces()


def restore(book: Gradebook, file: IO[bytes]) -> Path | None:
    """Put a backup in the place of all that the gradebook holds. Gives the copy that is kept of
    what it held, if that was anything. The first teacher stays signed in; others sign in again."""
    with _opened(book, file) as other, book.exclusive():
        with other.write() as db:
            db.execute("UPDATE results SET look = '', body = x''")  # Never serve uploaded HTML.
            db.execute("DELETE FROM invitations")  # A link used since would work again.
            for table, where in (("sessions", f"teacher_id = {FIRST_TEACHER}"), ("outputs", "1")):
                db.execute(f"DELETE FROM {table}")
                for row in book.read(f"SELECT * FROM {table} WHERE {where}"):
                    db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
            for name in ("id", "secret"):  # The id is part of the cookies' names.
                if (ours := book.setting(name)) and (name == "id" or not other.setting(name)):
                    other.remember(name, ours)
            for name, last in book.read("SELECT name, seq FROM sqlite_sequence"):
                sql = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?"
                db.execute(sql, (last, name))
        kept = book.keep_copy(time.strftime("replaced-%Y-%m-%d")) if book.classes() else None
        book.overwrite(other)
    return kept


def copy_classes(
    book: Gradebook,
    file: IO[bytes],
    name: str = "",
    owner_id: int = FIRST_TEACHER,
    course: str = "",
) -> list[int]:
    """Copy a batch's classes into our gradebook, all or nothing. Gives their new ids. `name`
    replaces the name of a lone class. Whatever the file says, the classes and the decisions in
    them become the owner's."""
    with _opened(book, file) as other:
        secret = other.setting("secret")
        is_portal = secret and (secret != book.setting("secret") or not other.setting("batch"))
        if is_portal or other.read("SELECT 1 FROM codes"):
            text = _(
                "This is a portal's backup, with codes and settings. To bring it back, use "
                "Restore, on the first page."
            )
            raise InputError(text)
        if not (classes := other.classes()):
            raise InputError(_("This gradebook holds no class."))
        if name and not classes[1:]:
            other.rename_class(classes[0].id, name)
        with book.write() as db:
            if taken := [c.name for c in other.classes() if book.class_called(c.name, owner_id)]:
                text = _("There is already a class `{name}`. Give another name.", name=min(taken))
                raise InputError(text)
            return _insert(db, other, owner_id, course)


@contextmanager
def _opened(book: Gradebook, file: IO[bytes]) -> Iterator[Gradebook]:
    """An uploaded gradebook, upgraded and checked, in a temporary folder."""
    with ExitStack() as stack:
        path = Path(stack.enter_context(book.scratch()), FILE_NAME)
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        try:
            other = stack.enter_context(Gradebook(path.parent))
            _check(other, book)
        except (GraderError, sqlite3.Error, ValueError, TypeError, LookupError):
            text = _(
                "This file is not a whole gradebook, or was made by a newer grader. Nothing was "
                "changed."
            )
            raise InputError(text) from None
        yield other


def _check(other: Gradebook, book: Gradebook) -> None:
    """Reads every record now: once taken in, a damaged one would break our own pages."""
    if (
        other.read("PRAGMA quick_check") != [("ok",)]
        or other.read("PRAGMA foreign_key_check")
        or other.teacher(FIRST_TEACHER) is None
        or other.read("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')")
        or any(_columns(other, table) != _columns(book, table) for table in schema.TABLES)
    ):
        raise ValueError
    bytes.fromhex(other.setting("secret") or "")
    other.platforms()
    for group in other.classes():
        for activity in other.activities(group.id):
            other.deliveries(activity.id)
        if not all(
            made.id.isidentifier() and made.exercises for made in other.compositions(group.id)
        ):
            raise ValueError
        for task in other.tasks(group.id):
            for read in (other.reviews, other.rules, other.marking, other.weight, other.entries):
                read(group.id, task)
            for attempt in other.class_attempts(group.id, task):
                other.result(attempt.id)


def _columns(book: Gradebook, table: str) -> list[str]:
    return [name for (name,) in book.read("SELECT name FROM pragma_table_info(?)", table)]


def _insert(db: sqlite3.Connection, other: Gradebook, owner_id: int, course: str) -> list[int]:
    ids: dict[str, dict[int, int]] = {table: {} for table in _OF_A_CLASS}
    ours: dict[str, dict[str, object]] = {
        "classes": {"owner_id": owner_id, "course": course},
        "students": {"trial_of": None},
        "results": {"look": "", "body": b""},  # Foreign HTML is never served.
    }
    with other.write() as source:
        for table in _OF_A_CLASS:
            columns = _columns(other, table)
            for values in source.execute(f"SELECT * FROM {table} ORDER BY rowid"):
                row = dict(zip(columns, values, strict=True))
                old = row.pop("id", 0)
                row |= {c: ids[parent][row[c]] for c, parent in _PARENTS.items() if c in row}
                if table == "reviews":  # The record names its student too.
                    people = {"student_id": row["student_id"], "by": owner_id}
                    row["review"] = msgspec.json.encode(msgspec.json.decode(row["review"]) | people)
                row |= ours.get(table, {})
                sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
                ids[table][old] = db.execute(sql, tuple(row.values())).lastrowid or 0
    return list(ids["classes"].values())
