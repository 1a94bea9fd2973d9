"""The clock by which a test times the student's code. Load must not move a mark.

A reading is the real time, so it can be compared with a student's timestamp. The difference of two
readings is not: it is the pauses between them, and the processor time that the sandbox used. Less
than a second of that is noise, and counts as none.
"""

import operator
import time
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from grader.suites.limits import Meter

FLOOR = 1.0  # seconds
_WATCHING = 0.02  # seconds of work, in a test in which the reference sleeps
_TICK = 1e-6  # between two readings: tests divide by durations, and wait for the clock to move
_NAMES = ("time", "perf_counter", "monotonic", "process_time", "thread_time")
SOURCES: list[Callable[..., Any]] = [
    *(getattr(time, name + unit) for name in _NAMES for unit in ("", "_ns")),
    datetime.now,
    datetime.today,
    *(datetime.utcnow, date.today, time.localtime, time.gmtime, time.strftime),
]


class Moment(NamedTuple):
    paused: float
    worked: float
    messages: int


class Clock:
    def __init__(self, ask_pauses: Callable[[], Any]) -> None:
        """`ask_pauses` gives the seconds that student code has slept since it was last asked."""
        self.ask_pauses = ask_pauses
        self.pretence: float | None = (
            None  # what student code is said to take, whenever it is timed
        )

    def start_test(self, meter: Meter) -> None:
        self.meter = meter
        self.paused = 0.0
        self.asked = 1  # messages at the last reading; a test's first one only starts it
        self.durations = 0  # those during which student code ran

    def read(self, real: Any) -> Any:
        meter = self.meter
        meter.allows("clock")
        self.paused += _TICK
        if meter.messages > self.asked:
            paused = self.ask_pauses()
            self.paused += paused if type(paused) in (int, float) and 0 < paused < 1e9 else 0
            if paused != 0 and not meter.norm:
                meter.allows("pauses")
            self.asked = meter.messages
        return _reading(real, self, Moment(self.paused, meter.charged, meter.messages))

    def sleep(self, seconds: float) -> None:
        self.meter.allows("clock")
        time.sleep(seconds)  # the student's code may be timing it
        self.paused += seconds

    def between(self, start: Moment, end: Moment) -> float:
        if end < start:
            return -self.between(end, start)
        worked = end.worked - start.worked
        if worked > _WATCHING and self.meter.norm and "pauses" in self.meter.norm.liberties:
            self.meter.refuse("clock")  # it may wait by watching the real clock
        worked = worked if worked >= FLOOR else 0
        if end.messages > start.messages:
            self.durations += 1
            worked = self.pretence or worked
        return end.paused - start.paused + worked


class Reading:
    """`shift` is what the test has added to it, to make a deadline."""

    plain: Any
    clock: Clock
    moment: Moment
    shift: Any

    def __add__(self, other: Any) -> Any:
        return _reading(self.plain + other, self.clock, self.moment, self.shift + other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if type(other) is not type(self):
            return self.plain - other
        seconds = self.clock.between(other.moment, self.moment)
        return _KINDS[type(self.plain)][1](seconds) + self.shift - other.shift


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[Reading, Any], bool]:
    def method(reading: Reading, other: Any) -> bool:
        if type(other) is not type(reading):
            return compare(reading.plain, other)
        return compare(reading - other, reading.shift * 0)

    return method


def _of_plain(name: str) -> Callable[..., Any]:
    return lambda reading, *args, **kwargs: getattr(reading.plain, name)(*args, **kwargs)


for _name in ("lt", "le", "gt", "ge"):
    setattr(Reading, f"__{_name}__", _comparison(getattr(operator, _name)))

# These would give a `Reading` that no clock has made.
for _name in ("replace", "astimezone", "__reduce_ex__", "__repr__"):
    setattr(Reading, _name, _of_plain(_name))

# For each type of reading: its class here, and a duration in its unit.
_KINDS: dict[type, tuple[Any, Callable[[float], Any]]] = {
    float: (type("float", (Reading, float), {}), float),
    int: (type("int", (Reading, int), {}), lambda seconds: round(seconds * 1e9)),
    datetime: (type("datetime", (Reading, datetime), {}), lambda s: timedelta(seconds=s)),
}


def _reading(real: Any, clock: Clock, moment: Moment, shift: Any = None) -> Any:
    if type(real) not in _KINDS:  # a date, or nanoseconds plus a float
        return real
    kind, duration = _KINDS[type(real)]
    made = kind.combine(real, real.timetz()) if type(real) is datetime else kind(real)
    vars(made).update(plain=real, clock=clock, moment=moment, shift=shift or duration(0))
    return made
