"""What the gradebook holds. Times are seconds since the epoch."""

import math
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from grader.core.i18n import NO_TEXT, Text
from grader.core.names import name_key
from grader.core.results import OUR_FAULTS, Fault, GroupResult, ToMark, Verdict

OWN_NAME = "name:"  # It starts the key of a name that the teacher typed or corrected.
PARTICIPANT = "worksheet:"  # It starts the key of a line of Moodle's worksheet.
# The class's document of this name says "worksheet" if a worksheet serves as its list.
LIST_SOURCE = "list"
FIRST_TEACHER = 1  # the id of whoever starts the portal, or works on the command line

Fate = Literal["graded", "superseded", "ignored", "held"]
# A source is a folder or a zip that the teacher gave. A draft is counted by the teacher.
Origin = Literal["portal", "source", "draft"]
Level = Literal["full", "hints", "none"]
# Each exercise's id, its score, and the most that it is worth.
PointsByExercise = tuple[tuple[str, float | None, float], ...]


class Teacher(Struct, frozen=True):
    id: int
    name: str  # The first teacher may have none.
    login: str = ""  # "" while they have no password

    @property
    def is_first(self) -> bool:
        return self.id == FIRST_TEACHER


class Class(Struct, frozen=True):
    id: int
    name: str
    owner_id: int = FIRST_TEACHER
    course: str = ""  # the name of its course's folder; "" while the portal has only one course
    archived: bool = False


class Person(Struct, frozen=True, kw_only=True):
    """Someone as a source or a list names them."""

    key: str  # It tells them from everyone else in that source, namesakes included.
    name: str  # as it was handed in or typed
    lms: str = ""  # "moodle", "canvas"...
    lms_id: str = ""
    listed_as: str = ""  # the roster's spelling
    # Their rank in the roster. It is None for someone who is not on it.
    position: int | None = None
    # The names that the teacher has typed for them, or corrected.
    typed_names: tuple[str, ...] = ()

    @property
    def is_from_moodle(self) -> bool:
        """Whether Moodle's download names them, and not only its worksheet."""
        return self.key.startswith("moodle:")

    @property
    def member(self) -> str:
        """If they handed in as a Moodle group, their own number. `lms_id` is then the group's."""
        return self.key.partition("/")[2] if self.is_from_moodle else ""

    @property
    def shown(self) -> str:
        return self.listed_as or self.name

    @property
    def folder(self) -> str:
        """Their class's, when it is what tells them from a namesake."""
        kind, _colon, rest = self.key.partition(":")
        return rest.removesuffix(f":{self.name}") if kind == "folder" else ""


def key_in_folder(name: str, folders: Sequence[str]) -> str:
    return f"folder:{', '.join(folders)}:{name}"  # In a key, `/` marks a group's member.


def own_name(name: str) -> Person:
    return Person(key=OWN_NAME + name_key(name), name=name)


def participant(name: str, number: str) -> Person:
    return Person(key=PARTICIPANT + number, name=name, lms="moodle", lms_id=number)


class Student(Person, frozen=True, kw_only=True):
    id: int
    class_id: int
    seed: str = ""  # the name that their own numbers are drawn from, whatever they are called now
    trial_of: int | None = None  # a teacher's id, if this is that teacher trying the class's pages


class Alias(Struct, frozen=True):
    """One of the ways in which a student has been named."""

    student_id: int
    task: str  # "" for all. Moodle numbers its participants afresh for each assignment.
    person: Person


class HandedFile(Struct, frozen=True):
    """One file of an attempt, and what became of it."""

    name: str  # The name that the student gave it.
    data: bytes | None  # None if it could not be read or kept
    path: str = ""  # Its path in its source.
    fate: Fate = "graded"
    reason: Text = NO_TEXT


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
    to_mark: ToMark | None = None

    @property
    def waits(self) -> bool:
        return self.to_mark is not None and self.score is None

    @property
    def fails(self) -> bool:
        """A check found it wrong. An answer that the teacher marks has no check to fail."""
        others = (Verdict.PASSED, Verdict.MISSING, Verdict.NOT_GRADED)
        return self.to_mark is None and self.verdict not in others


class Attempt(Struct, frozen=True, kw_only=True):
    """Files handed in at one time, and the outline of their result once they have one."""

    id: int
    student_id: int
    task: str
    at: float
    origin: Origin = "portal"
    dated: str = ""  # the latest date that a zip gave its files, in ISO 8601; "" if none did
    named: str = ""  # the key of the person whose files these were in their source
    whole: str = ""  # the digest of all its files; "" if version 0.2.0 stored it
    digest: str  # The digest of the names and bytes of the files to grade.
    held: Text = NO_TEXT  # why these files must not be graded as they are
    pending: bool = True  # It has no result yet.
    version: str = ""  # The version of the task that gave the result.
    variant: bool = False  # It was graded on the student's own numbers.
    basis: str = ""  # It changes with all that the result depends on, except the files.
    score: float | None = None
    max_score: float = 0
    exercises: tuple[ExerciseSummary, ...] = ()
    # (score, max_score) before the last regrading, if there was one.
    before: tuple[float | None, float] | None = None
    points_before: PointsByExercise = ()

    @property
    def faults(self) -> set[Fault]:
        return {e.fault for e in self.exercises if e.fault}

    @property
    def waits(self) -> bool:
        """Only the teacher's marks are missing."""
        return any(e.waits for e in self.exercises) and not self.faults

    @property
    def retry(self) -> bool:
        """The grader or the machine was at fault, so that another try may give a mark."""
        return bool(self.faults & OUR_FAULTS)


class Review(Struct, frozen=True, kw_only=True):
    """One decision of the teacher. Decisions are only ever added: the last of a kind counts."""

    student_id: int
    task: str
    at: float
    kind: Literal["mark", "comment", "choice", "extension", "criteria", "given", "taken_back"]
    exercise: str = ""  # "" for the total
    mark: float | None = None  # None withdraws the override
    out_of: float | None = None
    comment: str = ""
    handed: float | None = None  # when the chosen attempt was handed in
    file: str = ""  # the path of the chosen file
    until: float | None = None  # None withdraws the extension
    answer: str = ""  # the digest of the answer that `criteria` and `comment` are about
    criteria: tuple[GroupResult, ...] = ()
    by: int = FIRST_TEACHER
    about: str = ""  # the `named` of the work that it is about, which it follows to another student
    keys: tuple[str, ...] = ()  # The keys of the unmatched work that was given to this student.


class Rules(Struct, frozen=True, kw_only=True):
    """How a task is set for a class."""

    listed: bool = False  # Students see it. A batch's task is not listed until the teacher says so.
    opens: float | None = None
    closes: float | None = None
    zone: str = ""  # The time zone of its dates. By default, it is the teacher's.
    limit: int | None = None  # The most attempts that a student has.
    feedback: Level = "full"  # "none" lasts until closing
    reveal: bool = False
    variants: bool = False  # Each student has their own numbers.


class Marking(Struct, frozen=True, kw_only=True):
    """How a class's scores on a task become marks."""

    scale: float = 20
    step: float = 0.01  # 0.25 for quarter points
    rounding: Literal["nearest", "up", "down"] = "nearest"
    keep: Literal["last", "best"] = "last"  # which attempt counts

    def mark(self, score: float | None, out_of: float) -> float | None:
        """The score on this scale, rounded."""
        if score is None:
            return None
        # Six decimals absorb the error of floats, which would tip an exact 12.25 up to 12.5.
        steps = round(score * self.scale / (out_of or 1) / self.step, 6)
        whole = {
            "nearest": math.floor(steps + 0.5),
            "up": math.ceil(steps),
            "down": math.floor(steps),
        }
        if score >= out_of > 0:  # Full marks stay full, even if the step does not divide the scale.
            return self.scale
        return min(round(whole[self.rounding] * self.step, 6), self.scale)


class Entry(Struct, frozen=True):
    """What became of one file of a folder or zip."""

    path: str
    fate: Fate
    reason: Text = NO_TEXT
