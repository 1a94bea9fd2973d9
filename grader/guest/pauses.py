"""A pause for effect is harmless in one call, and must not add up to a timeout over a hundred."""

import time

REAL_SECONDS = 0.25  # of pauses that one process really takes
LONGEST = 5  # a longer one is no effect: it is taken, and runs into the time limit

_asked: list[float] = [0]


def take() -> float:
    """The seconds of pause that were asked for since the last call, taken or not."""
    seconds, _asked[0] = _asked[0], 0
    return seconds


def shorten_pauses() -> None:
    real, left = time.sleep, REAL_SECONDS

    def sleep(seconds: float, /) -> None:
        nonlocal left
        if isinstance(seconds, int | float) and 0 < seconds <= LONGEST:
            _asked[0] += seconds
            if seconds > left:
                return
            left -= max(seconds, 0.001)
        real(seconds)

    vars(time).update(sleep=sleep)
