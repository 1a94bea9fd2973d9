"""A course's files as they were at one moment.

Nothing reads the teacher's folder once the snapshot is taken, so an edit cannot reach a mark that
is being computed. The snapshot travels to workers with the course.
"""

import os
import re
import threading
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from grader.core.cache import digest, files_under, stamp
from grader.core.errors import InputError
from grader.core.i18n import Catalogue

_ = Catalogue("course")

FOLDERS = ("exercises", "solutions", "templates")
MAX_BYTES = 500 << 20
_TRIES = 5
# Most of a course's files are these. Only the grader reads them, so they are not copied to disk.
_NOT_COPIED = re.compile(r"templates/|solutions/(.*/)?(mistakes|alternatives)/")


class Snapshot(Struct, frozen=True):
    files: dict[str, bytes]  # The keys are paths in the course, written with `/`.
    digest: str

    def __repr__(self) -> str:
        return f"Snapshot({self.digest})"

    def __hash__(self) -> int:
        return hash(self.digest)

    def inside(self, folder: str) -> list[str]:
        """The paths of the files that are directly in a folder."""
        return [path for path in self.files if path.rpartition("/")[0] == folder]

    def on_disk(self) -> Path:
        """This process's own copy, for authors' code that imports or opens files."""
        with _lock:
            key = (os.getpid(), self.digest)
            if key not in _copies:
                _copies[key] = _Copy()
            return _copies[key].complete(self.files)


class _Copy:
    def __init__(self) -> None:
        from grader.core.processes import temporary_folder

        self.root = temporary_folder("grader-course-")
        self.written: dict[str, tuple[int, int] | None] = {}

    def complete(self, files: dict[str, bytes]) -> Path:
        """Write whatever is missing or changed: a portal outlives the cleaning of /tmp."""
        self.root.mkdir(mode=0o700, exist_ok=True)
        folders = set()
        for name, data in files.items():
            path = f"{self.root}/{name}"
            if _NOT_COPIED.match(name) or self.written.get(name, ()) == _state(path):
                continue
            if (folder := os.path.dirname(path)) not in folders:
                os.makedirs(folder, exist_ok=True)
                folders.add(folder)
            with open(path, "wb") as file:
                file.write(data)
            self.written[name] = _state(path)
        return self.root


def _state(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns


_lock = threading.Lock()
_copies: dict[tuple[int, str], _Copy] = {}


def stamp_of(root: Path) -> str:
    """Changes whenever a file of the course does. It reads none of them."""
    return stamp(*_folders(root))


def take(root: Path) -> Snapshot:
    """A folder that changes while it is being read is read again."""
    for _try in range(_TRIES):
        before = stamp_of(root)
        try:
            files = _read(root)
        except FileNotFoundError:
            continue
        if stamp_of(root) == before:
            return Snapshot(files, digest_of(files))
    raise InputError(_("The files of `{folder}` keep changing. Try again.", folder=root))


def digest_of(files: dict[str, bytes]) -> str:
    return digest([(path, sha256(data).hexdigest()) for path, data in files.items()])


def _folders(root: Path) -> list[Path]:
    return [root / name for name in FOLDERS if (root / name).is_dir()]


def _read(root: Path) -> dict[str, bytes]:
    entries = [entry for folder in _folders(root) for entry in files_under(folder)]
    if sum(entry.stat().st_size for entry in entries) > MAX_BYTES:
        raise InputError(
            _(
                "The course holds more than 500 MB. Move out what its exercises do not need, "
                "starting with `{path}`.",
                path=max(entries, key=lambda entry: entry.stat().st_size).path,
            )
        )
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in map(Path, entries)}
