"""What the gradebook holds. Times are seconds since the epoch."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from grader.i18n import NO_TEXT, Text
from grader.results import OUR_FAULTS, Fault, Verdict


class Class(Struct, frozen=True):
    id: int
    name: str


class Person(Struct, frozen=True, kw_only=True):
    """Someone to enrol."""

    key: str  # who it is within the class. Equal names never make one person; equal keys do.
    name: str  # as it was handed in or typed
    lms: str = ""  # "moodle", "canvas"...
    lms_id: str = ""
    listed_as: str = ""  # the roster's spelling
    position: int | None = None  # in the roster; None for someone who is not on it

    @property
    def shown(self) -> str:
        return self.listed_as or self.name

    @property
    def folder(self) -> str:
        """Their class's, when it is what tells them from a namesake."""
        kind, _colon, rest = self.key.partition(":")
        return rest.removesuffix(f":{self.name}") if kind == "folder" else ""


def key_in_folder(name: str, folders: Sequence[str]) -> str:
    return f"folder:{', '.join(folders)}:{name}"  # in a key, `/` marks a group's member


class Student(Person, frozen=True, kw_only=True):
    id: int
    class_id: int


class ExerciseSummary(Struct, frozen=True, kw_only=True):
    """The fields of an ExerciseResult that a grid of the class needs."""

    id: str
    verdict: Verdict
    score: float | None
    max_score: float
    mistake: str | None = None
    mistake_title: Text = NO_TEXT
    carried: tuple[str, ...] = ()
    behaviour: str = ""
    fault: Fault | None = None


class Attempt(Struct, frozen=True, kw_only=True):
    """Files handed in at one time, and the outline of their result once they have one."""

    id: int
    student_id: int
    task: str
    at: float
    digest: str  # of the files' names and bytes
    held: Text = NO_TEXT  # why these files must not be graded as they are
    pending: bool = True  # no result yet
    version: str = ""  # of the task that gave the result
    variant: bool = False  # graded on the student's own numbers
    basis: str = ""  # changes with all that the result depends on, the files apart
    score: float | None = None
    max_score: float = 0
    exercises: tuple[ExerciseSummary, ...] = ()
    # (score, max_score) before the last regrading, if there was one.
    before: tuple[float | None, float] | None = None

    @property
    def faults(self) -> set[Fault]:
        return {e.fault for e in self.exercises if e.fault}

    @property
    def retry(self) -> bool:
        """The grader or the machine was at fault, so that another try may give a mark."""
        return bool(self.faults & OUR_FAULTS)


class Review(Struct, frozen=True, kw_only=True):
    """One decision of the teacher. Decisions are only ever added: the last of a kind counts."""

    student_id: int
    task: str
    at: float
    kind: Literal["mark", "comment"]
    exercise: str = ""  # "" for the total
    mark: float | None = None  # None withdraws the override
    out_of: float | None = None
    comment: str = ""


class Marking(Struct, frozen=True, kw_only=True):
    """How a class's scores on a task become marks."""

    scale: float = 20
    step: float = 0.01  # 0.25 for quarter points
    rounding: Literal["nearest", "up", "down"] = "nearest"
    keep: Literal["last", "best"] = "last"  # which attempt counts


class Entry(Struct, frozen=True):
    """What became of one file of a folder or zip."""

    path: str
    fate: Literal["graded", "superseded", "ignored", "held"]
    reason: Text = NO_TEXT
    owner: str = ""  # a Person's key
