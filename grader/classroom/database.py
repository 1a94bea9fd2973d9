"""One SQLite file, shared between threads, with versioned schemas."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from grader.errors import GraderError, InputError
from grader.i18n import Catalogue

_ = Catalogue("classroom")

APPLICATION_ID = 0x47524144  # "GRAD"


class Database:
    """`migrations[n]` is the SQL that takes version n to n + 1: statements that each end in `;`.
    Add to that list, and never edit what was released."""

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path = path
        self._lock = threading.RLock()
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():  # marks are private; SQLite gives its side files the same mode
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        with self._guard():
            self._db = sqlite3.connect(path, 30, isolation_level=None, check_same_thread=False)
        try:
            self._set_up(migrations)
        except BaseException:
            self._db.close()
            raise

    def _set_up(self, migrations: Sequence[str]) -> None:
        ours = self.read("PRAGMA application_id") == [(APPLICATION_ID,)]
        if not ours and self.read("SELECT 1 FROM sqlite_master"):
            raise InputError(_("{path} is not a gradebook.", path=self.path))
        self._refuse_newer(self.read("PRAGMA user_version")[0][0], migrations)
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=1", "secure_delete=1"):
            self.read(f"PRAGMA {pragma}")
        with self.write() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if self._migrate(version, migrations):
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {len(migrations)}")
                db.execute("CREATE TABLE IF NOT EXISTS schemas (name TEXT PRIMARY KEY, version)")

    def extend(self, name: str, migrations: Sequence[str]) -> None:
        """Add a caller's own tables, versioned apart. Columns that are declared
        `REFERENCES students ON DELETE CASCADE` (or `classes`) go when a pupil or class does."""
        with self.write() as db:
            row = db.execute("SELECT version FROM schemas WHERE name = ?", (name,)).fetchone()
            if self._migrate(row[0] if row else 0, migrations):
                db.execute("REPLACE INTO schemas VALUES (?, ?)", (name, len(migrations)))

    def _migrate(self, version: int, migrations: Sequence[str]) -> bool:
        self._refuse_newer(version, migrations)
        statement = ""
        # `executescript` would commit first, and a crash would leave half a schema.
        for line in "\n".join(migrations[version:]).splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self._db.execute(statement)
                statement = ""
        return version < len(migrations)

    def _refuse_newer(self, version: int, migrations: Sequence[str]) -> None:
        if version > len(migrations):
            raise InputError(
                _("{path} was made by a newer grader. Upgrade to open it.", path=self.path)
            )

    def read(self, sql: str, *parameters: object) -> list[Any]:
        with self._guard():
            return self._db.execute(sql, parameters).fetchall()

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """A transaction, on disk when the block ends. Other threads wait, so a check and the
        change that depends on it are atomic. An inner block joins the outer one."""
        with self._guard():
            if self._db.in_transaction:
                yield self._db
                return
            try:
                self._db.execute("BEGIN IMMEDIATE")
                yield self._db
                self._db.commit()
            finally:
                self._db.rollback()

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the file or its log. Not inside `write`."""
        self.read("VACUUM")
        self.read("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _guard(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.OperationalError as error:  # a full disk, a locked or read-only file
                text = _(
                    "Cannot use the gradebook {path}: {reason}. What it already holds is safe.",
                    path=self.path,
                    reason=error,
                )
                raise GraderError(text) from error
            except sqlite3.DatabaseError as error:
                if type(error) is not sqlite3.DatabaseError:  # a caller's bug or constraint
                    raise
                text = _("{path} is damaged, or is not a gradebook.", path=self.path)
                raise InputError(text) from error

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
