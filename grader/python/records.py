"""A student's work once it is read. Reading parses code, and never runs it."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

from msgspec import Struct

from grader.core.results import Feedback, Source
from grader.sandbox.statement import Statement

_Key = TypeVar("_Key", bound=Hashable)


class File(Struct, frozen=True):
    """A file as it was handed in."""

    name: str
    data: bytes


class Header(Struct, frozen=True):
    """What a stub says of itself, in comment lines that start with `# grader:`."""

    task: str | None = None
    student: str | None = None  # whose variant it is


class BrokenBlock(Struct, frozen=True):
    """A top-level block that does not compile."""

    feedback: Feedback
    name: str  # what it was to define, if that can be told
    line: int  # where it starts
    typed: str | None = None  # for an assignment, all that follows `=`


class Submission(Struct, frozen=True, kw_only=True):
    source: Source
    header: Header = Header()
    statements: tuple[Statement, ...] = ()
    runs_whole: bool = False  # It was read as a script, so all its statements count.
    pauses: tuple[int, ...] = ()  # a program's lines where `input()` only waits for Enter
    broken: dict[str, Feedback] = {}  # names lost to a syntax error, each with its explanation
    in_text_cells: dict[str, int] = {}  # names defined in a notebook's text, each with its cell
    untouched: frozenset[str] = frozenset()  # names left as the stub had them
    blanks: dict[str, tuple[int, ...]] = {}  # Each exercise's lines that still have `...`.
    written: dict[str, str] = {}  # the last `name = text` of each hand-calculation answer, as typed
    modules: dict[str, bytes] = {}  # the student's own importable files, in UTF-8, by file name
    notes: tuple[Feedback, ...] = ()
    uses: dict[str, frozenset[str]] = {}  # the global names that each one's definition mentions
    module_statements: dict[str, tuple[Statement, ...]] = {}  # what `modules` run, by module name
    names: dict[str, tuple[str, ...]] = {}  # what each exercise of the task asks for, by id
    unmarked_rules: dict[str, tuple[str, ...]] = {}  # what the task's unmarked helpers forbid


def names_used(submission: Submission, names: Iterable[str]) -> frozenset[str]:
    """These global names, and all that their definitions lead to."""
    return frozenset(reachable(submission.uses, names))


def reachable(uses: Mapping[_Key, Iterable[_Key]], names: Iterable[_Key]) -> set[_Key]:
    """These names, what they use, what that uses, and so on."""
    found = set(names)
    waiting = list(found)
    while waiting:
        for name in uses.get(waiting.pop(), ()):
            if name not in found:
                found.add(name)
                waiting.append(name)
    return found
