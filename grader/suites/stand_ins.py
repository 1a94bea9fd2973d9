"""Library functions that would look at the host, when a test means the student's code.

A test that calls one gets a stand-in that looks in the sandbox. If there can be none, the test is
not served: it must neither pass on nothing, nor fail for the proxy's sake.
"""

import filecmp
import inspect
import math
import os
import signal
import sys
import threading
import time
import timeit
import typing
import unittest.case
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

import pytest

from grader.guest import values
from grader.guest.mirrors import IMMUTABLE, is_mirror
from grader.guest.staging import ABSENT
from grader.suites import clock, evaluation, hashing
from grader.suites.bridge import Bridge
from grader.suites.files import is_path
from grader.suites.module import is_student_module

_ASKED_THERE = [
    *(value for name, value in vars(inspect).items() if name[:2] == "is" and callable(value)),
    *(inspect.getsource, inspect.getsourcelines, inspect.getdoc, inspect.getgeneratorstate),
    *(sys.getsizeof, typing.get_type_hints, inspect.get_annotations),
]
# They measure or trace this process, or would run the student's text in it.
_UNSERVED = {
    *("tracemalloc", "_tracemalloc", "cProfile", "profile", "trace", "resource", "dis", "doctest"),
    *("multiprocessing", "subprocess", "runpy"),
}
_UNSERVED_FUNCTIONS = (sys.settrace, sys.setprofile, sys.getrefcount, sys.getallocatedblocks)
# A mirror of one of these is a real one. For an exception, it also decides what pytest does next.
_KNOWN_HERE = (BaseException, *IMMUTABLE)
_ON_FILES = (open, os.path.exists, os.path.isfile, os.path.getsize, os.remove, os.unlink)
_OF_PATHS = ("open", "read_text", "read_bytes", "exists", "is_file", "unlink")
_CALLABLES = (BuiltinFunctionType, FunctionType, type)


class StandIns:
    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge
        self.threads = 0  # started and not waited for
        self.identified: list[Any] = []
        patches = bridge.patches
        self.table: dict[Any, Callable[..., Any]] = {
            **{f: partial(self.ask_there, f) for f in _ASKED_THERE},
            **{f: partial(self.read_clock, f) for f in clock.SOURCES},
            **{f: partial(self.unserved, f"sys.{f.__name__}") for f in _UNSERVED_FUNCTIONS},
            **{
                f: partial(self.with_timer, f) for f in (timeit.timeit, timeit.repeat, timeit.Timer)
            },
            **{f: partial(evaluation.run, bridge, f) for f in (eval, exec)},
            **{f: partial(self.check_size, f) for f in (math.factorial, math.comb, math.perm)},
            **{f: partial(self.assign, f) for f in (setattr, delattr)},
            **{f: partial(self.source_file, f) for f in (inspect.getfile, inspect.getsourcefile)},
            **{f: partial(self.on_file, f) for f in _ON_FILES},
            inspect.signature: self.signature,
            os.utime: lambda *_, **__: self.unserved("os.utime"),  # dates of files do not cross
            id: self.identity,
            hash: hashing.as_in_the_sandbox,
            isinstance: self.is_instance,
            issubclass: partial(self.is_one_of, issubclass),
            time.sleep: bridge.clock.sleep,
            sys.getrecursionlimit: patches.get_depth,
            sys.setrecursionlimit: patches.set_depth,
        }
        self.methods: dict[Any, Callable[..., Any]] = {
            threading.Thread.start: self.start,
            ThreadPoolExecutor.submit: self.start,
            ThreadPoolExecutor.map: lambda *_, **__: self.unserved("threads"),
            threading.Thread.join: self.wait,
            Future.result: self.wait,
            **{getattr(Path, name): self.on_path for name in _OF_PATHS},
            unittest.TestCase.assertIs: self.assert_is,
        }

    def install(self, patch: pytest.MonkeyPatch) -> None:
        """The stand-ins that libraries need too."""
        patch.setattr(unittest.case, "isinstance", self.is_instance, raising=False)
        # Decorators set a time limit with these.
        patch.setattr(signal, "signal", lambda number, handler: signal.SIG_DFL)
        patch.setattr(signal, "alarm", self.alarm, raising=False)
        patch.setattr(signal, "setitimer", lambda _, *times: self.alarm(times[0]), raising=False)

    def start_test(self) -> None:
        self.threads, self.identified = 0, []
        filecmp.clear_cache()  # what it reads must not depend on earlier students

    def of(self, function: Any) -> Any:
        kind = type(function)
        if kind in _CALLABLES:
            if function in self.table:
                return self.table[function]
            if (function.__module__, function.__name__) == ("doctest", "testmod"):
                return partial(self.ask_there, function)
            if (module := function.__module__) and module.partition(".")[0] in _UNSERVED:
                self.unserved(module.lstrip("_"))
        elif kind is MethodType and type(method := function.__func__) is FunctionType:
            return partial(self.methods[method], function) if method in self.methods else function
        return function

    def unserved(self, what: str, *args: object) -> None:
        self.bridge.meter.unserved(what)

    # Looking at the student's code.

    def ask_there(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if args and _is_students(args[0]):
            return self.bridge.inspect(function, *args, **kwargs)
        if function.__module__ == "doctest":
            self.unserved("doctest")
        return function(*args, **kwargs)

    def signature(self, value: Any, **kwargs: Any) -> Any:
        """A function's is worked out here, where its parts are those that the test knows."""
        if type(value).__name__ == "method" or isinstance(value, type):
            return self.ask_there(inspect.signature, value, **kwargs)
        return inspect.signature(value, **kwargs)

    def identity(self, value: Any) -> int:
        """A student's list is the same one here only for as long as something holds it."""
        self.identified.append(value)
        return id(value)

    def assert_is(self, method: Callable[..., None], a: Any, b: Any, msg: Any = None) -> None:
        method(a, a if is_same(a, b) else b, msg)

    def source_file(self, function: Callable[..., Any], value: Any) -> Any:
        return self.bridge.source_file() if _is_students(value) else function(value)

    def on_file(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """A test may look beside itself for the student's file, or for one that they wrote."""
        self.bridge.release()
        path = args[0] if args else None
        name = f"{self.bridge.exercise.id}.py"
        if is_path(path) and Path(str(path)).name == name and not os.path.exists(str(path)):
            args = (Path(self.bridge.source_file()), *args[1:])
        elif is_path(path) and (copies := self.bridge.files.copies):
            args = (copies.get(Path(os.path.abspath(str(path))), path), *args[1:])
        return function(*args, **kwargs)

    def on_path(self, method: Any, *args: Any, **kwargs: Any) -> Any:
        return self.on_file(method.__func__, method.__self__, *args, **kwargs)

    def is_instance(self, value: Any, kinds: Any) -> bool:
        return self.is_one_of(isinstance, value, kinds)

    def is_one_of(self, check: Callable[[Any, Any], bool], value: Any, kinds: Any) -> bool:
        """A mirror has only some of the library's classes for bases: no `Mapping`, for one."""
        if check(value, kinds):
            return True
        if not is_mirror(value):
            return False
        every: Any = kinds if type(kinds) is tuple else getattr(kinds, "__args__", (kinds,))
        libraries = tuple(
            kind
            for kind in map(_without_arguments, every)
            if issubclass(type(kind), type) and not is_mirror(kind)
            if values.library_name(kind) and not issubclass(kind, _KNOWN_HERE)
        )
        return bool(libraries) and self.bridge.request("call", check, (), value, libraries) is True

    # Changing its surroundings.

    def watch(self, owner: Any, name: str) -> Any:
        """The test is about to set or delete this attribute."""
        if type(owner) is type(sys) or type(owner) is type:
            self.bridge.patches.watch(owner, name, vars(owner).get(name, ABSENT))
        return owner

    def assign(self, function: Callable[..., None], owner: Any, name: str, *value: Any) -> None:
        function(self.watch(owner, name), name, *value)

    # Time. Only the sandbox stops a student who takes too long, since it does not count load.

    def read_clock(self, source: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return self.bridge.clock.read(source(*args, **kwargs))

    def with_timer(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        arguments = inspect.signature(function).bind(*args, **kwargs).arguments
        timer = self.of(arguments.get("timer", timeit.default_timer))
        return function(**arguments | {"timer": timer})

    def alarm(self, seconds: float) -> int:
        self.bridge.meter.allow_time(seconds)
        return 0

    def start(self, method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """One thread is a way to set a time limit. With more, the test is about their order."""
        self.threads += 1
        if self.threads > 1:
            self.unserved("threads")
        return method(*args, **kwargs)

    def wait(self, method: Callable[..., Any], timeout: float | None = None) -> Any:
        self.bridge.meter.allow_time(timeout or 0)
        self.threads = 0
        return method()

    # Computing with what the student returned.

    def check_size(self, function: Callable[..., int], *args: Any) -> int:
        if args and type(args[-1]) is int:
            self.bridge.meter.check_size(100 * args[-1])
        return function(*args)


def is_same(a: Any, b: Any) -> bool:
    """`a is b`. A text or a number is copied each time that it crosses."""
    return a is b or (type(a) is type(b) and type(a) in (str, bytes, int, float) and a == b)


def _is_students(value: Any) -> bool:
    return is_mirror(value) or is_student_module(value)


def _without_arguments(kind: Any) -> Any:
    """`list` for `typing.List`."""
    return getattr(kind, "__origin__", kind)
