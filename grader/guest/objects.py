"""The sandbox's end of the proxy through which pytest files reach the student's module.

An order holds any number of messages, and is answered by one line for each.
"""

import builtins
import os
import random
import sys
from collections import deque
from collections.abc import Callable
from importlib import import_module
from pickle import loads
from types import ModuleType, new_class
from typing import TYPE_CHECKING, Any

from . import mirrors, values, wire
from .link import Link

if TYPE_CHECKING:
    from .runner import Guest

TOO_LARGE = b'["too large"]'
CONFUSED = b'["confused"]'
_open = open  # a test may replace the built-in
_BINDINGS: dict[str, Callable[[Any], Any]] = {
    "": lambda value: value,
    "method": lambda function: lambda *args, **kwargs: function(*args, **kwargs),
    "property": property,
    "classmethod": classmethod,
    "staticmethod": staticmethod,
}


def serve(guest: "Guest", messages: list[bytes]) -> bytes:
    if not guest.handles:
        guest.handles.append(StudentEnd(guest))
    end: StudentEnd = guest.handles[0]
    end.inbox.extend(messages)
    while end.inbox:
        reply = end.begin(loads(end.inbox.popleft()))
        end.outbox.append(reply)
    return end.flush()


class StudentEnd(Link):
    def __init__(self, guest: "Guest") -> None:
        super().__init__()
        self.guest = guest
        self.inbox: deque[bytes] = deque()
        self.outbox: list[bytes] = []
        self.listening = False  # the test reads what is printed
        self.patches: list[tuple[Any, str, Any]] = []  # what the test replaced: `input`...
        self.files: dict[str, bytes] | None = None  # as the test last saw them, if it shares any
        self.own_files: set[str] = set()  # those that were here before

    def flush(self) -> bytes:
        lines, self.outbox = self.outbox, []
        return b"\n".join(lines)

    def begin(self, message: list[Any]) -> bytes:
        """Answer a request that no student code is waiting on."""
        guest = self.guest
        guest.console.attach()
        if guest.watched:
            guest.refresh()
        if not self.patches:
            return self.answer(message)
        originals = [(module, name, getattr(module, name)) for module, name, _ in self.patches]
        _apply(self.patches)
        try:
            return self.answer(message)
        finally:
            _apply(originals)

    def answer(self, message: list[Any]) -> bytes:
        if message[0] == "test":
            return self.start_test(*message[1:])
        try:
            return self.seal(self.perform(message))
        except wire.WireError:
            return TOO_LARGE
        except Exception:  # a replay went on after this student's answers had differed
            return CONFUSED

    def start_test(self, marks: tuple[int, int] | None) -> bytes:
        if marks:
            self.rewind(*marks)
        self.patches = []
        if self.files is not None:
            self.do_put_files(*((name, None) for name in _files().keys() - self.own_files))
            self.files = None
        self.do_seed(0)
        return b""

    def perform(self, message: list[Any]) -> list[Any]:
        verb, parts = self.read(message)
        self.listening, terse = message[4:]
        action = getattr(self, "do_" + verb)
        try:
            result = action(*parts)
        except BaseException as error:
            error.__traceback__ = error.__context__ = None  # they would keep the arguments alive
            self.terse = terse
            return self.write("raise", (error,))
        finally:
            self.terse = False
        return self.write("return", (result,))

    def seal(self, message: list[Any]) -> bytes:
        message.append(self.sweep())
        if self.listening:
            console = self.guest.console
            message += (console.out.take(), console.err.take())
        return wire.encode(message)

    def request(self, verb: str, *parts: Any) -> Any:
        reply = self.seal(self.write(verb, parts))
        while True:
            self.outbox.append(reply)
            if not self.inbox:
                self.guest.send(self.flush())
                self.inbox.extend(loads(self.guest.receive())[1])
            message = loads(self.inbox.popleft())
            if message[0] in ("return", "raise"):
                verb, (value,) = self.read(message)
                if verb == "raise":
                    raise value
                return value
            reply = self.answer(message)

    def name_of(self, value: Any) -> tuple[str, str] | None:
        name = values.library_name(value)
        return name if name in values.NAMED else None

    def build(self, tag: str, parts: list[Any]) -> Any:
        return import_module("pathlib").Path(*parts) if tag == "path" else super().build(tag, parts)

    def do_lookup(self, name: str) -> Any:
        try:
            return self.guest.lookup(name)
        except NameError:
            raise AttributeError(name) from None

    def do_bind(self, name: str, *value: Any) -> None:
        """Set one of the student's globals, or without a value delete it."""
        if value:
            setattr(self.guest.module, name, *value)
        else:
            delattr(self.guest.module, name)

    def do_exported(self) -> tuple[str, ...]:
        """What `import *` gives, less what the module itself imported from a library."""
        return tuple(
            name
            for name, value in vars(self.guest.module).items()
            if name[:1] != "_" and not isinstance(value, ModuleType)
            if not (callable(value) and values.library_name(value))
        )

    def do_delattr(self, value: Any, name: str) -> None:
        delattr(value, name)

    def do_data(self, value: Any) -> Any:
        return mirrors.data_of(value)

    def do_special(self, value: Any, name: str, *args: Any) -> Any:
        """A comparison gives `...` when the object would have said that it equals anything."""
        result = super().do_special(value, name, *args)
        if name in ("__eq__", "__ne__") and result is not NotImplemented:
            equal = bool(result) is (name == "__eq__")
            return ... if equal and _agrees_with_anything(value, name) else bool(result)
        return result

    def do_patch(self, *patches: tuple[str, str, Any]) -> None:
        self.patches = [(import_module(module), name, new) for module, name, new in patches]
        names = {name for _, name, _ in patches}
        if "stdin" in names and "input" not in names:
            self.patches.append((builtins, "input", _input))

    def do_put_files(self, *changes: tuple[str, bytes | None]) -> None:
        if self.files is None:
            self.files = _files()
            self.own_files = set(self.files)
        for name, data in changes:
            if data is not None:
                with _open(name, "wb") as file:
                    file.write(data)
                self.files[name] = data
            elif os.path.exists(name):
                os.remove(name)
                self.files.pop(name, None)

    def do_get_files(self) -> dict[str, bytes | None]:
        before, self.files = self.files or {}, (now := _files())
        return {name: now.get(name) for name in now | before if now.get(name) != before.get(name)}

    def do_subclass(self, name: str, bases: tuple[type, ...], *members: Any) -> type:
        space = {key: _BINDINGS[binding](value) for key, binding, value in members}
        return new_class(name, bases, exec_body=lambda body: body.update(space))

    def do_inherited(self, kind: type, instance: Any, name: str) -> Any:
        return getattr(super(kind, instance), name)

    def do_seed(self, seed: Any) -> None:
        random.seed(seed)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(0)


def _input(prompt: object = "") -> str:
    sys.stdout.write(str(prompt))
    line: str = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


def _files() -> dict[str, bytes]:
    found = {}
    for name in sorted(filter(os.path.isfile, os.listdir())):
        with _open(name, "rb") as file:
            found[name] = file.read()
    return found


def _apply(patches: list[tuple[Any, str, Any]]) -> None:
    for module, name, value in patches:
        setattr(module, name, value)


def _agrees_with_anything(value: Any, name: str) -> bool:
    try:
        result = getattr(type(value), name)(value, object())
        return result is not NotImplemented and bool(result) is (name == "__eq__")
    except Exception:
        return False
