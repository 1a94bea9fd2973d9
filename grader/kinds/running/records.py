"""What a student asks to run, and what they are then shown."""

import os
from typing import Literal

from msgspec import Struct

from grader.core.i18n import Text
from grader.core.results import Failure
from grader.course.records import Course, Exercise, Task
from grader.sandbox.interface import Budget, Sandbox

END_OF_INPUT = "\x04"  # Among the typed lines, it stands for Ctrl-D.


class Request(Struct, frozen=True, kw_only=True):
    exercise: str
    answers: dict[str, str]  # what the page's fields hold, by name
    # "code" runs the exercise's code from its first line, and "call" only what `call` needs of it.
    action: Literal["code", "call", "examples"] = "code"
    call: str = ""
    # A run that needs one more line of input ends there, and is asked for again with that line.
    typed: tuple[str, ...] = ()
    seed: int = 0  # The seed of `random`. The same seed and the same lines give the same run.
    traced: bool = False


class Allowance(Budget):
    """The time of one run. None is left once the file `stop` exists."""

    def __init__(self, seconds: float, stop: str = "") -> None:
        self._seconds, self.stop = seconds, stop

    @property
    def seconds(self) -> float:
        return -1 if self.stop and os.path.exists(self.stop) else self._seconds

    @seconds.setter
    def seconds(self, left: float) -> None:
        self._seconds = left


class Run(Struct, frozen=True):
    """All that a kind needs to answer a request."""

    request: Request
    course: Course
    task: Task
    exercise: Exercise
    sandbox: Sandbox
    allowance: Allowance


class EditorLine(Struct, frozen=True):
    field: str
    line: int


class Message(Struct, frozen=True):
    kind: Literal["error", "hint", "remark"]
    text: Text
    places: tuple[EditorLine, ...] = ()  # the faulty line, then the calls that led to it


class Output(Struct, frozen=True, array_like=True):
    kind: Literal["printed", "typed", "value", "figure"]  # A figure is a PNG image, in base 64.
    text: str


Variables = list[tuple[str, str]]


class TracedStep(Struct, frozen=True):
    """The state before a line runs, as a function returns, or at the end of the run."""

    place: EditorLine | None
    frames: list[tuple[str, Variables]]  # the globals under the name "", then each call in progress
    returned: str | None
    outputs: int  # how many of the run's outputs had been made


class Tried(Struct, frozen=True):
    """One public example."""

    passed: bool
    shown: Failure
    messages: tuple[Message, ...] = ()
    unsure: bool = False  # It did not pass, but grading may accept this other answer.


class QueryResult(Struct, frozen=True):
    """The result of a query."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Outcome(Struct, kw_only=True):
    # "input": it waits for a line. "timeout": a longer allowance may let it end.
    state: Literal["done", "input", "failed", "timeout"] = "done"
    outputs: list[Output] = []
    messages: list[Message] = []
    steps: list[TracedStep] = []
    examples: list[Tried] = []
    tables: list[QueryResult] = []
