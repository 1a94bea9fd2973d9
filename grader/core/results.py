"""What grading gives: the one record that every report, gradebook and export is made from.

Nothing hidden is in it. The gradebook stores it as JSON (msgspec), so a new field needs a default.
"""

from collections.abc import Collection
from enum import StrEnum
from typing import Any, Literal, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from grader.core.i18n import NO_TEXT, Text, printable


class Verdict(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    FORBIDDEN = "forbidden"
    MISSING = "missing"
    NOT_GRADED = "not_graded"


# Why there is no mark: an unreadable file, work held for the teacher, a faulty exercise,
# a library or sandbox that this machine lacks, or a fault of the grader.
Fault = Literal["file", "held", "exercise", "setup", "grader"]
# After these, another try may give a mark.
OUR_FAULTS: frozenset[Fault] = frozenset({"setup", "grader"})


def total(scores: Collection[float | None]) -> float | None:
    """None as soon as one exercise has no mark: a partial total would be a wrong one."""
    known = [score for score in scores if score is not None]
    return round(sum(known), 6) if len(known) == len(scores) else None


class Feedback(Struct, frozen=True):
    # error: what went wrong. hint: where to look. remark: costs nothing. comment: the teacher's.
    kind: Literal["error", "hint", "remark", "comment"]
    text: Text
    line: int | None = None  # A line of `Source.text`.
    has_values: bool = False  # It quotes an answer or an exception, without being a `Failure`.


class Replay(Struct, frozen=True):
    """How the workspace runs a case again: the whole call, or the lines that a program reads."""

    call: str = ""
    typed: tuple[str, ...] = ()


class Failure(Struct, frozen=True):
    """The smallest failing call, on a public or generated input. Values are shown as Python."""

    call: str
    got: str | None  # None when the call gave nothing back
    expected: str | None
    difference: Text = NO_TEXT
    printed: str = ""
    figure: Text = NO_TEXT  # an SVG document
    replay: Replay | None = None


class GroupResult(Struct, frozen=True):
    """A named group of checks, or a step of a hand calculation."""

    id: str
    title: Text
    score: float
    max_score: float


class Typed(Struct, frozen=True):
    """An answer that was given in the form."""

    prompt: Text
    text: str | Text  # It is a Text when it is the label of a choice.


class Exhibit(Struct, frozen=True):
    """A part of an answer that the teacher marks."""

    kind: Literal["text", "code", "image", "file"]
    content: str  # an image's `data:` address, or the name of a file that cannot be shown
    caption: Text = NO_TEXT


class ToMark(Struct, frozen=True):
    """A teacher's marks count for this result only if they were given to the same answer, with
    the same criteria."""

    answer: str  # a digest, which changes with the answer
    points: dict[str, float]  # The points for each criterion.


class ExerciseResult(Struct, frozen=True, kw_only=True):
    id: str
    title: Text
    verdict: Verdict
    score: float | None  # None when not graded
    max_score: float
    mistake: str | None = None  # the author's name for it, or a built-in one
    mistake_title: Text = NO_TEXT  # a few words for the teacher: "forgot the square root"
    feedback: tuple[Feedback, ...] = ()
    failure: Failure | None = None
    groups: tuple[GroupResult, ...] = ()
    # The earlier exercises whose mistakes were not charged again here.
    carried: tuple[str, ...] = ()
    behaviour: str = ""  # A digest that is the same for students who fail in the same way.
    fault: Fault | None = None
    typed: tuple[Typed, ...] = ()
    # It is set if the teacher marks the answer, and stays set afterwards.
    to_mark: ToMark | None = None
    exhibits: tuple[Exhibit, ...] = ()

    @property
    def waits(self) -> bool:
        """Whether it waits for the teacher's marks. That is no fault."""
        return self.to_mark is not None and self.score is None


class Part(Struct, frozen=True):
    """A notebook's cell, or one of several files."""

    first_line: int  # A line of `Source.text`.
    file: str = ""  # It is set only when several files were handed in.
    cell: int | None = None


class Source(Struct, frozen=True):
    """The student's code as one text, which every line number refers to."""

    name: str = ""
    text: str = ""
    parts: tuple[Part, ...] = ()

    def locate(self, line: int) -> tuple[Part, int]:
        """The part that holds a line, and the line's number inside it."""
        part = next((p for p in reversed(self.parts) if p.first_line <= line), Part(1))
        return part, line - part.first_line + 1


class Result(Struct, frozen=True, kw_only=True):
    student: str
    task: str  # the id of the exercise or assignment
    title: Text
    version: str  # The task's version.
    exercises: tuple[ExerciseResult, ...]
    notes: tuple[Feedback, ...] = ()  # Remarks about the file as a whole.
    source: Source = Source()
    python: str = ""
    sandbox: str = ""

    @property
    def score(self) -> float | None:
        return total([e.score for e in self.exercises])

    @property
    def max_score(self) -> float:
        return round(sum(e.max_score for e in self.exercises), 6)

    @property
    def passed(self) -> bool:
        return all(e.verdict is Verdict.PASSED for e in self.exercises)


def cleaned(result: Result) -> Result:
    """The result with every text made `printable`. Each Result passes through here once, so no
    character of a student's can stop it from being stored, shown or exported."""
    return cast(Result, _cleaned(result))


def _cleaned(value: Any) -> Any:
    if type(value) is str:
        return value if value.isprintable() else printable(value.replace("\r\n", "\n"))
    if type(value) is Text and value.en.isprintable() and value.fr.isprintable():
        return value  # Most of a result is such texts.
    if isinstance(value, tuple):
        return tuple(map(_cleaned, value))
    if isinstance(value, Struct):
        fields = zip(value.__struct_fields__, map(_cleaned, astuple(value)), strict=True)
        return replace(value, **dict(fields))
    return value
