"""The portal's event loop on Windows.

With Python's default loop there, one connection that is reset before it is accepted closes the
listening socket for good. The selector loop survives that, but fails past 512 sockets.
"""

import asyncio
from collections import defaultdict
from select import select
from selectors import EVENT_READ, EVENT_WRITE, SelectorKey, SelectSelector

AT_ONCE = 500  # The most sockets in one call of `select`.
TURN_SECONDS = 0.005


class _InTurns(SelectSelector):
    def select(self, timeout: float | None = None) -> list[tuple[SelectorKey, int]]:
        """Watches a few hundred sockets at a time. asyncio allows a return before the timeout."""
        keys = list(self.get_map().values())
        if len(keys) > AT_ONCE and timeout != 0:
            timeout = TURN_SECONDS
        ready: defaultdict[int, int] = defaultdict(int)
        for start in range(0, len(keys), AT_ONCE):
            part = keys[start : start + AT_ONCE]
            to_read = [key.fd for key in part if key.events & EVENT_READ]
            to_write = [key.fd for key in part if key.events & EVENT_WRITE]
            readable, writable, failed = select(to_read, to_write, to_write, timeout)
            for fd in readable:
                ready[fd] |= EVENT_READ
            for fd in writable + failed:  # Windows reports a failed connection as an error.
                ready[fd] |= EVENT_WRITE
            timeout = 0
        return [(self.get_key(fd), events) for fd, events in ready.items()]


def for_windows() -> asyncio.AbstractEventLoop:
    return asyncio.SelectorEventLoop(_InTurns())
