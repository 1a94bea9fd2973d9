"""The folder that holds a portal's gradebook, and where the teacher's other ones are."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import filelock
import msgspec

from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text
from grader.core.paths import BUNDLED, config_folder
from grader.course.records import Course
from grader.school.store import FILE_NAME, Gradebook, transfer
from grader.school.store.database import SCRATCH

_ = Catalogue("portal")


def claim(data: Path) -> filelock.BaseFileLock:
    if not data.exists():
        data.mkdir(mode=0o700, parents=True)
        # The data folder may be inside a course's repository.
        (data / ".gitignore").write_bytes(b"*\n")
    lock = filelock.FileLock(data / "portal.lock", timeout=2, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(_("A portal is already running on {path}.", path=data)) from None
    for left in data.glob(f"{SCRATCH}*"):  # A portal that is killed during a backup leaves these.
        shutil.rmtree(left, ignore_errors=True)
    return lock


def open_gradebook(data: Path, say: Callable[[Text], None]) -> Gradebook:
    """A folder that has no gradebook, but a backup under its downloaded name, starts from that."""
    backups = [] if (data / FILE_NAME).exists() else sorted(data.glob("gradebook-*.sqlite"))
    if backups[1:]:
        text = _(
            "{path} holds several backups. Rename the one to use `gradebook.sqlite`.", path=data
        )
        raise InputError(text)
    book = Gradebook(data)
    try:
        for backup in backups:
            with backup.open("rb") as file:
                transfer.restore(book, file)
            say(_("Restored from {path}.", path=backup))
    except BaseException:
        book.close()
        book.path.unlink()  # Otherwise the next start would take this empty file for the gradebook.
        raise
    return book


def _known() -> dict[str, str]:
    """The course that each data folder was last served with."""
    with suppress(OSError, msgspec.MsgspecError):
        stored = (config_folder() / "portals.json").read_bytes()
        return msgspec.json.decode(stored, type=dict[str, str])
    return {}


def register(data: Path, course: Course) -> None:
    with suppress(OSError, UnicodeError):  # It only serves a hint, so a failure does not matter.
        config_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        known = {path: root for path, root in _known().items() if Path(path) != data}
        known[str(data)] = str(course.root)
        (config_folder() / "portals.json").write_bytes(msgspec.json.encode(known))


def elsewhere(data: Path) -> list[str]:
    """The commands that serve this teacher's other gradebooks, the latest used first."""
    known = {str(config_folder() / "portal-data"): str(BUNDLED)} | _known()
    return [
        f'grader serve --course "{root}" --data "{path}"'
        for path, root in reversed(known.items())
        if Path(path).resolve() != data and Path(path, FILE_NAME).is_file()
    ][:5]
