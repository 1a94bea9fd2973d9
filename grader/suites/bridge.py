"""The host's end of the proxy. Nothing that it reads is trusted."""

import pickle
import sys
from pathlib import PurePath
from types import FunctionType
from typing import Any, NoReturn

from grader.course.records import Exercise
from grader.errors import GraderError
from grader.guest import mirrors, values, wire
from grader.guest.link import LEAVES, Link
from grader.guest.mirrors import is_mirror
from grader.guest.objects import TOO_LARGE
from grader.results import Verdict
from grader.sandbox.interface import Budget, Stopped, verdict_of
from grader.sandbox.session import Session
from grader.suites import access, replay
from grader.suites.files import Files
from grader.suites.importer import Importer
from grader.suites.limits import Halt, Meter, unfolded_size_fits
from grader.suites.missing import Missing, first_missing
from grader.suites.records import Norm
from grader.suites.surroundings import Surroundings

EQUALS_DATA = "equals data"
_PLAIN = LEAVES | {tuple, list, dict, set, frozenset}
_CLASS_SIZE = 5000  # bytes of replies that cost the host as much as building a class
_ANSWERS = ("return", "raise")
_CALLBACKS = ("call", "getattr", "setattr", "special")


class Bridge(Link):
    def __init__(self, exercise: Exercise, importer: Importer, surroundings: Surroundings) -> None:
        super().__init__()
        self.exercise = exercise
        self.importer = importer
        self.surroundings = surroundings
        self.importing = True
        self.broken = False  # the two ends no longer agree, or the other is gone
        self.fault: BaseException | None = None  # of the grader: it must get past the test
        self.log: list[tuple[bytes, bytes]] | None = None
        self.raised: list[BaseException] = []  # by the student, in this test
        self.patches: tuple[tuple[str, str, Any], ...] = ()
        self.busy = False  # a request is under way
        self.as_lists = False  # for the tuples being read
        self.repeats = False  # the message refers to a container more than once
        self.files: Files
        self.session: Session
        self.meter: Meter

    def begin(self, session: Session, budget: Budget, norm: Norm | None) -> None:
        """Start on a test, or on importing the files. The reference has no `norm`."""
        self.session = session
        self.meter = self.importer.meter = Meter(budget, norm)
        self.raised = []
        self.patches = ()
        self.files.clear()

    def start_test(self, marks: tuple[int, int] | None) -> None:
        if marks:
            self.rewind(*marks)
        self.exchange(["test", marks])

    def give_up(self, verdict: Verdict, reason: str = "") -> NoReturn:
        self.broken = True
        self.session.close()
        self.meter.halt(verdict, reason)

    # Requests.

    def request(self, verb: str, *parts: Any) -> Any:
        if self.unfilled is not None:
            raise wire.WireError("a request in the middle of a message")
        if self.importing and verb == "getattr" and parts[1] == "__wrapped__":
            raise AttributeError(parts[1])  # pytest is looking for fixtures
        if missing := first_missing(parts, 10 if self.importing else 1):
            return missing[0]()
        if self.busy:
            answer, value = self.converse(verb, parts)
        else:
            self.busy = True
            try:
                answer, value = self.converse_in_surroundings(verb, parts)
            finally:
                self.busy = False
        return value if answer == "return" else self.reraise(value, verb, parts)

    def converse_in_surroundings(self, verb: str, parts: tuple[Any, ...]) -> tuple[str, Any]:
        """What the test did to `input`, `random` or its files holds in the sandbox too."""
        patches = self.surroundings.patches()
        if [(*p[:2], id(p[2])) for p in patches] != [(*p[:2], id(p[2])) for p in self.patches]:
            self.patches = patches
            self.request("patch", *patches)
        for seed in self.surroundings.take_seeds():
            self.request("seed", seed)
        parts = tuple(map(self.files.translate, parts))
        self.files.copy_in(self.request)
        reply = self.converse(verb, parts, self.importer.error_is_unread())
        try:
            self.files.copy_back(self.request)
        except Exception as error:
            self.give_up(Verdict.ERROR, type(error).__name__)
        return reply

    def converse(self, verb: str, parts: tuple[Any, ...], terse: bool = False) -> tuple[str, Any]:
        verb, answer = self.send(verb, parts, terse)
        while verb not in _ANSWERS:
            verb, answer = self.send(*self.serve(verb, answer))
        return verb, answer[0]

    def send(self, verb: str, parts: tuple[Any, ...], terse: bool = False) -> tuple[str, list[Any]]:
        try:
            message = self.write(verb, parts)
        except (wire.WireError, ReferenceError, RecursionError) as error:
            self.give_up(Verdict.ERROR, str(error))
        reply = self.exchange([*message, self.sweep(), self.surroundings.listening(), terse])
        if reply == TOO_LARGE:
            self.give_up(Verdict.WRONG, "too large or too deep")
        try:
            return self.receive(wire.decode(reply))
        except (Exception, Halt, SystemExit) as error:  # whatever a forged message can cause
            self.give_up(Verdict.ERROR, str(error) if type(error) is wire.WireError else "")

    def exchange(self, message: list[Any]) -> bytes:
        if self.broken:
            self.meter.halt(Verdict.ERROR)
        request = pickle.dumps(message, 4)
        patches, seconds = self.surroundings.lift_patches(), self.meter.budget.seconds
        try:
            (reply,) = replay.send(self.session, [request], self.meter.budget)
        except Stopped as stop:
            self.give_up(verdict_of(stop.reason))
        except (GraderError, OSError) as fault:
            self.fault = fault
            self.give_up(Verdict.NOT_GRADED)
        finally:
            self.surroundings.apply(patches)
        if self.log is not None:
            self.log.append((request, reply))
        if verdict := self.meter.count(len(reply), seconds - self.meter.budget.seconds):
            self.give_up(verdict)
        return reply

    def receive(self, message: list[Any]) -> tuple[str, list[Any]]:
        self.repeats = False
        verb, parts = self.read(message)
        if self.repeats and not unfolded_size_fits([parts, *(c for c, _ in self.shared.values())]):
            raise wire.WireError("too large or too deep")
        if verb not in _CALLBACKS and (verb not in _ANSWERS or len(parts) != 1):
            raise wire.WireError("not a message")
        if verb == "raise" and not issubclass(type(parts[0]), BaseException):
            raise wire.WireError("not an exception")
        for stream, text in zip((sys.stdout, sys.stderr), message[4:], strict=False):
            if text:
                stream.write(str.encode(text, errors="replace").decode())
        return verb, parts

    def reraise(self, error: BaseException, verb: str, parts: tuple[Any, ...]) -> Any:
        """Raise the student's exception in the test, unless it could do more than fail it."""
        kind, meter = type(error), self.meter
        name = parts[0] if verb == "lookup" else parts[1] if verb in ("getattr", "special") else ""
        if self.importing and not meter.allows(f"{verb} {name}"):
            return Missing(self.use_missing)
        # `raises(Exception)` must not pass on a function that is not there.
        if verb == "lookup" and name in self.exercise.names and not meter.allows(f"{verb} {name}"):
            meter.halt(Verdict.ERROR)
        if issubclass(kind, MemoryError):
            meter.halt(Verdict.MEMORY)
        # The test's own `pytest.fail`, raised in a callback, comes back as itself.
        foreign = is_mirror(error) or kind is BaseException
        if foreign and not issubclass(kind, Exception | SystemExit):
            meter.halt(Verdict.ERROR, kind.__name__)
        # It would end a loop of the test, such as one over `map(f, cases)`, without a sound.
        if issubclass(kind, StopIteration) and name != "__next__" and not meter.allows("stop"):
            meter.halt(Verdict.ERROR)
        self.raised.append(error)
        raise error

    def use_missing(self) -> None:
        if not self.importing:
            self.meter.halt(Verdict.ERROR)

    def serve(self, verb: str, parts: list[Any]) -> tuple[str, tuple[Any]]:
        """Student code is using something that the test gave it."""
        try:
            if not parts or id(parts[0]) not in self.numbers or is_mirror(parts[0]):
                raise TypeError("not an object of the test")
            access.check(verb, parts, self.importer.owns)
            return "return", (getattr(self, "do_" + verb)(*parts),)
        except Halt:
            self.give_up(Verdict.ERROR)  # the sandbox would wait for its answer for ever
        except KeyboardInterrupt:
            self.session.close()
            raise
        except BaseException as error:
            return "raise", (error,)

    def special(self, name: str, mirror: Any, *args: Any) -> Any:
        """Against plain data, an object's own methods could claim anything: that it is equal, that
        the difference is zero, that it holds whatever is sought. They are asked only where the
        test was written for such an object, and equality is never believed."""
        if name == "__contains__" and not self.meter.allows(name):
            return any(item == args[0] for item in mirror)
        equality = name in ("__eq__", "__ne__")
        if name not in mirrors.BINARY or is_mirror(args[0]):
            result = super().special(name, mirror, *args)
            if equality and result is ...:
                self.meter.halt(Verdict.WRONG, EQUALS_DATA)
            return result
        if not equality and self.meter.allows(name):
            return super().special(name, mirror, *args)
        if mirrors.has_trait(mirror, "data"):
            return self.on_data(name, mirror, args[0])
        # `assert point != "text"` is there to catch an `__eq__` that fails, or that says yes.
        if equality and type(args[0]) in _PLAIN and self.meter.allows("unequal"):
            result = super().special(name, mirror, *args)
            if result is not NotImplemented and result is not (name == "__ne__"):
                self.meter.halt(Verdict.WRONG, EQUALS_DATA)
        return NotImplemented

    def on_data(self, name: str, mirror: Any, other: Any) -> Any:
        """An operator on what a named tuple, or a subclass of `list`, holds."""
        held = issubclass(type(mirror), mirrors.IMMUTABLE)
        data = mirrors.data_of(mirror) if held else self.request("data", mirror)
        if is_mirror(data):
            return NotImplemented
        if name in ("__eq__", "__ne__"):
            return bool(data == other) is (name == "__eq__")
        return self.do_special(data, name, other)

    def subclass(self, name: str, bases: tuple[type, ...], space: dict[str, Any]) -> Any:
        """A test's subclass of a student's class is made in the sandbox; its methods run here."""
        cell = space.pop("__classcell__", None)
        members = [
            (key, *_member(value))
            for key, value in space.items()
            if key[:2] != "__" or type(value) is FunctionType
        ]
        made = self.request("subclass", name, bases, *members)
        if cell is not None and isinstance(made, type):
            cell.cell_contents = made
        return made

    # Values.

    def pack(self, value: Any, depth: int) -> Any:
        if type(value) is Missing:
            self.give_up(Verdict.ERROR)
        if issubclass(type(value), PurePath):
            return ["path", self.files.translate(value).as_posix()]
        return super().pack(value, depth)

    def named(self, module: str, name: str) -> Any:
        if (module, name) not in values.NAMED:
            raise wire.WireError("not a value")
        return values.find(module, name)

    def build(self, tag: str, parts: list[Any]) -> Any:
        made = super().build(tag, parts)
        # A few bytes in the reply, and much work for the host.
        size = len(made) if tag == "range" else _CLASS_SIZE if tag == "class" else 0
        if size and not self.meter.add_size(size):
            raise wire.WireError("too large or too deep")
        return made

    def unpack_parts(self, verb: str, packed: list[Any]) -> list[Any]:
        self.as_lists = self.exercise.accept_tuples and verb == "return"
        try:
            return self.unpack_all(packed)
        finally:
            self.as_lists = False

    def unpack(self, node: list[Any]) -> Any:
        tag = node[0]
        self.repeats |= tag == "same"
        if not self.as_lists or tag == "list":
            return super().unpack(node)
        if tag == "tuple":  # where the reference gives tuples, the test may want them
            items = super().unpack(node)
            return items if self.meter.allows("tuple") else list(items)
        if tag == "dict":
            return self.unpack_values_as_lists(node[1:])
        return self.unpack_as_it_is([node])[0]

    def unpack_values_as_lists(self, flat: list[Any]) -> Any:
        number = self.count
        container: dict[Any, Any] = {}
        self.share(container, [])
        items = []
        for key, value in zip(flat[::2], flat[1::2], strict=True):
            items += self.unpack_as_it_is([key]) + self.unpack_all([value])
        self.settle(number, container, items)
        return container

    def unpack_as_it_is(self, nodes: list[Any]) -> list[Any]:
        self.as_lists = False
        items = self.unpack_all(nodes)
        self.as_lists = True
        return items


def _member(value: Any) -> tuple[str, Any]:
    """How a member of a class binds, and what it is."""
    if type(value) is property:
        return "property", value.fget
    if type(value) in (classmethod, staticmethod):
        return type(value).__name__, value.__func__
    return "method" if type(value) is FunctionType else "", value
