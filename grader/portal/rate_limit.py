"""At most so many events a minute, for each key."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable

WINDOW = 60.0


class Limiter:
    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.most, self._clock = most, clock
        self._lock = threading.Lock()
        # The key that has been quiet longest comes first.
        self._events: OrderedDict[Hashable, deque[float]] = OrderedDict()

    def take(self, key: Hashable) -> bool:
        """Count an event, unless the key has had its share. A refused one does not count."""
        with self._lock:
            now = self._clock()
            while self._events and next(iter(self._events.values()))[-1] <= now - WINDOW:
                self._events.popitem(last=False)
            recent = self._events.get(key, deque())
            while recent and recent[0] <= now - WINDOW:
                recent.popleft()
            if len(recent) >= self.most:
                return False
            recent.append(now)
            self._events[key] = recent
            self._events.move_to_end(key)
            return True

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._events.pop(key, None)
