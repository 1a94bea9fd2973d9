"""What student code gets for a screen and a keyboard."""

import builtins
import io
import sys

MAX_OUTPUT = 100_000  # characters kept; printing more is no error


class NoInput(BaseException):
    """`input()` was called and nothing is typed. `except Exception` loops do not catch it."""


class Screen(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.room = MAX_OUTPUT

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if self.room > 0:
            self.parts.append(str.__getitem__(text, slice(self.room)))
            self.room -= len(text) or 1
        return len(text)

    def reconfigure(self, **options: object) -> None:
        """Scripts written on Windows call this to ask for UTF-8."""

    def close(self) -> None:
        """Later calls must still be able to print."""

    def take(self) -> str:
        text = "".join(self.parts)
        self.parts.clear()
        self.room = MAX_OUTPUT
        return text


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
        self.prompts.append(MAX_OUTPUT - self.out.room)
        line = self.typed.readline()
        if not line:
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")
