"""The one folder that student code can write in."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress

from grader.i18n import Catalogue
from grader.sandbox.interface import MAX_SCRATCH, MAX_SCRATCH_FILES, Unavailable

_ = Catalogue("sandbox")


def require_room(files: Mapping[str, bytes]) -> None:
    """On a full disk a write would fail, and look like the student's mistake."""
    disk = shutil.disk_usage(tempfile.gettempdir())
    needed = MAX_SCRATCH + sum(map(len, files.values()))
    if disk.total and disk.free < needed:  # some disks do not tell their size
        raise Unavailable(_("The disk that holds temporary files is full."))


class Scratch:
    def __init__(self, path: str, files: Mapping[str, bytes]) -> None:
        """Leave only `files` in the folder."""
        self.path = path
        self.max_files = MAX_SCRATCH_FILES + len(files)
        self.max_bytes = MAX_SCRATCH + sum(map(len, files.values()))
        with os.scandir(path) as entries:
            for entry in entries:
                (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
        for name, data in files.items():
            with open(os.path.join(path, os.path.basename(name)), "wb") as file:
                file.write(data)

    def overflows(self) -> bool:
        size = 0
        with os.scandir(self.path) as entries:
            for count, entry in enumerate(entries, 1):
                with suppress(FileNotFoundError, PermissionError):  # it is being deleted
                    # Not `entry.stat()`: on Windows, that is out of date for an open file.
                    size += os.lstat(entry.path).st_size
                hides_files = entry.is_dir(follow_symlinks=False)
                if count > self.max_files or size > self.max_bytes or hides_files:
                    return True
        return False
