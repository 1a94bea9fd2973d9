"""What a test has changed around the student's code: patched functions, variables of the
environment, loggers, the depth of recursion. It holds only while that code runs."""

import builtins
import os
import sys
import warnings
from contextlib import ExitStack, suppress
from typing import Any

from . import values
from .console import allow_recursion

ABSENT = ...  # in a patch: the name is deleted


class Stage:
    def __init__(self, depth: int, variables: Any, logs: Any, warn: Any, *patches: Any) -> None:
        """A patch is a module, a class in it or "", a name and its new value. `warn` takes
        warnings. `logs` is a function that takes records, then the level of each logger."""
        self.depth, self.variables, self.levels = depth, dict(variables), dict(logs[1:])
        self.warn = warn
        self.patches: list[tuple[Any, str, Any]] = []
        if logs:
            patches += (("logging", "Logger", "callHandlers", _relay(logs[0])),)
        for module, owner, name, new in patches:
            with suppress(ImportError):  # student code cannot import it either
                self.patches.append((values.find(module, owner), name, new))
        names = {name for _, name, _ in self.patches}
        if "stdin" in names and "input" not in names:
            self.patches.append((builtins, "input", _input))
        self.holds = False

    def __enter__(self) -> None:
        self.holds, self.exits = True, ExitStack()
        undo = self.exits.callback
        if self.depth:
            undo(sys.setrecursionlimit, sys.getrecursionlimit())
            allow_recursion(self.depth)
        if self.variables:
            undo(set_variables, {name: os.environ.get(name) for name in self.variables})
            set_variables(self.variables)
        if self.levels:
            undo(_set_levels, _set_levels(self.levels))
        if self.warn is not None:
            self.exits.enter_context(warnings.catch_warnings(action="always"))
            warnings.showwarning = lambda message, *_, **__: self.warn(message)
        self.originals = [(o, name, vars(o).get(name, ABSENT)) for o, name, _ in self.patches]
        apply(self.patches)

    def __exit__(self, *error: object) -> None:
        apply(self.originals)
        self.holds = False
        self.exits.close()


def apply(patches: list[tuple[Any, str, Any]]) -> None:
    for owner, name, value in patches:
        if value is not ABSENT:
            setattr(owner, name, value)
        elif name in vars(owner):
            delattr(owner, name)


def set_variables(variables: dict[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _set_levels(levels: dict[str, int]) -> dict[str, int]:
    """Gives those that the loggers had."""
    before = {}
    for name, level in levels.items():
        logger = values.find("logging", "getLogger")(name)
        before[name] = logger.level
        logger.setLevel(level)
    return before


def _relay(emit: Any) -> Any:
    def relay(logger: Any, record: Any) -> None:
        formatter = values.find("logging", "Formatter")()
        trace = formatter.formatException(record.exc_info) if record.exc_info else ""
        emit(record.name, record.levelno, record.getMessage(), trace)

    return relay


def _input(prompt: object = "") -> str:
    sys.stdout.write(str(prompt))
    line: str = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")
