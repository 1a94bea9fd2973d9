"""At most so many events a minute, for each key."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

WINDOW = 60.0


class Limiter:
    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.most, self._clock = most, clock
        self._lock = threading.Lock()
        self._events: OrderedDict[Hashable, list[float]] = OrderedDict()  # quietest key first

    def take(self, key: Hashable) -> bool:
        """Count an event, unless the key has had its share. A refused one does not count."""
        with self._lock:
            now = self._clock()
            while self._events and next(iter(self._events.values()))[-1] <= now - WINDOW:
                self._events.popitem(last=False)
            recent = [at for at in self._events.get(key, ()) if at > now - WINDOW]
            if len(recent) >= self.most:
                return False
            self._events[key] = [*recent, now]
            self._events.move_to_end(key)
            return True

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._events.pop(key, None)
