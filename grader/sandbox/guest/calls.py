"""Makes a batch of calls, and writes one line for each.

A line has three fields, separated by tabs: the answer, the arguments if the call changed them, and
what it printed. `kinds/function/checks/calls.py` reads it.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from pickle import loads
from typing import TYPE_CHECKING, Any

from . import COUNT, PROGRAM, REPEAT, SEQUENCE, wire
from .authors_call import WATCHER
from .console import GLIMPSE, MAX_OUTPUT, seed_chance
from .failures import TOO_LARGE, failure
from .repeats import repeat
from .sequences import try_sequence
from .steps import count

if TYPE_CHECKING:
    from .runner import Guest

MAX_BATCH_BYTES = 8 << 20
MAX_SNAPSHOT_BYTES = 50_000
_SPECIAL: dict[str | None, Callable[..., Any]] = {
    COUNT: count,
    REPEAT: repeat,
    SEQUENCE: try_sequence,
}
# After these, the next calls would only fill the memory again, until time runs out.
_LAST_ANSWERS = (b'!["MemoryError"', TOO_LARGE)


class Caller:
    def __init__(self, guest: "Guest") -> None:
        self.guest = guest
        self.changed = b""  # What `evaluate` saw of the arguments of the call in progress.

    def run(self, parcels: list[bytes], printing: list[bool]) -> bytes:
        """For the calls marked in `printing`, all that is printed is part of the answer. It follows
        the result, after a carriage return."""
        guest, screen = self.guest, self.guest.console.out
        seed_chance(guest.seed)
        lines = []
        room = MAX_BATCH_BYTES
        # Each parcel is opened twice: the second copy shows what a call has changed.
        calls = chain.from_iterable(zip(loads(p), loads(p), strict=True) for p in parcels)
        # The index is kept on the guest, which tells it to the host if the process is stopped.
        for guest.index, ((name, arguments), (_, before)) in enumerate(calls):
            if guest.watched:
                guest.refresh()
            if guest.provided.statements:
                guest.provided.restore(vars(guest.module))
            if printing:
                screen.size = MAX_OUTPUT if printing[guest.index] else GLIMPSE
                screen.take()
            self.changed = b""
            answer = self.answer(name, arguments)
            if printing and printing[guest.index] and not answer.startswith(b"!"):
                answer += b"\r" + encoded(screen.take())
            changed = self.changed if is_equal(arguments, before) else encoded(arguments)
            printed = wire.encode(screen.take()[:GLIMPSE]) if screen.parts else b""
            # Prompts seldom matter, so they must not take the room that answers need.
            if name == PROGRAM and room > MAX_BATCH_BYTES // 2:
                printed = printed or self.prompts()
            line = b"\t".join((answer, changed, printed))
            room -= len(line)
            lines.append(line if room > 0 else TOO_LARGE + b"\t\t")
            if answer.startswith(_LAST_ANSWERS):
                break
        return b"\n".join(lines)

    def answer(self, name: str | None, arguments: tuple[Any, dict[str, Any]]) -> bytes:
        """The encoded result of a call, or `!` and its error."""
        args, kwargs = arguments
        try:
            if name in _SPECIAL:
                return wire.encode(_SPECIAL[name](self.guest, *args))
            if name:
                function = self.guest.lookup(name)
            else:
                function = self.guest.run_program if name == PROGRAM else self.evaluate
            return wire.encode(function(*args, **kwargs))
        except BaseException as error:
            return failure(error)

    def evaluate(self, source: str) -> Any:
        """Notes in `changed` the arguments that the author builds, as in `sort(list(range(9)))`,
        before and after the student's function has had them."""
        is_first = True

        def watched(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
            nonlocal is_first
            # Only the first call of a loop is watched: copies could take longer than the calls.
            before = _snapshot((args, kwargs)) if is_first else b""
            is_first = False
            result = function(*args, **kwargs)
            if before:
                self.changed = b"[%b,%b]" % (before, _snapshot((args, kwargs)) or b"null")
            return result

        return self.guest.runnable(source, **{WATCHER: watched})()

    def prompts(self) -> bytes:
        keyboard = self.guest.console.keyboard
        return _snapshot(keyboard.prompts) if keyboard and any(keyboard.prompts.values()) else b""


def encoded(value: Any) -> bytes:
    try:
        return wire.encode(value)
    except BaseException as error:
        return failure(error)


def is_equal(one: Any, other: Any) -> bool:
    try:
        return bool(one == other)
    except BaseException:  # An array has no single truth value, so the host has to compare.
        return False


def _snapshot(value: Any) -> bytes:
    """Empty if it is too large to look at quickly, is not all data, or has a `defaultdict`, which
    merely reading can change."""
    try:
        data = wire.encode(value, MAX_SNAPSHOT_BYTES, wire.MAX_DEPTH - 1, (defaultdict,))
    except Exception:
        return b""
    return b"" if b'{"object":' in data else data
