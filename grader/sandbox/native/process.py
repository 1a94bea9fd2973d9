"""One confined process, seen from outside, where its limits are enforced."""

import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Literal, NoReturn

from grader.i18n import Catalogue
from grader.sandbox.interface import MAX_REPLY, WALL_SECONDS, Budget, Overloaded, Stopped
from grader.sandbox.native.frames import HEADER, LAST_WORDS, MAGIC
from grader.sandbox.scratch import Scratch

assert sys.platform == "linux"

_ = Catalogue("sandbox")

TICK = 0.02  # seconds between two looks at a busy process
LAST_WORDS_WAIT = 0.25


class NativeProcess:
    def __init__(
        self, pid: int, channel: socket.socket, scratch: Scratch, finished: list[int]
    ) -> None:
        self.pid = pid
        self.channel = channel
        self.scratch = scratch
        self._finished = finished
        self._clock = (~pid << 3) | 2  # what clock_getcpuclockid(3) returns
        self._charged = 0.0
        self._count = 0
        self._next_look = time.monotonic() + TICK
        channel.setblocking(False)
        self._poll = select.poll()
        self._poll.register(channel, select.POLLIN)

    def exchange(self, request: bytes, budget: Budget) -> bytes:
        self._count += 1
        try:
            reply = self._talk(HEADER.pack(MAGIC, self._count, len(request)) + request, budget)
        except (OSError, EOFError):
            self._stop("crash")
        self._charge(budget)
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
            if time.monotonic() >= self._next_look:
                # Sleep is counted by sampling the state, which load cannot inflate: a process
                # that waits for a processor is runnable, not asleep.
                if asleep and not events:
                    budget.seconds -= TICK
                asleep = not events and self._sleeping()
                self._look(budget, deadline)
            if (reply := _unframe(received, self._count)) is not None:
                return reply

    def _look(self, budget: Budget, deadline: float) -> None:
        self._charge(budget)
        if self.scratch.overflows():
            self._stop("disk")
        if budget.seconds < 0:
            self._stop("timeout", self._last_words())
        if time.monotonic() > deadline:
            self.close()
            raise Overloaded(_("The machine is too busy to run this file."))
        self._next_look = time.monotonic() + TICK

    def _charge(self, budget: Budget) -> None:
        with suppress(OSError):  # it has just died, which the next exchange finds out
            used = time.clock_gettime(self._clock)
            budget.seconds -= used - self._charged
            self._charged = used

    def _sleeping(self) -> bool:
        try:
            with open(f"/proc/{self.pid}/stat", "rb") as status:
                return status.read().rpartition(b") ")[2].startswith(b"S")
        except OSError:  # /proc may be mounted with hidepid: the backstop then ends a sleep
            return False

    def _last_words(self) -> bytes:
        os.kill(self.pid, signal.SIGXCPU)
        self._poll.modify(self.channel, select.POLLIN)
        with suppress(OSError, EOFError):
            if self._poll.poll(LAST_WORDS_WAIT * 1000):
                return _unframe(bytearray(self.channel.recv(256)), LAST_WORDS) or b""
        return b""

    def _stop(self, reason: Literal["timeout", "disk", "crash"], words: bytes = b"") -> NoReturn:
        self.close()
        raise Stopped(reason, words)

    def close(self) -> None:
        if self.channel.fileno() >= 0:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
            self.channel.close()
            self._finished.append(self.pid)


def _unframe(received: bytearray, number: int) -> bytes | None:
    """The message, once it is whole. Anything but the awaited frame ends the conversation."""
    if not MAGIC.startswith(received[: len(MAGIC)]):
        raise EOFError
    if len(received) < HEADER.size:
        return None
    _magic, stated, length = HEADER.unpack_from(received)
    if stated != number or length > MAX_REPLY or len(received) > HEADER.size + length:
        raise EOFError
    return bytes(received[HEADER.size :]) if len(received) == HEADER.size + length else None
