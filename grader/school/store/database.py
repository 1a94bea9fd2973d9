"""One SQLite file, shared between threads: opening it, upgrading it, and transactions."""

import hashlib
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

import msgspec

from grader.core.errors import GraderError, InputError
from grader.core.i18n import Catalogue
from grader.school.store import network_drives, schema

_ = Catalogue("school")

FILE_NAME = "gradebook.sqlite"
SCRATCH = ".scratch-"  # It starts the name of each temporary folder beside the gradebook.
APPLICATION_ID = 0x47524144  # "GRAD"


def token_digest(token: str) -> str:
    """Only the digest of a cookie or of a link's key is stored, so a backup holds neither."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def damaged(path: Path) -> InputError:
    return InputError(_("{path} is damaged, or is not a gradebook.", path=path))


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """An empty file to fill. It takes the place of `path` once it is whole and on disk."""
    with TemporaryDirectory(None, SCRATCH, path.parent, ignore_cleanup_errors=True) as folder:
        draft = Path(folder, FILE_NAME)
        draft.touch(0o600)  # Marks are private, and SQLite gives its side files the same mode.
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def copy_file(source: Path, target: Path) -> None:
    """Copy all that is committed. Whoever is using `source` goes on meanwhile."""
    with closing(sqlite3.connect(source, timeout=30)) as reader:
        reader.execute("VACUUM INTO ?", (str(target),))


class _Explained(NamedTuple):
    """Within it, SQLite's errors become messages for the teacher."""

    path: Path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, _traceback: object) -> None:
        # The disk is full, or the file is locked or read-only.
        if isinstance(error, sqlite3.OperationalError):
            text = _(
                "Cannot use the gradebook {path}: {reason}. What it already holds is safe.",
                path=self.path,
                reason=error,
            )
            raise GraderError(text) from error
        if kind is sqlite3.DatabaseError:  # Its subclasses are a caller's bug or a constraint.
            raise damaged(self.path) from error


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock, self._explained = threading.RLock(), _Explained(self.path)
        journal = network_drives.journal_mode(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with self._lock, self._explained:
            if not self.path.exists():
                self._create()
            self._db = sqlite3.connect(
                self.path, timeout=30, isolation_level=None, check_same_thread=False
            )
        try:
            self._set_up(journal)
        except BaseException:
            self._db.close()
            raise

    def _create(self) -> None:
        """The file gets its name once it is whole, so an empty file is always a damaged one."""
        with drafted(self.path) as draft:
            with closing(sqlite3.connect(draft, isolation_level=None)) as db:
                db.execute("BEGIN")
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                schema.create(db)
                db.commit()
            # SQLite would apply a deleted gradebook's log to this one.
            for log in ("-wal", "-shm", "-journal"):
                Path(f"{self.path}{log}").unlink(missing_ok=True)

    def _set_up(self, journal: str) -> None:
        if self.read("PRAGMA application_id") != [(APPLICATION_ID,)]:
            text = _(
                "{path} is empty, or is not a gradebook. Put a backup in its place, or remove it "
                "to start afresh.",
                path=self.path,
            )
            raise InputError(text)
        [(version,)] = self.read("PRAGMA user_version")
        if version > schema.VERSION:
            text = _("{path} was made by a newer grader. Upgrade to open it.", path=self.path)
            raise InputError(text)
        self.read(f"PRAGMA journal_mode={journal}")
        # EXTRA also waits until a rollback journal is deleted. On macOS, only `fullfsync` reaches
        # the disk itself.
        for pragma in ("synchronous=EXTRA", "fullfsync=1", "secure_delete=1"):
            self.read(f"PRAGMA {pragma}")
        if version < schema.VERSION:
            copy = self.keep_copy(f"version-{version}")
            try:
                with self.write() as db:
                    schema.upgrade(db)
            except (GraderError, msgspec.MsgspecError, sqlite3.IntegrityError) as error:
                copy.unlink()  # Nothing has changed, and each new try would leave one more copy.
                if isinstance(error, GraderError):
                    raise
                raise damaged(self.path) from error
            self.read("PRAGMA wal_checkpoint(TRUNCATE)")
        # This comes after the upgrade, which replaces tables and would then empty their children.
        self.read("PRAGMA foreign_keys=1")

    def scratch(self) -> TemporaryDirectory[str]:
        """A private folder on the gradebook's own disk."""
        return TemporaryDirectory(None, SCRATCH, self.path.parent, ignore_cleanup_errors=True)

    def copy_to(self, path: Path) -> None:
        with self._explained, drafted(path) as draft:
            copy_file(self.path, draft)

    def keep_copy(self, label: str) -> Path:
        """Leave a copy beside the gradebook, without replacing an earlier one."""
        path, count = self.path.with_name(f"gradebook.{label}.sqlite"), 1
        while path.exists():
            count += 1
            path = self.path.with_name(f"gradebook.{label}-{count}.sqlite")
        self.copy_to(path)
        return path

    def copies(self) -> list[Path]:
        """The other gradebooks in the folder: copies kept by the grader, and backups left there."""
        return sorted(set(self.path.parent.glob("gradebook*.sqlite")) - {self.path})

    def read(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock, self._explained:
            return self._db.execute(sql, parameters).fetchall()

    def _value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.read(sql, *parameters)), None)

    def _change(self, sql: str, *parameters: object) -> int:
        """Run one statement. Gives the id of the row that it inserted, if any."""
        with self.write() as db:
            return db.execute(sql, parameters).lastrowid or 0

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """A transaction, on disk when the block ends and undone if it raises. Other threads wait,
        so a check and the change that depends on it are atomic. An inner block joins the outer."""
        with self._lock, self._explained:
            if self._db.in_transaction:
                yield self._db
                return
            try:
                self._db.execute("BEGIN IMMEDIATE")
                yield self._db
                self._db.commit()
            finally:
                self._db.rollback()

    @property
    def revision(self) -> str:
        """Changes whenever the gradebook does, also by another process."""
        with self._lock, self._explained:
            return f"{self._db.total_changes}-{self._value('PRAGMA data_version')}"

    def overwrite(self, other: "Database") -> None:
        """Take the other gradebook's content in place of ours, all or nothing."""
        with self._lock, self._explained:
            other._db.backup(self._db)
            self.read("PRAGMA wal_checkpoint(TRUNCATE)")

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the file or its log. Not inside `write`."""
        self.read("VACUUM")
        self.read("PRAGMA wal_checkpoint(TRUNCATE)")

    def exclusive(self) -> AbstractContextManager[object]:
        """Keep the other threads out, for steps that cannot be inside a transaction."""
        return self._lock

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
