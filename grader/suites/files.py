"""Files that a test shares with the student's code, which cannot see the host's disk.

Copies go in with each request, and those that changed come back with its answer. The sandbox's own
folder stands for the one in which the suite runs. Any other is a subfolder of it, under an alias:
pytest makes the name of `tmp_path` from a test's parameters, the expected value among them.

A course may hold expected values, so its files cross only if a test names them. Student code can
change only what has crossed, and never the course itself.
"""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from posixpath import basename
from typing import Any

from grader.guest.folder import (
    MARK,
    Changes,
    Tree,
    differences,
    in_order,
    names_in,
    read_tree,
    replace_text,
    store,
)
from grader.guest.wire import WireError
from grader.sandbox import removal
from grader.sandbox.interface import MAX_NESTING, MAX_SCRATCH_FILES
from grader.suites.limits import Meter
from grader.suites.outside import Outside

SOURCE = "source"  # the folder for a copy of the student's code
# Names that come back are the student's. This leaves out `..` and absolute paths.
_NAME = re.compile(rf"((?![. ]+(/|$))[^/\\\x00-\x1f]{{1,100}}(/|\Z)){{1,{MAX_NESTING}}}")
_CODE = re.compile(r"\.(py[cdw]?|so)\W*$", re.IGNORECASE)
_NOT_ON_WINDOWS = re.compile(r'[:*?"<>|]|(^|/)(con|prn|aux|nul|com\d|lpt\d)\b', re.IGNORECASE)
_RELATIVE = re.compile(r"(?![/\\])[^\x00-\x1f]{1,150}")
_FILE_NAME = re.compile(r"[\w)]\.[a-z][a-z0-9]{1,5}$")
_MAX_LISTED = 20  # items in a list that may be one of files


def files_in(folder: Path) -> Tree:
    """All but code."""
    return read_tree(folder, lambda name: not name.endswith((".py", ".pyc", "__pycache__/")))


def is_path(value: Any) -> bool:
    return type(value) is str or issubclass(type(value), Path)


def _key(name: str) -> str:
    return name.rstrip("/").lower()  # some systems ignore the case


def _texts(arguments: tuple[Any, ...]) -> Iterator[str]:
    for argument in arguments:
        items = (argument,)
        if type(argument) in (list, tuple, set, dict) and len(argument) <= _MAX_LISTED:
            items = (*argument, *(argument.values() if type(argument) is dict else ()))
        yield from sorted(map(str, filter(is_path, items)))


class Files:
    def __init__(self, scratch: Path, course: Path, given: Mapping[str, bytes]) -> None:
        """`given` are the files that students get anyway."""
        self.scratch = scratch
        self.course = course
        self.given = given
        self.prefixes = (str(scratch) + os.sep, str(course) + os.sep)
        self.signs = [os.fsencode(scratch), os.fsencode(course)]
        self.home = scratch / "home"  # a copy of the suite's folder, if it has one
        self.base = course  # where the suite runs
        self.kept: set[str] = set()  # what `home` came with, that students do not have
        self.outside = Outside()
        self.copies: dict[Path, Path] = {}  # of what student code changed outside `scratch`
        self.test = 0  # its position in the suite
        self.lasting: tuple[bool, dict[str, Path], set[str]] = (False, {}, set())

    def make_home(self, files: Tree, kept: Tree) -> Path:
        self.base, self.kept = self.home, set(map(_key, kept.keys() - self.given.keys()))
        self.home.mkdir()
        for name, data in files.items():
            store(self.home, name, data)
        return self.home

    def clear(self, meter: Meter) -> None:
        """Start on a test."""
        self.meter = meter
        self.in_use, aliases, named = self.lasting
        self.aliases = dict(aliases)
        self.named = set(named)  # they cross, with all that they hold
        self.sent: Tree = {}
        self.here = str(self.base)  # the working folder, as the sandbox knows it

    def tidy(self) -> None:
        """Between tests that are to be independent. One that needs what another left now fails."""
        self.outside.tidy()
        self.copies.clear()
        for name in set(os.listdir(self.scratch)) - {self.home.name, SOURCE}:
            removal.remove(os.path.join(self.scratch, name))

    def make_lasting(self) -> None:
        """An object that several tests share may have kept a path."""
        self.lasting = (self.in_use, dict(self.aliases), set(self.named))

    # Names in the sandbox, and paths here.

    def name_of(self, path: Path) -> str:
        if not path.is_relative_to(self.scratch):
            top = self.course
        else:
            top = self.scratch.joinpath(*path.relative_to(self.scratch).parts[:1])
            top = top if os.path.isdir(top) else self.scratch
        parts = path.relative_to(top).parts
        if top == self.base:
            return "/".join(parts)
        # No dot in it: beginners find a file's extension with `split(".")`. And each test's is
        # new, as its `tmp_path` is: student code may remember what it has read by the path.
        known = (alias for alias, folder in self.aliases.items() if folder == top)
        self.aliases[alias := next(known, f"_test{self.test}_{len(self.aliases)}")] = top
        return "/".join((alias, *parts))

    def path_of(self, name: str) -> Path:
        first, _, rest = name.partition("/")
        return self.aliases[first] / rest if first in self.aliases else self.base / name

    def is_ours(self, text: str) -> bool:
        return (text + os.sep).startswith(self.prefixes)

    def is_course(self, path: Path) -> bool:
        return path.is_relative_to(self.course) and not path.is_relative_to(self.scratch)

    def is_kept(self, path: Path) -> bool:
        """Whether the author wrote it."""
        if not path.is_relative_to(self.home):
            return self.is_course(path) and not self.outside.is_made(path)
        return _key(path.relative_to(self.home).as_posix()) in self.kept

    # What crosses.

    def notice(self, arguments: tuple[Any, ...], uses_files: bool) -> bool:
        """Whether an argument is a path. The working folder is shared if the test has moved
        there, or may look at it."""
        here = os.getcwd()
        is_temporary = (here + os.sep).startswith(self.prefixes[0])
        self.in_use |= is_temporary and (uses_files or here != str(self.home))
        texts = list(_texts(arguments))
        relative = filter(_RELATIVE.fullmatch, texts)
        paths = [
            os.path.join(here, t) for t in relative if _FILE_NAME.search(t) or os.path.exists(t)
        ]
        for path in paths:
            self.share(path)
        return bool(paths) or any(map(self.is_ours, texts))

    def share(self, text: str) -> str | None:
        """The name of this path in the sandbox, if it can have one."""
        path = Path(os.path.normpath(text))
        if not self.is_ours(str(path)) or (self.is_course(path) and not self.is_data(path)):
            return None
        self.in_use, name = True, self.name_of(path)
        if self.is_course(path) or path.is_relative_to(self.home):
            # The test may be passing on a name that the student chose, such as the answers' file.
            own = path.relative_to(self.course if self.is_course(path) else self.home)
            if name and (not self.is_kept(path) or self.meter.allows(f"file {own}")):
                self.named.add(name)
        elif path != self.scratch:
            top = name.partition("/")[0]
            self.named.add(name if self.aliases[top] == self.scratch else top)
        return name

    def is_data(self, path: Path) -> bool:
        """Not a test, an exercise, or a folder that holds one."""
        if path == self.course or (path.parent == self.course and path.suffix == ".yaml"):
            return False
        names = (path.name, *(names_in(path) if os.path.isdir(path) else ()))
        return not any(map(_CODE.search, names))

    def is_mentioned(self, request: bytes) -> bool:
        return self.signs[0] in request or self.signs[1] in request

    def translate(self, text: str) -> str:
        """A text that may be a path, as the sandbox must get it."""
        if not self.is_ours(text) or (name := self.share(text)) is None:
            return text
        return f"{MARK}/{name}".rstrip("/") + "/" * text.endswith(("/", os.sep))

    def translate_back(self, reply: bytes) -> bytes:
        for alias, folder in sorted(self.aliases.items(), reverse=True):  # `_10` starts like `_1`
            reply = replace_text(reply, f"{MARK}/{alias}", str(folder))
        return replace_text(reply, MARK, str(self.base))

    def listing(self) -> Tree:
        names = {*self.sent, *self.named}
        for name in self.named:
            if os.path.isdir(folder := self.path_of(name)):
                names.update(f"{name}/{inner}" for inner in ("", *names_in(folder)))
        if self.base == self.home:
            names.update(name for name in names_in(self.home) if _key(name) not in self.kept)
        names.update(name[: m.end()] for name in list(names) for m in re.finditer("/", name))
        tree = {}
        for name in sorted(names):
            path = self.copies.get(path := self.path_of(name), path)
            if os.path.isdir(path) if name.endswith("/") else os.path.isfile(path):
                tree[name] = b"" if name.endswith("/") else path.read_bytes()
        return tree

    def changes(self) -> Changes:
        """What the sandbox has not seen yet."""
        move: Changes = {}
        if (here := os.getcwd()) != self.here and self.is_ours(here):
            self.share(here)
            self.here, folder = here, (self.name_of(Path(here)) + "/").lstrip("/")
            # Student code finds the files that it was given wherever it runs.
            there = {folder + name: data for name, data in {"": b"", **self.given}.items()}
            move = {n: data for n, data in there.items() if folder and n not in self.sent}
            move[MARK] = folder.encode()
        before, self.sent = self.sent, self.listing()
        return move | differences(before, self.sent)

    # What comes back.

    def copy_back(self, changes: Any) -> None:
        if type(changes) is not dict or len(changes) + len(self.sent) > 3 * MAX_SCRATCH_FILES:
            raise WireError("too large or too deep")
        # The test's own code may be moved or copied, as in an exercise that sorts files.
        code = {(basename(n), data) for n, data in self.sent.items() if _CODE.search(n)}
        for name, data in in_order(changes):
            is_code = _CODE.search(name) and data is not None and (basename(name), data) not in code
            is_odd = os.name == "nt" and _NOT_ON_WINDOWS.search(name)
            if not _NAME.fullmatch(name) or is_code or is_odd:
                self.meter.refuse("file name")
            elif name in self.sent or (data is not None and self.is_free(self.path_of(name))):
                self.write(name, data)

    def is_free(self, path: Path) -> bool:
        return path in self.copies or not os.path.lexists(path)

    def write(self, name: str, data: bytes | None) -> None:
        path = self.path_of(name)
        own = (self.scratch, *self.outside.made)
        if not any(map(path.resolve().is_relative_to, own)):  # a test's link may lead anywhere
            if path not in self.copies:
                self.copies[path] = Path(tempfile.mkdtemp(dir=self.scratch), path.name)
            path = self.copies[path]
        store(path.parent, path.name + "/" * name.endswith("/"), data)
        if data is None:
            del self.sent[name]
        else:
            self.sent[name] = data
