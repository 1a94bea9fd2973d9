"""What an exercise of this kind holds. Its `reference` is the author's own tests, since those are
what a student should write. The functions that are tested are here."""

from msgspec import Struct

from grader.course.records import Mistake, Solution


class TestsDetails(Struct, frozen=True, kw_only=True):
    functions: dict[str, str]  # Each function's `def` line and docstring.
    right: tuple[Solution, ...]  # `solutions/ID.py`, then its alternatives
    mistakes: tuple[Mistake, ...]
    with_mutants: bool
