"""Keeps a student's answers from hanging the host or filling its memory.

Everything is counted and nothing is timed, so that load cannot move a mark.
"""

from collections import deque
from typing import Any, NoReturn

from grader.results import Verdict
from grader.sandbox.interface import Budget
from grader.suites.records import Norm

_MARGIN = 10  # times what the reference needed
_SPARE = Norm(messages=5_000, size=4 << 20, turns=1_000_000)
_REFERENCE = Norm(messages=200_000, size=64 << 20, turns=50_000_000)
_REFUND_SECONDS = 0.001  # for a message: carrying it is not the student's work
_MAX_ITEMS = 10_000_000  # in one range, repeated sequence or number (in bits) that a test makes
_MAX_UNFOLDED = 2_000_000


class Halt(BaseException):
    """The test has failed, whatever it does next. `except Exception` does not catch this."""


class Meter:
    """What one test has used."""

    def __init__(self, budget: Budget, norm: Norm | None) -> None:
        self.budget = budget
        self.norm = norm
        self.limit = _REFERENCE
        if norm:
            self.limit = Norm(
                # The reference's list may be the student's generator: a message for each item.
                _SPARE.messages + _MARGIN * norm.messages + norm.size // 2,
                _SPARE.size + _MARGIN * norm.size,
                _SPARE.turns + _MARGIN * norm.turns,
            )
        self.messages = self.size = self.turns = 0
        self.seconds = 0.0
        self.liberties: set[str] = set()
        self.verdict: Verdict | None = None  # set for good by the first halt
        self.reason = ""  # for the author

    def used(self) -> Norm:
        return Norm(self.messages, self.size, self.turns, frozenset(self.liberties))

    def allows(self, liberty: str) -> bool:
        self.liberties.add(liberty)
        return self.norm is None or liberty in self.norm.liberties

    def halt(self, verdict: Verdict, reason: str = "") -> NoReturn:
        if self.verdict is None:
            self.verdict, self.reason = verdict, reason
        raise Halt

    def count(self, size: int, seconds: float) -> Verdict | None:
        """Count one reply. Gives a verdict if it was one too many."""
        self.messages += 1
        self.seconds += seconds
        self.budget.seconds += min(seconds, _REFUND_SECONDS)
        if self.messages > self.limit.messages:
            return Verdict.TIMEOUT
        return None if self.add_size(size) else Verdict.MEMORY

    def add_size(self, size: int) -> bool:
        self.size += size
        return self.size <= self.limit.size

    def turn(self) -> bool:
        self.turns += 1
        if self.turns > self.limit.turns:
            self.halt(Verdict.TIMEOUT)
        return True

    def check_size(self, items: int) -> None:
        if items > _MAX_ITEMS and not self.allows("huge"):
            self.halt(Verdict.MEMORY)


def unfolded_size_fits(roots: list[Any]) -> bool:
    """False if lists hold each other so many times over that showing them would never end."""
    room = _MAX_UNFOLDED
    path: set[int] = set()

    def fits(container: Any) -> bool:
        nonlocal room
        room -= len(container) + 1
        path.add(id(container))
        for item in container.values() if isinstance(container, dict) else container:
            nested = type(item) in (list, tuple, deque) or issubclass(type(item), dict)
            if nested and id(item) not in path and not fits(item):
                return False
        path.remove(id(container))
        return room >= 0

    return all(fits(root) for root in roots if isinstance(root, list | dict | deque))
