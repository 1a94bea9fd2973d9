"""Dated copies of a gradebook that a portal may be using."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from grader.core.errors import GraderError, InputError
from grader.core.i18n import Catalogue
from grader.school.store.database import (
    APPLICATION_ID,
    FILE_NAME,
    copy_file,
    damaged,
    drafted,
)

_ = Catalogue("school")

# The time is in UTC, so that names sort by age all year round.
_NAME = "gradebook-%Y-%m-%dT%H%M%SZ.sqlite"
_PATTERN = "gradebook-????-??-??T??????Z.sqlite"


def back_up(data: Path, folder: Path, keep: int | None) -> Path:
    """Older backups are deleted only once the new one is whole and on disk. The gradebook is only
    read: opening it as a `Gradebook` could upgrade it under a portal that is still running."""
    if not (source := data / FILE_NAME).is_file():
        raise InputError(_("{path} holds no gradebook.", path=data))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / time.strftime(_NAME, time.gmtime())
    try:
        with drafted(path) as draft:
            copy_file(source, draft)
            with closing(sqlite3.connect(draft)) as copy:
                pragmas = ("PRAGMA application_id", "PRAGMA quick_check")
                if [copy.execute(p).fetchone() for p in pragmas] != [(APPLICATION_ID,), ("ok",)]:
                    raise damaged(source)
    except sqlite3.Error as error:
        text = _("No backup of {path} was made: {reason}.", path=source, reason=error)
        raise GraderError(text) from None
    older = sorted(set(folder.glob(_PATTERN)) - {path}, reverse=True)
    for old in older[keep - 1 :] if keep else ():
        old.unlink()
    return path
