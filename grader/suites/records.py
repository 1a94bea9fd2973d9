"""What is kept of a suite's run on the reference, and what a run on a student gives."""

from msgspec import Struct

from grader.errors import Problem
from grader.results import Verdict


class Outcome(Struct, frozen=True):
    verdict: Verdict
    test: str = ""  # the function's name of the first test that failed


class Norm(Struct, frozen=True):
    """What the reference needed in one test. A student's limits follow from it."""

    messages: int = 0
    size: int = 0  # bytes in the replies
    turns: int = 0  # of the test's own loops
    callbacks: int = 0  # the messages in which the reference used something of the test's
    seconds: float = 0.0  # the test's own time limit, if it has one
    # What only a test written for it may be put through: see `Meter.allows`.
    liberties: frozenset[str] = frozenset()

    def __add__(self, other: "Norm") -> "Norm":
        return Norm(
            self.messages + other.messages,
            self.size + other.size,
            self.turns + other.turns,
            self.callbacks + other.callbacks,
            max(self.seconds, other.seconds),
            self.liberties | other.liberties,
        )

    @property
    def is_timed(self) -> bool:
        """The test reads the clock, so the replies alone do not decide it."""
        return "clock" in self.liberties


class Test(Struct, frozen=True, kw_only=True):
    id: str  # pytest's node id
    name: str
    case: int  # its position among the cases of a parametrized function
    norm: Norm
    start: int  # its messages in the transcript
    stop: int
    draws: bytes | None = None  # the pickled arguments of a `@given` test


class Transcript(Struct, frozen=True):
    """Every message to the reference, and each reply."""

    requests: tuple[bytes, ...] = ()
    replies: tuple[bytes, ...] = ()
    cuts: tuple[int, ...] = ()  # requests that wait until the replies before them are checked
    seconds: float = 0.0


class Exported(Struct, frozen=True):
    """What the reference defines."""

    names: tuple[str, ...] = ()  # for `import *`
    imported: tuple[tuple[str, str, str], ...] = ()  # a name, and its module and name there
    classes: tuple[str, ...] = ()  # those that are no kind of list, dict or set


class Recording(Struct, frozen=True, kw_only=True):
    groups: dict[str, tuple[str, ...]] = {}  # the tests that the reference passes
    skipped: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    remarks: tuple[Problem, ...] = ()  # about tests that count, but not quite as they are written
    tests: tuple[Test, ...] = ()  # in the order in which they run
    exported: Exported = Exported()
    importing: Norm = Norm()  # importing the files makes the transcript's first messages
    transcript: Transcript = Transcript()
    independent: bool = False  # no test leaves anything behind in the pytest files

    def takes(self, liberty: str) -> bool:
        norms = (self.importing, *(test.norm for test in self.tests))
        return any(liberty in norm.liberties for norm in norms)

    @property
    def reads_source(self) -> bool:
        return self.takes("source")
