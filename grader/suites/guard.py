"""What a suite's files call, once `rewriting` has been through them.

A test computes with what the student returned: `range(n)`, `[0] * n`, `while n > 1`. So its loops
are counted, and the operations that Python cannot interrupt are checked first.
"""

from typing import Any

from grader.guest.mirrors import Parent, is_mirror
from grader.suites.bridge import Bridge
from grader.suites.stand_ins import StandIns, is_same

_SEQUENCES = (list, tuple, str, bytes)


class Guard:
    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge
        self.stand_ins = StandIns(bridge)
        self.callee = self.stand_ins.of
        self.owner = self.stand_ins.watch

    is_same = staticmethod(is_same)

    def turn(self) -> bool:
        return self.bridge.meter.turn()

    def sized(self, made: Any) -> Any:
        if type(made) is range and made:
            self.bridge.meter.check_size((made[-1] - made[0]) // made.step)
        return made

    def parent(self, made: Any) -> Any:
        """`super()` in a subclass of a student's class must look in the sandbox."""
        return Parent(made) if is_mirror(getattr(made, "__thisclass__", None)) else made

    def times(self, a: Any, b: Any) -> Any:
        for sequence, count in ((a, b), (b, a)):
            if type(sequence) in _SEQUENCES and type(count) is int:
                self.bridge.meter.check_size(sequence.__len__() * count)
        if type(a) is int is type(b):
            self.bridge.meter.check_size(a.bit_length() + b.bit_length())
        return a * b

    def power(self, a: Any, b: Any) -> Any:
        if type(a) is int is type(b) and not -1 <= a <= 1:
            self.bridge.meter.check_size(a.bit_length() * b)
        return a**b

    def shift(self, a: Any, b: Any) -> Any:
        if type(a) is int is type(b):
            self.bridge.meter.check_size(b)
        return a << b
