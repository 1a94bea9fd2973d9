"""Counts what the running interpreter spends, and interrupts it when that is too much."""

import errno
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from grader.sandbox.interface import TICK, WALL_SECONDS

# Processor seconds that count as one: most code takes 2 to 4 times as long as it does natively.
SLOWDOWN = 4.0
PATIENCE = 10.0  # An interrupted interpreter has this many seconds to come back from a system call.


class Halt(Exception):
    """Unwinds the interpreter from inside one of its calls to the worker."""


class Meter:
    def __init__(self, interrupt: Callable[[], None], overflows: Callable[[], bool]) -> None:
        self.reason = ""  # why the interpreter must stop
        self.stop = ""  # see `Budget.stop`
        self._interrupt = interrupt
        self._overflows = overflows
        self._lock = threading.Lock()  # With it, an interruption never hits the next interpreter.
        self._running = threading.Event()
        self._seconds = self._since = self._deadline = 0.0

    def resume(self, seconds: float) -> None:
        with self._lock:
            self._seconds, self._since = seconds, time.process_time()
            self._deadline = time.monotonic() + WALL_SECONDS + seconds * SLOWDOWN
            self._running.set()

    def suspend(self) -> float:
        """The seconds that are left. `reason` is final from here on."""
        with self._lock:
            left = self._left()
            if self._running.is_set():
                self._running.clear()
                self.reason = self.reason or self._excess(left)
            return left

    @contextmanager
    def uncharged(self) -> Iterator[None]:
        """For the worker's own work, which is not interrupted either."""
        with self._lock:
            start = time.process_time()
            yield
            self._since += time.process_time() - start

    def sleep(self, seconds: float) -> None:
        if not 0 <= seconds < self._left():  # The sleep would outlast the time limit.
            self._seconds = 0
            self.halt("timeout")
        self._seconds -= seconds
        time.sleep(seconds)

    def halt(self, reason: str) -> NoReturn:
        self.reason = self.reason or reason
        raise Halt

    def watch(self, give_up: Callable[[], None]) -> None:
        """Runs for ever, in a thread of its own."""
        while self._running.wait():
            time.sleep(TICK)
            with self._lock:
                if not self._running.is_set():
                    continue
                late = time.monotonic() - self._deadline
                if late > PATIENCE:
                    give_up()
                self.reason = self.reason or self._excess(self._left())
                if late > 0:
                    self.reason = self.reason or "overloaded"
                if self.reason:
                    self._interrupt()

    def _left(self) -> float:
        # The worker does nothing else meanwhile, and Wasmtime has threads of its own for files.
        return self._seconds - (time.process_time() - self._since) / SLOWDOWN

    def _excess(self, left: float) -> str:
        try:
            if self._overflows():
                return "disk"
        except OSError as error:
            # Files left open by student code can use up the descriptors that this check needs.
            return "disk" if error.errno == errno.EMFILE else "overloaded"
        return "timeout" if left < 0 or (self.stop and os.path.exists(self.stop)) else ""
