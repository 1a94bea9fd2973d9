"""Both ends of a call, each in a sandbox of its own: the student's tests, and a solution."""

import ast
import builtins
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from pickle import loads
from types import FrameType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.sandbox.guest import FILENAME, console, wire
    from grader.sandbox.guest.failures import student_lines
    from grader.sandbox.guest.runner import Guest
else:
    from ..failures import student_lines
    from . import FILENAME, console, wire

_TESTING = (ast.Assert, ast.Raise, ast.FunctionDef)  # The last fails in a decorator of pytest's.
CALL, END, ENDLESS = b"c", b"e", b"endless"
_space: dict[str, Any] = {}  # the globals of the solution that is loaded


def serve(guest: "Guest", action: str, *arguments: Any) -> bytes:
    actions: dict[str, Callable[..., bytes]] = {"answer": _answer, "test": _test}
    return actions[action](guest, *arguments)


# The solution's end


class _Endless(BaseException):
    """A call has run more lines than it may. Unlike a clock, this count ignores the load."""


def _answer(guest: "Guest", source: str | None, calls: list[bytes], lines: int) -> bytes:
    """Load `source` afresh, if it is given. Replies with the count of lines that were run, then
    an answer for each call, up to the first that does not end."""
    left, answers = lines, []

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal left
        left -= 1
        if left < 0:
            raise _Endless
        return count

    def counted(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        sys.settrace(lambda frame, *_: count if frame.f_code.co_filename == "<solution>" else None)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(None)

    guest.console.attach(console.MAX_OUTPUT)
    try:
        if source is not None:
            _space.clear()
            _space["__name__"] = "solution"
            console.seed_chance()
            with suppress(Exception):  # Its functions are then missing, and every call fails.
                counted(exec, guest.compiled(source, 1, "<solution>"), _space)
        for call in calls:
            guest.console.out.take()
            answers.append(_call(guest, counted, call))
    except _Endless:
        answers.append(ENDLESS)
    return b"\n".join([b"%d" % (lines - left), *answers])


def _call(guest: "Guest", counted: Callable[..., Any], call: bytes) -> bytes:
    """Gives the result, the error, the arguments' containers after the call, and the output.
    Last comes, for each container given back, its index among the original ones, or None if new."""
    result = error = None
    given: list[Any] = []
    try:
        name, args, kwargs = wire.decode(call)
        given = list(_containers((*args, *kwargs.values())))
        result = counted(_space[name], *args, **kwargs)
    except _Endless:
        raise
    except BaseException as raised:
        known = next(k for k in type(raised).__mro__ if k.__module__ == "builtins")
        error = [known.__name__, str(raised)[:300]]
    ranks = {id(container): rank for rank, container in enumerate(given)}
    try:
        origins = [ranks.get(id(container)) for container in _containers((result, *given))]
        return wire.encode([result, error, given, guest.console.out.take(), origins])
    except (wire.WireError, RecursionError):
        return wire.encode([None, ["MemoryError", ""], [], "", []])


def _containers(value: Any) -> Iterator[Any]:
    """The parts of a value that a call can change, each before its own parts."""
    if isinstance(value, list | deque | dict | set):
        yield value
    if isinstance(value, list | deque | dict | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _containers(item)


# The tests' end


class _Line:
    """To the solution. The host has sent ahead its answers to the calls that it expects."""

    def __init__(self, guest: "Guest", ahead: list[tuple[bytes, bytes]]) -> None:
        self.guest, self.ahead, self.used = guest, ahead, 0
        self.calls = 0

    def ask(self, call: bytes) -> bytes:
        self.calls += 1
        if self.used < len(self.ahead) and self.ahead[self.used][0] == call:
            self.used += 1
            return self.ahead[self.used - 1][1]
        self.ahead = []
        self.guest.send(self.message(CALL, call))
        answer: bytes = loads(self.guest.receive())[1]
        return answer

    def message(self, tag: bytes, data: bytes) -> bytes:
        return b"%s %d %s" % (tag, self.used, data)


def _stand_in(line: _Line, name: str) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> Any:
        answer = line.ask(wire.encode([name, args, kwargs]))
        result, error, after, printed, origins = wire.decode(answer)
        given = list(_containers((*args, *kwargs.values())))
        result = _restored((result, *after), given, iter(origins))[0]
        sys.stdout.write(printed)
        if error:
            kind = getattr(builtins, error[0])
            raised = kind.__new__(kind)  # Some built-in exceptions require more than a message.
            raised.args = (error[1],)
            raise raised
        return result

    function.__name__ = function.__qualname__ = name
    return function


def _restored(value: Any, given: list[Any], origins: Iterator[int | None]) -> Any:
    """Puts the tests' own containers back in place of the solution's copies, and changes them as
    those were changed. So a row that a test has kept in a variable still belongs to its table."""
    if isinstance(value, tuple):
        return tuple(_restored(item, given, origins) for item in value)
    if not isinstance(value, list | deque | dict | set):
        return value
    origin = next(origins)
    if isinstance(value, dict):
        value = {key: _restored(item, given, origins) for key, item in value.items()}
    elif not isinstance(value, set):
        value = type(value)(_restored(item, given, origins) for item in value)
    if origin is None:
        return value
    if (own := given[origin]) != value:
        own.clear()
        (own.update if isinstance(own, dict | set) else own.extend)(value)
    return own


def _test(
    guest: "Guest",
    source: str,
    skipped: list[tuple[int, int]],
    modules: list[str],
    names: list[str],
    helpers: list[str],
    pytest: bool,
    ahead: list[tuple[bytes, bytes]],
) -> bytes:
    """Run the file, then its test functions. Replies with the first failure, if there is one."""
    line = _Line(guest, ahead)
    functions = {name: _stand_in(line, name) for name in names}
    for name in set(modules) - sys.stdlib_module_names - {"pytest"}:
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(functions)
    module = sys.modules["test_student"] = ModuleType("__main__")
    vars(module).update(functions, __file__=os.path.abspath("test_student.py"))
    runner = import_module("_guest.suites.beside") if pytest else None
    failure = None
    ignored: list[BaseException] = []
    try:
        for statement in _Without(skipped).visit(ast.parse(source)).body:
            ignored += _run_statement(statement, vars(module), line)
        tests = [(n, v) for n, v in vars(module).items() if n not in (*names, *helpers)]
        if runner:
            for name, value in vars(module).items():
                if name in (*names, *helpers) and isinstance(value, FunctionType):
                    vars(value).update(__test__=False)  # pytest must not take it for a test.
            failure = _under_pytest(runner)
        else:
            for name, test in tests:
                if name.startswith("test") and callable(test):
                    test()
    except BaseException as error:
        failure = None if isinstance(error, SystemExit) and not error.code else error
    if ignored and isinstance(failure, NameError):
        failure = ignored[0]  # That is probably why the name is missing.
    return line.message(END, wire.encode(None if failure is None else _described(failure)))


class _Without(ast.NodeTransformer):
    def __init__(self, places: list[tuple[int, int]]) -> None:
        self.places = places

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.stmt) and (node.lineno, node.col_offset) in self.places:
            return ast.copy_location(ast.Pass(), node)
        return self.generic_visit(node)


def _run_statement(statement: ast.stmt, space: dict[str, Any], line: _Line) -> list[BaseException]:
    """Raises the error of a test. Returns that of other code, which costs nothing: it waits for the
    keyboard, ends the program, or fails with no assertion and no call to a solution."""
    calls = line.calls
    try:
        exec(compile(ast.Module([statement], []), FILENAME, "exec", dont_inherit=True), space)
    except (console.NoInput, SystemExit) as error:
        if getattr(error, "code", None):
            raise
        return [error]
    except Exception as error:
        is_test = any(isinstance(n, _TESTING) for n in ast.walk(statement))
        if is_test or line.calls > calls or len(student_lines(error)) > 1:
            raise
        return [error]
    return []


def _under_pytest(beside: Any) -> BaseException | None:
    outcomes = beside.plugin.Outcomes()
    # The module is already loaded, so pytest needs only a file to find.
    for name in ("test_student.py", ".empty.ini"):
        open(name, "wb").close()
    sys.argv[:] = ["pytest"]
    options = ["-c", ".empty.ini", "-x", "-pno:cacheprovider", "--basetemp=tmp", "--log-file=.log"]
    beside.run_pytest([*beside.plugin.OPTIONS, *options, "test_student.py"], outcomes)
    errors = [outcomes.error, *(error for _path, error in outcomes.collection_errors)]
    return next(filter(None, errors), None)


def _described(error: BaseException) -> list[Any]:
    """The fields of a `Raised`."""
    return [type(error).__name__[:80], str(error)[:300], [0, *student_lines(error)][-1], ""]
