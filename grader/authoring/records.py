"""What `verify` asks of a course, and what it finds."""

from typing import Literal

from msgspec import Struct

from grader.core.errors import Problem

# unverified: this machine lacks a library. blocked: not tried, since the reference did not pass.
FindingStatus = Literal["passed", "failed", "unverified", "blocked"]

LOAD = "load"
REFERENCE = "reference"
REPEATABLE = "repeatable"


class Finding(Struct, frozen=True):
    """One condition of one exercise or assignment. In a problem's text, the lines after the first
    are code, to be shown as they are."""

    task: str
    condition: str
    status: FindingStatus
    problems: tuple[Problem, ...] = ()
    seconds: float = 0.0
    remarks: tuple[Problem, ...] = ()  # The author should read these, but they fail nothing.
