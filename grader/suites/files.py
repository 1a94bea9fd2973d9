"""Files that a test shares with the student's code, which cannot see the host's disk.

A sandbox has one flat folder. It stands for the test's temporary folder: files are copied in with
each request, and those that changed are copied back with its answer. The folder in which a suite
runs may hold expected values, so the files that it came with cross only if a test names them.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.guest.folder import MARK, Changes, differences, replace_text
from grader.guest.wire import WireError
from grader.sandbox.interface import MAX_SCRATCH_FILES
from grader.suites.limits import Meter

# Names that come back are the student's. This leaves out other folders, and code.
_NAME = re.compile(r"(?!\.+$|.*\.py[cdw]?\W*$)[^/\\\x00-\x1f]{1,100}", re.IGNORECASE)
_NOT_ON_WINDOWS = re.compile(r'[:*?"<>|]|^(con|prn|aux|nul|com\d|lpt\d)\b', re.IGNORECASE)
_FILE_NAME = re.compile(r"\w[\w -]{0,50}\.[a-z][a-z0-9]{1,5}")
_BELOW = re.compile(r"[\w. -]{1,50}([/\\][\w. -]{1,50}){1,5}")


def files_in(folder: Path) -> dict[Path, bytes]:
    """All but code, by relative path."""
    paths = (p for p in folder.rglob("*") if p.suffix not in (".py", ".pyc") and p.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def _is_text(value: Any) -> bool:
    return type(value) is str or issubclass(type(value), Path)


class Files:
    def __init__(self, scratch: Path, course: Path, given: Mapping[str, bytes]) -> None:
        """`given` are the files that students get anyway."""
        self.scratch = scratch
        self.course = course
        self.given = given
        self.prefixes = (str(scratch) + os.sep, str(course) + os.sep)
        self.signs = [os.fsencode(scratch), os.fsencode(course)]
        self.folder: Path | None = None  # the one that the sandbox's stands for
        self.data: set[Path] = set()  # files of the course, which are only copied in
        self.sent: dict[str, bytes] = {}
        self.made: list[Path] = []  # by the test, outside its own folder
        self.emptied = self.listable = False
        self.home = scratch / "home"
        self.kept: dict[Path, bytes] = {}  # what `home` came with
        self.named: set[str] = set()  # in `home`

    def make_home(self, files: dict[Path, bytes], kept: dict[Path, bytes]) -> Path:
        self.kept = kept
        self.home.mkdir()
        for path, data in files.items():
            (self.home / path).parent.mkdir(parents=True, exist_ok=True)
            (self.home / path).write_bytes(data)
        return self.home

    def clear(self, meter: Meter) -> None:
        self.meter = meter
        self.folder, self.data, self.sent, self.named = None, set(), {}, set()
        self.emptied = self.listable = False

    @property
    def in_use(self) -> bool:
        return bool(self.folder or self.data)

    def notice(self, arguments: tuple[Any, ...], uses_files: bool) -> tuple[Any, ...]:
        """The working folder is shared if the test has moved there, or may look at it. Gives the
        arguments, with those that name a file below it made absolute."""
        here = os.getcwd()
        texts = [str(a) for a in arguments if _is_text(a)]
        names = {text for text in texts if _FILE_NAME.fullmatch(text)}
        if not (here + os.sep).startswith(self.prefixes[0]):
            for name in names:
                self.translate(os.path.join(here, name))
        else:
            self.named.update(filter(self.may_cross, names))
            if names or uses_files or here != str(self.home):
                self.folder = self.folder or Path(here)
        below = {
            t for t in texts if _BELOW.fullmatch(t) and os.path.isfile(t) and self.may_cross(t)
        }
        if not below:
            return arguments
        return tuple(
            type(a)(os.path.abspath(a)) if _is_text(a) and str(a) in below else a for a in arguments
        )

    def may_cross(self, name: str) -> bool:
        """The test may be passing on a name that the student chose, such as the answers' file."""
        return self.meter.allows(f"file {name}")

    def is_mentioned(self, request: bytes) -> bool:
        return self.signs[0] in request or self.signs[1] in request

    def translate(self, text: str) -> str:
        """A text that may be a path, as the sandbox must get it."""
        if not (text + os.sep).startswith(self.prefixes):
            return text
        path = Path(os.path.normpath(text))
        if path.is_relative_to(self.scratch):
            self.folder = next(filter(os.path.isdir, (path, *path.parents)))
            inside = path.relative_to(self.folder).parts
            self.named.update(filter(self.may_cross, inside))
            self.listable |= not inside
            return "/".join((MARK, *inside, *[""] * text.endswith(("/", os.sep))))
        is_data = path.is_relative_to(self.course) and path.is_file() and path.suffix != ".py"
        if is_data and self.may_cross(str(path)):
            self.data.add(path)
            return f"{MARK}/{path.name}"
        return text

    def translate_back(self, reply: bytes) -> bytes:
        folder = str(self.folder or next(iter(sorted(self.data))).parent)
        return replace_text(replace_text(reply, MARK + "/", folder + os.sep), MARK, folder)

    def is_withheld(self, name: str) -> bool:
        path = self.folder and self.folder / name
        if not path or not path.is_relative_to(self.home):
            return False
        is_kept = path.relative_to(self.home) in self.kept
        return is_kept and name not in self.named and name not in self.given

    def changes(self) -> Changes:
        """What the sandbox has not seen yet."""
        listed = self.folder.glob("*") if self.folder else ()
        paths = [*self.data, *(path for path in listed if not self.is_withheld(path.name))]
        before = self.sent
        self.sent = {path.name: path.read_bytes() for path in sorted(paths) if path.is_file()}
        changes = differences(before, self.sent)
        is_seen = self.listable or self.folder == Path.cwd()
        if is_seen and not self.emptied and self.folder != self.home:
            # What student code has written so far is not in the folder that it now gets.
            self.emptied, changes = True, {MARK: None, **self.given, **self.sent}
        return changes

    def copy_back(self, changes: Any) -> None:
        if type(changes) is not dict or len(changes) + len(self.sent) > 2 * MAX_SCRATCH_FILES:
            raise WireError("too large or too deep")
        for name, data in changes.items():
            if not self.folder or self.is_withheld(name):
                continue
            if not _NAME.fullmatch(name) or (os.name == "nt" and _NOT_ON_WINDOWS.search(name)):
                self.meter.refuse("file name")
            elif type(data) is bytes:
                (self.folder / name).write_bytes(data)
                self.sent[name] = data
            elif self.sent.pop(name, None) is not None:
                (self.folder / name).unlink(missing_ok=True)
