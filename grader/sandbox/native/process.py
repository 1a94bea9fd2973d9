"""One confined process, seen from outside, where its limits are enforced."""

import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Literal, NoReturn, Protocol

from grader.core.i18n import Catalogue
from grader.sandbox.interface import MAX_REPLY, TICK, WALL_SECONDS, Budget, Overloaded, Stopped
from grader.sandbox.native.frames import HEADER, LAST_WORDS, MAGIC
from grader.sandbox.scratch import Scratch

assert sys.platform == "linux"

_ = Catalogue("sandbox")

LAST_WORDS_SECONDS = 0.1


class Garbled(Exception):
    """Student code wrote on the channel."""


class Parent(Protocol):
    finished: list[int]

    def was_killed(self, pid: int) -> bool: ...


class NativeProcess:
    def __init__(self, pid: int, channel: socket.socket, scratch: Scratch, parent: Parent) -> None:
        self.pid = pid
        self.channel = channel
        self.scratch = scratch
        self._parent = parent
        self._clock = (~pid << 3) | 2  # This is what clock_getcpuclockid(3) returns.
        self._charged = 0.0
        self._count = 0
        self._next_check = time.monotonic() + TICK
        channel.setblocking(False)
        self._poll = select.poll()
        self._poll.register(channel, select.POLLIN)

    def exchange(self, request: bytes, budget: Budget) -> bytes:
        self._count += 1
        try:
            reply = self._talk(HEADER.pack(MAGIC, self._count, len(request)) + request, budget)
        except Garbled:
            self._stop("crash")
        except (OSError, EOFError):
            if self.channel.fileno() >= 0 and self._parent.was_killed(self.pid):
                self._give_up()
            self._stop("crash")
        self._charge(budget)
        # Without this last look, the outcome would depend on when the limits were checked.
        if self.scratch.overflows():
            self._stop("disk")
        if budget.seconds < 0:
            self._stop("timeout")
        return reply

    def _talk(self, frame: bytes, budget: Budget) -> bytes:
        deadline = time.monotonic() + WALL_SECONDS + budget.seconds
        unsent = memoryview(frame)
        received = bytearray()
        asleep = False
        while True:
            if unsent:
                with suppress(BlockingIOError):
                    unsent = unsent[self.channel.send(unsent, socket.MSG_NOSIGNAL) :]
                self._poll.modify(self.channel, select.POLLIN | (select.POLLOUT if unsent else 0))
            events = self._poll.poll(TICK * 1000)
            if events and events[0][1] != select.POLLOUT:
                received += (chunk := self.channel.recv(1 << 17))
                if not chunk:
                    raise EOFError
            if (reply := _unframe(received, self._count)) is not None:
                return reply
            if time.monotonic() >= self._next_check:
                # Sleep is counted by sampling the state, which load cannot inflate: a process
                # that waits for a processor is runnable, not asleep.
                before, asleep = asleep, self._sleeping()
                if before and asleep:
                    budget.seconds -= TICK
                self._check_limits(budget, deadline)

    def _check_limits(self, budget: Budget, deadline: float) -> None:
        self._charge(budget)
        if self.scratch.overflows():
            self._stop("disk")
        if budget.seconds < 0:
            self._stop("timeout", self._last_words())
        if time.monotonic() > deadline:
            self._give_up()
        self._next_check = time.monotonic() + TICK

    def _charge(self, budget: Budget) -> None:
        with suppress(OSError):  # It has just died, which the next exchange finds out.
            used = time.clock_gettime(self._clock)
            budget.seconds -= used - self._charged
            self._charged = used

    def _sleeping(self) -> bool:
        """Asleep, and not because it is waiting for us."""
        try:
            with open(f"/proc/{self.pid}/stat", "rb") as status:
                state = status.read().rpartition(b") ")[2]
            return state.startswith(b"S") and not self._poll.poll(0)
        except OSError:  # /proc may be mounted with hidepid: WALL_SECONDS then ends a sleep
            return False

    def _last_words(self) -> bytes:
        """Ask the process, by a signal, which call and which line it has reached."""
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGXCPU)
        self._poll.modify(self.channel, select.POLLIN)
        grace, deadline = Budget(LAST_WORDS_SECONDS), time.monotonic() + WALL_SECONDS
        while grace.seconds > 0 and time.monotonic() < deadline:
            if self._poll.poll(TICK * 1000):
                with suppress(OSError, Garbled):
                    return _unframe(bytearray(self.channel.recv(256)), LAST_WORDS) or b""
                break
            self._charge(grace)
            grace.seconds -= TICK * self._sleeping()
        return b""

    def _give_up(self) -> NoReturn:
        self.close()
        raise Overloaded(_("The machine is too busy to run this file."))

    def _stop(self, reason: Literal["timeout", "disk", "crash"], words: bytes = b"") -> NoReturn:
        self.close()
        raise Stopped(reason, words)

    def close(self) -> None:
        if self.channel.fileno() >= 0:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
            self.channel.close()
            self._parent.finished.append(self.pid)


def _unframe(received: bytearray, number: int) -> bytes | None:
    """The message, once it is whole. Anything but the awaited frame ends the conversation."""
    if not MAGIC.startswith(received[: len(MAGIC)]):
        raise Garbled
    if len(received) < HEADER.size:
        return None
    _magic, stated, length = HEADER.unpack_from(received)
    if stated != number or length > MAX_REPLY or len(received) > HEADER.size + length:
        raise Garbled
    return bytes(received[HEADER.size :]) if len(received) == HEADER.size + length else None
