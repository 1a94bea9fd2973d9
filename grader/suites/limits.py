"""Keeps a student's answers from hanging the host or filling its memory.

Everything is counted and nothing is timed, so that load cannot move a mark.
"""

from collections import Counter, deque
from typing import Any, NoReturn

from grader.guest import values
from grader.results import Verdict
from grader.sandbox.interface import Budget
from grader.suites.records import Norm

_MARGIN = 10  # times what the reference needed
_SPARE = Norm(messages=5_000, size=4 << 20, turns=1_000_000, callbacks=10_000)
_REFERENCE = Norm(messages=200_000, size=64 << 20, turns=50_000_000, callbacks=200_000)
_CALLBACK = Norm(size=100, turns=20)  # what each one may use on top
_REFUND_SECONDS = 0.001  # for a message: carrying it is not the student's work
_ITEM_SECONDS = 1e-7  # nor is looking for changes in a long list that the test gave
_CONTAINER_SECONDS = 3e-6  # or in each of its rows
_MAX_ITEMS = 10_000_000  # in one range, repeated sequence or number (in bits) that a test makes
_MAX_UNFOLDED = 10_000_000
_CONTAINERS = (list, dict, deque)
_MAX_NEW = 200_000  # callbacks that differ from all the earlier ones
MAX_SECONDS = 10.0  # that a test can allow by itself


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
                # A simple sort calls its `key` n² times where the reference's calls it n times.
                _SPARE.callbacks + _MARGIN * norm.callbacks + min(2 * norm.callbacks**2, _MAX_NEW),
            )
        self.messages = self.size = self.turns = self.callbacks = self.sent = 0
        self.seen: set[int] = set()  # the hashes of the callbacks
        self.watching = 0.0  # the seconds that the largest request may add to each later one
        self.seconds = self.charged = 0.0
        self.allowance = 0.0  # the seconds that the test itself gives
        self.refused = ""  # something that student code could have done without the proxy
        self.liberties: set[str] = set()
        self.times: Counter[str] = Counter()
        self.verdict: Verdict | None = None  # set for good by the first halt
        self.reason = ""  # for the author

    def used(self) -> Norm:
        liberties = frozenset(self.liberties)
        return Norm(self.messages, self.size, self.turns, self.callbacks, self.allowance, liberties)

    def allows(self, liberty: str) -> bool:
        self.liberties.add(liberty)
        return self.norm is None or liberty in self.norm.liberties

    def allows_again(self, liberty: str) -> bool:
        """As many times as the reference took it."""
        self.times[liberty] += 1
        return self.allows(f"{liberty} {self.times[liberty]}")

    def halt(self, verdict: Verdict, reason: str = "") -> NoReturn:
        if self.verdict is None:
            self.verdict, self.reason = verdict, reason
        raise Halt

    def unserved(self, what: str) -> NoReturn:
        """The test needs what the proxy cannot give, so its outcome would mean nothing."""
        self.halt(Verdict.NOT_GRADED, what)

    def refuse(self, what: str) -> None:
        """If the test now fails, that may be why."""
        if not self.allows(f"refused {what}") or not self.norm:
            self.refused = self.refused or what

    def allow_time(self, seconds: float) -> None:
        self.allowance = max(self.allowance, min(seconds, MAX_SECONDS))

    def note_given(self, items: int, containers: int) -> None:
        self.watching = max(self.watching, _ITEM_SECONDS * items + _CONTAINER_SECONDS * containers)

    def count(self, request: bytes, reply: bytes, seconds: float) -> Verdict | None:
        """Gives a verdict if this reply was one too many."""
        self.messages += 1
        self.seconds += seconds
        refund = min(seconds, _REFUND_SECONDS + self.watching)
        self.charged += seconds - refund
        self.budget.seconds += refund
        self.sent += len(request)
        if not self.norm and self.sent > _REFERENCE.size:  # all of it is kept
            return Verdict.MEMORY
        if reply and not reply.startswith((b'["return"', b'["raise"')):
            return self.count_callback(reply)
        if self.messages - self.callbacks > self.limit.messages:
            return Verdict.TIMEOUT
        if self.add_size(len(reply)):
            return None
        # An answer that is copied whole at each step, where the reference's is an object.
        piled_up = len(reply) < self.limit.size // 100 and b"__next__" not in request
        return Verdict.NOT_GRADED if piled_up else Verdict.MEMORY

    def count_callback(self, request: bytes) -> Verdict | None:
        """An endless loop repeats itself. A finer step than the reference's does not."""
        self.callbacks += 1
        self.seen.add(hash(request))
        self.turns -= _CALLBACK.turns if self.norm else 0
        if self.callbacks - len(self.seen) > self.limit.callbacks:
            return Verdict.TIMEOUT
        if len(self.seen) > _MAX_NEW:
            return Verdict.NOT_GRADED
        size = len(request) - (_CALLBACK.size if self.norm else 0)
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
        items = container if type(container) in (list, tuple) else values.contents(container)
        room -= len(items) + 1
        path.add(id(container))
        for item in items:
            nested = type(item) is tuple or issubclass(type(item), _CONTAINERS)
            if nested and id(item) not in path and not fits(item):
                return False
        path.remove(id(container))
        return room >= 0

    return all(map(fits, roots))
