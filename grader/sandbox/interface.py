"""What every sandbox offers: fresh confined interpreters that run `grader.sandbox.guest`."""

from collections.abc import Mapping
from typing import Literal, Protocol

from grader.core.errors import GraderError
from grader.core.i18n import NO_TEXT
from grader.core.results import Verdict

MAX_REPLY = 16 << 20  # The most bytes in one reply.
MAX_MEMORY = 256 << 20  # The bytes that student code may allocate.
MAX_FILE = 1 << 20  # The most bytes in one scratch file.
MAX_SCRATCH = 8 << 20  # The bytes that student code may add to the scratch folder.
MAX_SCRATCH_FILES = 100  # Folders count as files.
MAX_NESTING = 12  # The most levels of folders there. Linux could not open a much longer path.
MAX_OPEN_FILES = 64
TICK = 0.02  # The seconds between two checks of a busy process's limits.
# The real time that one exchange may take. Only an overloaded machine reaches it.
WALL_SECONDS = 60.0


class Budget:
    """Seconds that student code may still spend computing or sleeping, over any number of
    exchanges. Time spent waiting for a busy processor is not counted."""

    stop = ""  # The path of a file, if the time must end as soon as that file exists.

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Stopped(Exception):
    """Student code ended its process, or went past a limit. The process is gone."""

    def __init__(
        self, reason: Literal["timeout", "memory", "disk", "crash"], last_words: bytes = b""
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        # The call and the line that it had reached, if known. This is untrusted.
        self.last_words = last_words


def verdict_of(reason: str) -> Verdict:
    """For a process that was stopped."""
    limits = {"timeout": Verdict.TIMEOUT, "memory": Verdict.MEMORY, "disk": Verdict.MEMORY}
    return limits.get(reason, Verdict.ERROR)


class Overloaded(GraderError):
    """The machine was too busy, or the process was killed. It is no fault of the student."""


class Unavailable(GraderError):
    """This sandbox, or a library inside it, cannot be had on this machine."""

    remedy = NO_TEXT  # It may name the machine's folders, so students are never shown it.


class Process(Protocol):
    def exchange(self, request: bytes, budget: Budget) -> bytes:
        """Send one message and wait for the next one, which is untrusted. Charges `budget`.
        Raises Stopped or Overloaded."""

    def close(self) -> None: ...


class Sandbox(Protocol):
    name: str
    python: str  # the version of the interpreter inside

    def start(self, libraries: tuple[str, ...], files: Mapping[str, bytes]) -> Process:
        """A process that has seen nothing, in a scratch folder that holds `files`.
        Raises Unavailable."""

    def close(self) -> None: ...
