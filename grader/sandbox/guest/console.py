"""Student code's standard streams, its recursion limit, and its sources of randomness."""

import builtins
import io
import os
import random
import sys
from collections.abc import Collection
from functools import cache
from typing import Any

MAX_OUTPUT = 100_000  # This many characters are kept. Printing more is no error.
GLIMPSE = 1000  # Only this many are kept, for the report, when no check reads the output.
RECURSION = 1050  # Python's usual 1000 for student code, and room for the frames that call it


def allow_recursion(calls: int = RECURSION) -> None:
    """The same depth in every sandbox, however many frames its start-up has left on the stack."""
    depth, frame = 0, sys._getframe()
    while frame.f_back:
        depth, frame = depth + 1, frame.f_back
    sys.setrecursionlimit(calls + depth)


_seed = 0


@cache
def _entropy() -> random.Random:
    """In a sandbox, it stands in for the operating system's randomness. It is made on demand,
    since seeding is slow and little code uses it."""
    return random.Random(_seed + (1 << 64))  # It must not give the same numbers as `random`.


def seed_chance(seed: int = 0) -> None:
    """Start every source of chance again from `seed`."""
    global _seed
    _seed = seed
    random.seed(seed)
    _entropy.cache_clear()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed)


def replace_entropy() -> None:
    """Make `seed_chance` also rule `random.seed()`, `Random()`, `SystemRandom`, `secrets`, `uuid4`
    and numpy's generators. Only a sandbox may call this: the host needs real secrets."""
    real_seed = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, _entropy().getrandbits(128) if a is None else a, version)

    def urandom(size: int, flags: int = 0) -> bytes:
        return _entropy().randbytes(size)

    random.Random.seed = seed  # type: ignore[method-assign]
    shared: Any = random.seed  # a method of the generator that the module's functions share
    # `random` has its own reference to `os.urandom`, and no public way to replace it.
    vars(random).update(seed=shared.__self__.seed, _urandom=urandom)
    vars(os).update(urandom=urandom, getrandom=urandom)


class NoInput(BaseException):
    """`input()` was called and nothing is typed. `except Exception` loops do not catch it."""


class Screen(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.size = self.room = MAX_OUTPUT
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
        """Flush the wrapper that student code may have put around `buffer`."""
        if type(sys.stdout) is io.TextIOWrapper and sys.stdout.buffer is self.buffer:
            sys.stdout.flush()

    def take(self) -> str:
        self.catch_up()
        text = "".join(self.parts)
        self.parts.clear()
        self.room = self.size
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


class Keyboard(io.RawIOBase):
    """Gives one line at a time, as a terminal does, and notes what had been printed by then."""

    name = "<stdin>"

    def __init__(self, typed: bytes, screen: Screen) -> None:
        self.typed, self.screen = io.BytesIO(typed), screen
        self.cuts: list[int] = []  # how much had been printed when each line was read
        self.prompts: dict[int, str] = {}  # what was given to `input()`, by the index of its line
        self.new_line = True

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        if line := self.typed.readline(len(buffer)):
            self.cut(self.new_line)
            self.new_line = line.endswith(b"\n")
        buffer[: len(line)] = line
        return len(line)

    def readall(self) -> bytes:
        rest = self.typed.read()
        self.cut(len(rest.splitlines()))
        return rest

    def cut(self, lines: int) -> None:
        self.screen.catch_up()
        self.cuts += [self.screen.size - self.screen.room] * lines


def _help(*subject: Any) -> None:
    """A sandbox's Python starts without `site`, which defines `help`, `exit` and `quit`."""
    import pydoc

    pydoc.help(*subject)


class Console:
    def __init__(self) -> None:
        self.out = Screen()
        self.err = Screen()
        self.keyboard: Keyboard | None = None
        self.pauses: set[int] = set()

    def attach(self, size: int = GLIMPSE) -> None:
        """Take over the streams again, in case student code replaced them. The screen will keep
        `size` characters."""
        self.out.size = size
        self.out.take()
        self.err.take()
        self.keyboard = None
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self.out, self.err
        vars(builtins).update(input=self.input, exit=sys.exit, quit=sys.exit, help=_help)

    def type(self, typed: bytes, pauses: Collection[int]) -> Keyboard:
        """For a program. On each of the lines in `pauses`, Enter is pressed once more if needed."""
        self.attach(MAX_OUTPUT)
        self.keyboard, self.pauses = Keyboard(typed, self.out), set(pauses)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(self.keyboard), "utf-8", newline="\n")
        vars(sys).update(__stdin__=sys.stdin, __stdout__=self.out, __stderr__=self.err)
        return self.keyboard

    def input(self, prompt: object = "") -> str:
        if self.keyboard is None:
            raise NoInput
        self.keyboard.prompts[len(self.keyboard.cuts)] = str(prompt)[:GLIMPSE]
        line: str = sys.stdin.readline()
        if not line:
            caller = sys._getframe(1).f_lineno
            if caller not in self.pauses:
                raise EOFError("EOF when reading a line")
            self.pauses.remove(caller)
            self.keyboard.cut(1)
        return line.removesuffix("\n")
