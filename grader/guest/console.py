"""What student code gets for a screen, a keyboard, a stack and chance."""

import builtins
import io
import random
import sys
from typing import Any

MAX_OUTPUT = 100_000  # characters kept; printing more is no error
RECURSION = 1050  # Python's usual 1000 for student code, and room for the frames that call it


def allow_recursion(calls: int = RECURSION) -> None:
    """The same depth in every sandbox, however many frames its start-up has left on the stack."""
    depth, frame = 0, sys._getframe()
    while frame.f_back:
        depth, frame = depth + 1, frame.f_back
    sys.setrecursionlimit(calls + depth)


def seed_chance() -> None:
    random.seed(0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)


class NoInput(BaseException):
    """`input()` was called and nothing is typed. `except Exception` loops do not catch it."""


class Screen(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.room = MAX_OUTPUT
        self.buffer = _Bytes(self)

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if kept := str.__getitem__(text, slice(self.room)):
            self.parts.append(kept)
            self.room -= len(kept)
        return len(text)

    def reconfigure(self, **options: object) -> None:
        """Scripts written on Windows call this to ask for UTF-8."""

    def close(self) -> None:
        """Later calls must still be able to print."""

    def catch_up(self) -> None:
        """Get what is waiting in a wrapper that student code has put around `buffer`."""
        if type(sys.stdout) is io.TextIOWrapper and sys.stdout.buffer is self.buffer:
            sys.stdout.flush()

    def take(self) -> str:
        self.catch_up()
        text = "".join(self.parts)
        self.parts.clear()
        self.room = MAX_OUTPUT
        return text


class _Bytes(io.BufferedIOBase):
    """For scripts that get UTF-8 with `io.TextIOWrapper(sys.stdout.buffer)`."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.screen.write(str(data, "utf-8", "replace"))
        return len(data)

    def close(self) -> None:
        """A wrapper closes its buffer when it is collected."""


class Console:
    def __init__(self) -> None:
        self.out = Screen()
        self.err = Screen()
        self.typed: io.StringIO | None = None
        self.prompts: list[int] = []  # how much had been printed at each `input()`

    def attach(self, typed: str | None = None) -> None:
        """Take over the streams again, in case student code replaced them."""
        self.out.take()
        self.err.take()
        self.prompts = []
        self.typed = None if typed is None else io.StringIO(typed)
        sys.stdin, sys.stdout, sys.stderr = self.typed or io.StringIO(), self.out, self.err
        vars(builtins).update(input=self.input, exit=sys.exit, quit=sys.exit)

    def input(self, prompt: object = "") -> str:
        if self.typed is None:
            raise NoInput
        self.out.catch_up()
        self.prompts.append(MAX_OUTPUT - self.out.room)
        line = self.typed.readline()
        if not line:
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")
