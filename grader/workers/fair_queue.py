"""Whose work goes to a worker next.

Students take turns, and each has one attempt and one run going at most. The lanes are:

- patient: an attempt gets its full time limits. This lane has a third of the workers.
- hurried: any other free worker takes an attempt, and puts it back if it proves slow. It then
  waits for the patient lane, as do the attempts of students whose last one was slow.
- short run: a student tries their code without handing it in, for a fraction of a second. It comes
  after the attempts, and leaves a worker free for the next one.
- long run: the same, for code that proved slow.
- bulk: the teacher's zips and regrading. With long runs, it has a third of the workers.
"""

import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Literal, NamedTuple

Lane = Literal["hurried", "patient", "short run", "long run", "bulk"]


class Turn(NamedTuple):
    attempt_id: int
    student_id: int
    lane: Lane


class RunTurn(NamedTuple):
    student_id: int
    action: Callable[[], Any]
    future: Future[Any]  # It gets what the action returns.
    lane: Lane


class Turns:
    def __init__(self, workers: int) -> None:
        self._all_but_one = max(1, workers - 1)
        self._share = max(1, workers // 3)
        self._changed = threading.Condition()
        # Each student's turns. The student who is next comes first.
        self._waiting: dict[int, deque[int]] = {}
        self._bulk: deque[Turn] = deque()
        self._runs: dict[int, RunTurn] = {}  # Each student's run, in the same order.
        self._running_code: set[int] = set()  # students whose run has started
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

    def add_run(self, student_id: int, action: Callable[[], Any], *, long: bool) -> Future[Any]:
        """If the student has a run that is still waiting, it is cancelled and this one takes its
        place in the line."""
        with self._changed:
            replaced = self._runs.get(student_id)
            lane: Lane = "long run" if long else "short run"
            turn = self._runs[student_id] = RunTurn(student_id, action, Future(), lane)
            self._changed.notify()
        if replaced:
            replaced.future.cancel()
        return turn.future

    def watch(self, attempt_id: int) -> Future[None] | None:
        """A future that is done once the attempt is graded. None if it is not in the queue."""
        return self._done.get(attempt_id)

    def take(self, timeout: float | None = None) -> Turn | RunTurn | None:
        """Wait for a turn. None once closed."""
        with self._changed:
            while not self._closed:
                if turn := self._next():
                    self._running[turn.lane] += 1
                    return turn
                if not self._changed.wait(timeout):
                    break
            return None

    def _next(self) -> Turn | RunTurn | None:
        lane: Lane = "patient" if self._running["patient"] < self._share else "hurried"
        for student_id, attempts in self._waiting.items():
            if student_id not in self._busy and (lane == "patient" or student_id not in self._slow):
                self._busy.add(student_id)
                return Turn(attempts.popleft(), student_id, lane)
        room_for_long = self._running["long run"] + self._running["bulk"] < self._share
        for student_id, run in self._runs.items():
            if self._running.total() >= self._all_but_one:
                break
            if student_id not in self._running_code and (room_for_long or run.lane == "short run"):
                self._running_code.add(student_id)
                return self._runs.pop(student_id)
        return self._bulk.popleft() if self._bulk and room_for_long else None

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
                # The student goes to the back of the line.
                if rest := self._waiting.pop(turn.student_id):
                    self._waiting[turn.student_id] = rest
            done = self._done.pop(turn.attempt_id)
            self._changed.notify_all()
        done.set_result(None)

    def finish_run(self, turn: RunTurn) -> None:
        with self._changed:
            self._running[turn.lane] -= 1
            self._running_code.remove(turn.student_id)
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for turn in self._runs.values():
                turn.future.cancel()
            self._changed.notify_all()
