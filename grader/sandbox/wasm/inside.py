"""Starts the guest under WebAssembly, and makes Python there behave as it does natively.

It runs beside student code, so none of this is a protection: the worker enforces the limits.
"""

import builtins
import errno
import io
import os
import sys
import tempfile
import time
from collections.abc import Callable
from operator import index
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from grader.sandbox.guest.console import allow_recursion
    from grader.sandbox.guest.runner import Guest
    from grader.sandbox.wasm.open_files import allow_moving
else:  # Inside the sandbox, this module is one of the guest's.
    from .console import allow_recursion
    from .open_files import allow_moving
    from .runner import Guest

SCRATCH = "/scratch"
PROGRESS = 2  # a descriptor that leads to a file of the worker's
_real_open = io.open


class _Reporting(Guest):
    """Writes down the number of each call, since an interrupted interpreter cannot be asked."""

    _index = 0

    @property
    def index(self) -> int:
        return self._index

    @index.setter
    def index(self, value: int, write: Callable[[int, bytes], int] = os.write) -> None:
        if value != self._index:
            self._index = value
            try:  # noqa: SIM105 (`suppress` would take longer than most students' calls)
                write(PROGRESS, b"\n%d" % value)
            except OSError:
                pass


def _refuse(*args: object, **kwargs: object) -> NoReturn:
    raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


def _mkdir(path: str, *args: int, real: Callable[..., None] = os.mkdir, **kwargs: int) -> None:
    if path == "/":  # `makedirs` cannot see the root, and so tries to create it
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    real(path, *args, **kwargs)


class _Appending(io.FileIO):
    def write(self, data: Any, /) -> int:
        self.seek(0, os.SEEK_END)
        return super().write(data)


def _open(file: Any, mode: str = "r", buffering: int = -1, *text: Any, **options: Any) -> Any:
    """With `a+`, this C library goes to the end when asked where it is, which `read` does."""
    opened = _real_open(file, mode, buffering, *text, **options)
    if not {"a", "+"} <= set(mode) or isinstance(file, int):
        return opened
    opened.close()
    binary = io.BufferedRandom(_Appending(file, "r+"))
    binary.seek(0, os.SEEK_END)
    return binary if "b" in mode else io.TextIOWrapper(binary, *text, **options)


def prepare(pause: Callable[[float], None]) -> None:
    """It is done once, and kept in the snapshot."""

    def sleep(seconds: float, /) -> None:
        if not (seconds if isinstance(seconds, float) else index(seconds)) >= 0:
            raise ValueError("sleep length must be non-negative")
        pause(float(seconds))

    vars(time).update(sleep=sleep)
    vars(builtins)["open"] = vars(io)["open"] = _open
    vars(os).update(mkdir=_mkdir)
    vars(os).update(dict.fromkeys(("symlink", "link"), _refuse))
    vars(os).update(system=lambda command: 127 << 8)  # `os.system("cls")` fails quietly
    vars(os).update(devnull=SCRATCH + "/.null")
    allow_moving(pause)


def serve(exchange: Callable[[str], str]) -> None:
    unsent = [b""]

    def receive() -> bytes:
        # One more character, since Wasmtime's Python binding fails on an empty string.
        return exchange(unsent.pop().decode("latin-1") + ".").encode("latin-1")

    os.chdir(SCRATCH)
    # It comes last, so that a student's module never hides a standard one.
    sys.path.append(SCRATCH)
    tempfile.tempdir = SCRATCH
    allow_recursion()
    _Reporting(receive, unsent.append).serve()
