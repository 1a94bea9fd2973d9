"""A sandbox that gives up on slow code instead of waiting for its time limit.

A grading in which it never gave up is the same as any other. One in which it did is worthless, and
is done again without it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from grader.api import Grader
from grader.core.i18n import NO_TEXT
from grader.sandbox.interface import Budget, Overloaded, Process, Sandbox, Stopped

SECONDS = 0.1  # The time that one exchange may take.


@contextmanager
def hurried(grader: Grader) -> Iterator["Hurried"]:
    usual = grader.sandbox
    sandbox = grader.sandbox = Hurried(usual)
    try:
        yield sandbox
    finally:
        grader.sandbox = usual


class Hurried:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self.name, self.python = sandbox.name, sandbox.python
        self.gave_up = False

    def start(self, libraries: tuple[str, ...], files: Mapping[str, bytes]) -> Process:
        if self.gave_up:
            raise Overloaded(NO_TEXT)
        return _Process(self._sandbox.start(libraries, files), self)

    def close(self) -> None:
        """The sandbox is its owner's to close."""


class _Process:
    def __init__(self, process: Process, owner: Hurried) -> None:
        self._process, self._owner = process, owner
        self._begun = False  # The first exchange is the grader's own set-up.

    def exchange(self, request: bytes, budget: Budget) -> bytes:
        begun, self._begun = self._begun, True
        if not begun or budget.seconds <= SECONDS:
            return self._process.exchange(request, budget)
        short = Budget(SECONDS)
        try:
            return self._process.exchange(request, short)
        except Stopped as stop:
            if stop.reason != "timeout":
                raise
            self._owner.gave_up = True
            raise Overloaded(NO_TEXT) from None
        finally:
            budget.seconds -= SECONDS - short.seconds

    def close(self) -> None:
        self._process.close()
