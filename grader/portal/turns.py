"""Whose attempt is graded next.

Pupils take turns, and each has one worker at most. Only a few workers at a time may wait out an
endless loop, and as few do the teacher's bulk work. The others take files in a hurry: one that
proves slow is put back, and waits for a patient worker, as do pupils whose last attempt was slow.
"""

import threading
from collections import Counter, deque
from concurrent.futures import Future
from typing import Literal, NamedTuple

Lane = Literal["hurried", "patient", "bulk"]


class Turn(NamedTuple):
    attempt_id: int
    student_id: int
    lane: Lane


class Turns:
    def __init__(self, workers: int) -> None:
        self._share = max(1, workers // 3)
        self._changed = threading.Condition()
        self._waiting: dict[int, deque[int]] = {}  # by pupil, next in turn first
        self._bulk: deque[Turn] = deque()
        self._busy: set[int] = set()
        self._slow: set[int] = set()
        self._running: Counter[Lane] = Counter()
        self._done: dict[int, Future[None]] = {}
        self._closed = False

    def add(self, attempt_id: int, student_id: int, *, bulk: bool = False) -> None:
        """Nothing happens if it is already waiting or being graded."""
        with self._changed:
            if attempt_id in self._done:
                return
            self._done[attempt_id] = Future()
            if bulk:
                self._bulk.append(Turn(attempt_id, student_id, "bulk"))
            else:
                self._waiting.setdefault(student_id, deque()).append(attempt_id)
            self._changed.notify()

    def watch(self, attempt_id: int) -> Future[None] | None:
        """What ends with this attempt's turn, if it has one to come."""
        return self._done.get(attempt_id)

    def take(self, timeout: float | None = None) -> Turn | None:
        """Wait for a turn. None once closed."""
        with self._changed:
            while not self._closed:
                if turn := self._next():
                    self._running[turn.lane] += 1
                    return turn
                if not self._changed.wait(timeout):
                    break
            return None

    def _next(self) -> Turn | None:
        lane: Lane = "patient" if self._has_room("patient") else "hurried"
        for student_id, attempts in self._waiting.items():
            if student_id not in self._busy and (lane == "patient" or student_id not in self._slow):
                self._busy.add(student_id)
                return Turn(attempts.popleft(), student_id, lane)
        return self._bulk.popleft() if self._bulk and self._has_room("bulk") else None

    def _has_room(self, lane: Lane) -> bool:
        return self._running[lane] < self._share

    def put_back(self, turn: Turn) -> None:
        """A hurried turn proved slow. The attempt keeps its place in the line."""
        with self._changed:
            self._running[turn.lane] -= 1
            self._busy.remove(turn.student_id)
            self._slow.add(turn.student_id)
            self._waiting[turn.student_id].appendleft(turn.attempt_id)
            self._changed.notify_all()

    def finish(self, turn: Turn, *, slow: bool) -> None:
        with self._changed:
            self._running[turn.lane] -= 1
            if turn.lane != "bulk":
                self._busy.remove(turn.student_id)
                (self._slow.add if slow else self._slow.discard)(turn.student_id)
                if rest := self._waiting.pop(turn.student_id):  # to the back of the line
                    self._waiting[turn.student_id] = rest
            done = self._done.pop(turn.attempt_id)
            self._changed.notify_all()
        done.set_result(None)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
