"""The one folder that student code can write in."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress

from grader.core.i18n import Catalogue
from grader.sandbox import removal
from grader.sandbox.interface import MAX_NESTING, MAX_SCRATCH, MAX_SCRATCH_FILES, Unavailable

_ = Catalogue("sandbox")


def require_room(files: Mapping[str, bytes]) -> None:
    """On a full disk a write would fail, and look like the student's mistake."""
    disk = shutil.disk_usage(tempfile.gettempdir())
    needed = MAX_SCRATCH + sum(map(len, files.values()))
    if disk.total and disk.free < needed:  # Some disks do not tell their size.
        raise Unavailable(_("The disk that holds temporary files is full."))


class Scratch:
    def __init__(self, path: str, files: Mapping[str, bytes]) -> None:
        """Leave only `files` in the folder."""
        self.path = path
        self.max_files = MAX_SCRATCH_FILES + len(files)
        self.max_bytes = MAX_SCRATCH + sum(map(len, files.values()))
        removal.empty(path)
        for name, data in files.items():
            with open(os.path.join(path, os.path.basename(name)), "wb") as file:
                file.write(data)

    def overflows(self) -> bool:
        size = count = 0
        folders = [(self.path, 0)]
        for folder, depth in folders:
            # Student code may be moving or deleting these files meanwhile.
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in entries:
                    count += 1
                    if entry.is_dir(follow_symlinks=False):
                        folders.append((entry.path, depth + 1))
                    else:
                        with suppress(OSError):
                            # Not `entry.stat()`: on Windows, that is out of date for an open file.
                            size += os.lstat(entry.path).st_size
                    if count > self.max_files or size > self.max_bytes or depth >= MAX_NESTING:
                        return True
        return False
