"""Files that a test names to the student's code, which cannot see the host's disk.

A sandbox has one flat folder. It stands for the test's temporary folder: files are copied in
before each request, and those that changed are copied back after it. The folder in which a
suite runs may hold expected values, so only the files that a test names cross from there.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.guest.wire import WireError
from grader.sandbox.interface import MAX_SCRATCH_FILES

# Names that come back are the student's. This leaves out other folders, drives and devices.
_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)\b)\w[\w .,()+-]{0,100}", re.IGNORECASE)
_FILE_NAME = re.compile(r"\w[\w -]{0,50}\.[a-z][a-z0-9]{1,5}")


def files_in(folder: Path) -> dict[Path, bytes]:
    """All but code, by relative path."""
    paths = (p for p in folder.rglob("*") if p.suffix not in (".py", ".pyc") and p.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


class Files:
    def __init__(self, scratch: Path, course: Path) -> None:
        self.scratch = scratch
        self.course = course
        self.prefixes = (str(scratch) + os.sep, str(course) + os.sep)
        self.folder: Path | None = None  # the one that the sandbox's stands for
        self.data: set[Path] = set()  # files of the course, which are only copied in
        self.sent: dict[str, bytes] = {}
        self.home = scratch / "home"
        self.named: set[str] = set()  # in `home`

    def make_home(self, files: dict[Path, bytes]) -> Path:
        self.home.mkdir()
        for path, data in files.items():
            (self.home / path).parent.mkdir(parents=True, exist_ok=True)
            (self.home / path).write_bytes(data)
        return self.home

    def clear(self) -> None:
        self.folder, self.data, self.sent, self.named = None, set(), {}, set()

    def translate(self, value: Any) -> Any:
        """An argument as the sandbox must get it."""
        if not issubclass(type(value), Path) and type(value) is not str:
            return value
        if not str(value).startswith(self.prefixes):
            if _FILE_NAME.fullmatch(str(value)) and Path.cwd() == self.home:
                self.folder = self.folder or self.home
                self.named.add(str(value))
            return value
        path = Path(os.path.normpath(value))
        if path.parent == self.home:
            self.named.add(path.name)
        if path.is_relative_to(self.scratch):
            self.folder = path if path.is_dir() else path.parent
            return type(value)("." if path.is_dir() else path.name)
        if path.is_relative_to(self.course) and path.is_file() and path.suffix != ".py":
            self.data.add(path)
            return type(value)(path.name)
        return value

    def crosses(self, name: str) -> bool:
        return self.folder != self.home or name in self.named

    def copy_in(self, ask: Callable[..., Any]) -> None:
        if self.folder is None and (here := os.getcwd()).startswith(self.prefixes[0]):
            self.folder = None if Path(here) == self.home else Path(here)
        if self.folder is None and not self.data:
            return
        listed = self.folder.glob("*") if self.folder else ()
        paths = [*self.data, *(path for path in listed if self.crosses(path.name))]
        now = {path.name: path.read_bytes() for path in sorted(paths) if path.is_file()}
        changes = [(n, now.get(n)) for n in now | self.sent if now.get(n) != self.sent.get(n)]
        self.sent = now
        ask("put_files", *changes)

    def copy_back(self, ask: Callable[..., Any]) -> None:
        if self.folder is None:
            return
        changes = ask("get_files")
        if type(changes) is not dict or len(changes) + len(self.sent) > 2 * MAX_SCRATCH_FILES:
            raise WireError("too large or too deep")
        for name, data in changes.items():
            if type(name) is not str or not _NAME.fullmatch(name) or not self.crosses(name):
                continue
            if type(data) is bytes:
                (self.folder / name).write_bytes(data)
                self.sent[name] = data
            elif self.sent.pop(name, None) is not None:
                (self.folder / name).unlink(missing_ok=True)
