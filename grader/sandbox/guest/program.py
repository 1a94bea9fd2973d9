"""Runs a whole program on what is typed."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, ModuleType
from typing import Any

from .console import Console

# A top-level statement: its source, its line, and whether the program goes on if it fails.
ScriptStatement = tuple[str, int, bool]
# A program's statements, and the lines where `input()` only waits for Enter.
Script = tuple[tuple[ScriptStatement, ...], tuple[int, ...]]
_TYPED = ".typed"


class ProgramRunner:
    def __init__(self, script: Script, compiled: Callable[[str, int], CodeType]) -> None:
        self.steps, self.pauses = script
        self.compiled = compiled
        self.module = ModuleType("__main__")
        self.inode: int | None = None  # It identifies the file behind descriptor 0.
        self.skipped: dict[int, BaseException] = {}  # the first error of each step, by index

    def run(self, typed: str, console: Console, module: ModuleType) -> list[str]:
        """What the program printed, cut at each line that it read."""
        # A file that the last run left open must be closed now, or it would close the new input.
        vars(self.module).clear()
        self.module, data = module, typed.encode()
        keyboard = console.type(data, self.pauses)
        with suppress(OSError):  # `sys.stdin` still works if the input is too large for a file.
            self._fill_descriptor(data)
        sys.modules["__main__"], sys.argv = module, ["student.py"]
        vars(module).update(open=_open, __file__="student.py")
        vars(time).update(sleep=_no_wait)
        if reader := sys.modules.get("fileinput"):
            reader.close()  # It would otherwise go on with the last run's input.
        try:
            self._run_steps(vars(module))
        except SystemExit as stop:
            if isinstance(stop.code, str):
                print(stop.code)
        text, cuts = console.out.take(), keyboard.cuts
        return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]

    def _fill_descriptor(self, data: bytes) -> None:
        """Put what is typed behind descriptor 0 too, for `open(0)` and `os.read(0, n)`. Making a
        file takes longer than most programs, so it is kept unless the last run closed it."""
        with suppress(OSError):
            if os.fstat(0).st_ino != self.inode:
                os.close(0)
        try:
            os.lseek(0, 0, os.SEEK_SET)
        except OSError:
            # A new file gets the lowest free number. WebAssembly has no `dup2`.
            self.inode = os.fstat(os.open(_TYPED, os.O_RDWR | os.O_CREAT, 0o600)).st_ino
            with suppress(OSError):  # Windows cannot remove a file that is open.
                os.remove(_TYPED)
        os.ftruncate(0, os.write(0, data))
        os.lseek(0, 0, os.SEEK_SET)

    def _run_steps(self, space: dict[str, Any]) -> None:
        for index, (source, line, optional) in enumerate(self.steps):
            try:
                exec(self.compiled(source, line), space)
            except Exception as error:
                if not optional or isinstance(error, MemoryError | EOFError):
                    raise
                self.skipped.setdefault(index, error)


def _open(file: Any, *args: Any, **options: Any) -> Any:
    """A sandbox has no `/dev`."""
    return open(0 if file == "/dev/stdin" else file, *args, **options)


def _no_wait(seconds: float, /) -> None:
    """Only a program's output is judged, so it may pause for as long as it likes."""
