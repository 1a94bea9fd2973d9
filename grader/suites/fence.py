"""Keeps the student's values from acting on the host through a test that trusts them.

`os.remove(export(rows))`, `pickle.load` of the student's file, `get_type_hints` of their function
and a spy made with `wraps=open` are all ordinary in tests. Python announces what they are about to
do. It goes ahead if it stays in the test's own folder, or if it also happened with the reference.
"""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from grader.guest.mirrors import is_mirror
from grader.suites.bridge import Bridge
from grader.suites.files import is_path
from grader.suites.outside import ALTERS
from grader.suites.stand_ins import StandIns

# The positions of their paths, and of the folders that these may be relative to.
_CHANGES = {
    **{f"os.{name}": (slice(1), slice(-1, None)) for name in ("remove", "rmdir", "mkdir", "chmod")},
    **{f"os.{name}": (slice(2), slice(2, None)) for name in ("rename", "link", "symlink")},
    **dict.fromkeys(("os.truncate", "shutil.rmtree", "sqlite3.connect"), (slice(1), slice(0))),
}
_REMOVALS = ("os.remove", "os.rmdir", "shutil.rmtree")
_ALTERATIONS = (*_REMOVALS, "os.rename", "os.truncate", "os.chmod")
_PROCESSES = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork")
_LISTINGS = ("os.listdir", "os.scandir")
_EVENTS = frozenset(
    {*_CHANGES, *_PROCESSES, *_LISTINGS, "open", "compile", "exec", "pickle.find_class"}
)
_IMPORTING = ("importlib", "_frozen_importlib", "_frozen_importlib_external", "linecache")
_EVALUATING = ("typing", "inspect", "annotationlib", "doctest")
_TYPE = re.compile(r"""(?!.*(__|\bfor\b))[\w\[\], .|'"]*""", re.DOTALL)
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

# Where the host uses, for student code, something that a test has handed to it.
_CALLING_BACK = [
    getattr(Bridge, name).__code__
    for name in ("serve", "do_getattr", "do_setattr", "do_delattr", "do_special")
]
_PASSING_ON = (StandIns.on_file.__code__, StandIns.on_path.__code__)

_bridges: list[Bridge] = []


@contextmanager
def raised(bridge: Bridge) -> Iterator[None]:
    _install()
    _bridges.append(bridge)
    try:
        yield
    finally:
        _bridges.pop()


@cache
def _install() -> None:
    sys.addaudithook(_hook)  # it cannot be removed, and does nothing between two suites


def _hook(event: str, args: tuple[Any, ...]) -> None:
    if event in _EVENTS and _bridges:
        bridge = _bridges[-1]
        if what := _trespass(bridge, event, args, sys._getframe(1)):
            bridge.meter.unserved(what)


def _trespass(bridge: Bridge, event: str, args: tuple[Any, ...], frame: FrameType) -> str | None:
    if event == "exec" and args[0].co_filename.startswith(str(bridge.files.scratch)):
        return "exec"
    caller = _caller(frame)
    if event == "compile" and _package(frame) in _EVALUATING and caller:
        text = args[0].decode(errors="replace") if type(args[0]) is bytes else args[0]
        harmless = type(text) is not str or _TYPE.fullmatch(text) or text in bridge.importer.texts
        return None if harmless else "eval"
    for_student = caller is not None and caller.f_code in _CALLING_BACK
    if not caller:
        return None
    if not (for_student or bridge.importer.runs(caller)):
        return _trespass_of_library(bridge, event, args)
    if event in _PROCESSES:
        return "subprocess"
    if event in ("compile", "exec"):
        return "eval" if for_student else None
    if event == "pickle.find_class":
        return None if bridge.meter.allows(f"class {args}") else "pickle"
    if event in _LISTINGS:  # it would not show what student code has written beside the tests
        folders = [_absolute(path) for path in args if is_path(path)]
        return event if any(path.parent in folders for path in bridge.files.copies) else None
    paths, reads = _paths(event, args)
    for path in paths:
        if issubclass(type(path), int):
            _check_descriptor(bridge, int.__int__(path))
        elif is_mirror(path) and not issubclass(type(path), str):
            return event  # it could name another file the next time that it is asked
        elif what := _misuse(bridge, event, _absolute(path), reads, for_student):
            return what
    return None


def _trespass_of_library(bridge: Bridge, event: str, args: tuple[Any, ...]) -> str | None:
    """`numpy.savetxt` beside the tests is their own write. A library's caches are its business."""
    paths, reads = _paths(event, args) if event == "open" or event in _CHANGES else ((), True)
    for path in () if reads else map(_absolute, filter(is_path, paths)):
        is_the_tests = bridge.files.is_course(path) and bridge.importer.innermost()
        if is_the_tests and (what := _misuse(bridge, event, path, reads, False)):
            return what
    return None


def _paths(event: str, args: tuple[Any, ...]) -> tuple[tuple[Any, ...], bool]:
    """And whether they are only read."""
    if event == "open":
        return args[:1], not args[2] & _WRITING
    named, relative_to = _CHANGES[event]
    return (args[named] if set(args[relative_to]) <= {None, -1} else ()), False


def _absolute(path: Any) -> Path:
    """A subclass of `str` could lie about what it starts with."""
    return Path(os.path.abspath(str.__str__(os.fsdecode(path))))


def _misuse(bridge: Bridge, event: str, path: Path, reads: bool, for_student: bool) -> str | None:
    files, meter = bridge.files, bridge.meter
    if reads and path in files.copies:  # nor would a library that opens the original
        return event
    if reads and files.is_kept(path) and os.path.isfile(path):
        return None if _may_read(bridge, path, for_student) else event
    if path.is_relative_to(files.scratch) or files.outside.is_made(path):
        return None
    is_new = not os.path.lexists(path)
    if is_new and (reads or event in _REMOVALS):
        return None  # it fails by itself
    # A test may make up a new name each time.
    if is_new and not for_student and path.suffix != ".py" and meter.allows(f"new {path.parent}"):
        meter.allows("outside")
        files.outside.made.append(path)
        return None
    # The next student would find it changed, and its author too.
    overwrites = event == "open" and not reads and os.path.isfile(path)
    if overwrites or (event in _ALTERATIONS and not is_new):
        return ALTERS + str(path)
    return None if meter.allows(f"{event} {path}") else event


def _may_read(bridge: Bridge, path: Path, for_student: bool) -> bool:
    """One of the author's files. A test that opens the file which a student names, to compare it
    with the expected one, must not be sent to that one."""
    is_usual = bridge.meter.allows_again(f"read {path.name}")
    if for_student:
        has_crossed = path in map(bridge.files.path_of, bridge.files.sent)
        return has_crossed or bridge.meter.allows(f"hand over {path.name}")
    return is_usual or not bridge.has_said(path.name)


def _check_descriptor(bridge: Bridge, number: int) -> None:
    """A student who returns a count for a path would have the test close one of our own files."""
    status = os.fstat(number)
    made = (path.lstat() for path in bridge.files.scratch.rglob("*"))
    is_the_tests = any(os.path.samestat(status, other) for other in made)
    if not is_the_tests and not bridge.meter.allows("descriptor"):
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _caller(frame: FrameType | None) -> FrameType | None:
    """Whose call the standard library is answering. None if it is loading a module."""
    while frame and (_package(frame) in sys.stdlib_module_names or frame.f_code in _PASSING_ON):
        if _package(frame) in _IMPORTING:
            return None
        frame = frame.f_back
    return frame
