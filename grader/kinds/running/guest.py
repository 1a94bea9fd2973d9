"""Runs code for a student who is watching, and tells the host of each thing as it happens.

The host answers every event, or ends the process. So it has all the output of a run that never
ends, it alone enforces the limits, and no `except` in the student's code can get in its way.
"""

import ast
import builtins
import io
import sys
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pickle import loads
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.sandbox.guest import FILENAME, wire
    from grader.sandbox.guest.console import Screen
    from grader.sandbox.guest.failures import describe, student_lines
    from grader.sandbox.guest.runner import Guest
else:  # In a sandbox, this module is `_guest.suites.running`.
    from .. import FILENAME, wire
    from ..console import Screen
    from ..failures import describe, student_lines

PROMPT_LINES = 100  # These are sent one by one. Later ones go in pieces, which is faster.
PIECE = 500  # Text that is waiting is sent once it has this many characters.
MAX_TEXT = 100_000  # The most characters in one `write`.
MAX_FRAMES = 8
MAX_VARIABLES = 30
_CO_OPTIMIZED = 1  # The code of a function has this flag.
_NOT_DATA = (ModuleType, FunctionType, BuiltinFunctionType, type)
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}


class Terminal(Screen):
    """The screen, and the way to the host."""

    def __init__(self, exchange: Callable[[bytes], bytes]) -> None:
        super().__init__()
        self.exchange = exchange
        self.waiting, self.lines = "", 0
        self.muted = True

    def write(self, text: str) -> int:
        kept = str.__getitem__(text, slice(MAX_TEXT))
        if not self.muted:
            self.waiting += kept
            self.lines += "\n" in kept
            if len(self.waiting) > PIECE or ("\n" in kept and self.lines <= PROMPT_LINES):
                self.report("printed")
        return len(text)

    def event(self, kind: str, *details: object) -> bytes:
        """Every event carries what was printed since the last one."""
        printed, self.waiting = self.waiting, ""
        return wire.encode([kind, printed, [*details]])

    def report(self, kind: str, *details: object) -> Any:
        return loads(self.exchange(self.event(kind, *details)))

    def input(self, prompt: object = "") -> str:
        if self.muted:
            raise EOFError("EOF when reading a line")
        self.write(str(prompt))
        if line := sys.stdin.readline():
            return str(line).removesuffix("\n")
        raise EOFError("EOF when reading a line")

    def show_figures(self) -> None:
        from base64 import b64encode

        pyplot = sys.modules["matplotlib.pyplot"]
        for number in () if self.muted else pyplot.get_fignums():
            pyplot.figure(number).savefig(image := io.BytesIO(), format="png", dpi=100)
            self.report("figure", b64encode(image.getvalue()).decode())
        pyplot.close("all")


class _Keyboard(io.RawIOBase):
    def __init__(self, terminal: Terminal) -> None:
        self.terminal, self.rest = terminal, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (self.rest or self.terminal.muted):
            self.rest = self.terminal.report("input").encode(errors="replace")
        given, self.rest = self.rest[: len(buffer)], self.rest[len(buffer) :]
        buffer[: len(given)] = given
        return len(given)


class Tracer:
    """Tells of each line of the student's before it runs, and of each function's result."""

    def __init__(self, terminal: Terminal, given: dict[str, Any]) -> None:
        self.terminal, self.given = terminal, given

    def __call__(self, frame: FrameType, event: str, value: Any) -> Any:
        is_top = frame.f_code.co_name == "<module>"
        if frame.f_code.co_filename != FILENAME or not (is_top or _is_call(frame)):
            return None
        if event == "line" or (event == "return" and not is_top):
            self.step(frame, (value,) if event == "return" and _returns(frame) else ())
        return self

    def step(self, frame: FrameType, result: tuple[Any, ...]) -> None:
        self.terminal.muted = True  # A student's `__repr__` may print.
        calls = islice(filter(_is_call, _stack(frame)), MAX_FRAMES)
        frames = [[f.f_code.co_name, _variables(f.f_locals)] for f in calls]
        frames.append(["", self.globals(frame.f_globals)])
        returned = [shown(value) for value in result]
        self.terminal.muted = False
        self.terminal.report("step", frame.f_lineno or 0, frames[::-1], returned)

    def globals(self, space: dict[str, Any]) -> list[list[str]]:
        """The given data would hide the student's own variables, so it is left out."""
        absent = object()
        own = {n: v for n, v in space.items() if self.given.get(n, absent) is not v}
        return _variables({n: v for n, v in own.items() if not isinstance(v, _NOT_DATA)})


def _is_call(frame: FrameType) -> bool:
    """Python also gives a frame to a class's body, a lambda and some comprehensions."""
    return bool(frame.f_code.co_flags & _CO_OPTIMIZED) and frame.f_code.co_name[0] != "<"


def _returns(frame: FrameType) -> bool:
    """Python also reports a "return" when an exception leaves a function."""
    from opcode import opname

    return opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        if frame.f_code.co_filename == FILENAME:
            yield frame
        frame = frame.f_back


def _variables(space: Any) -> list[list[str]]:
    names = [name for name in space if type(name) is str and name[:2] != "__"]
    return [[name[:80], shown(space[name])] for name in names[:MAX_VARIABLES]]


def shown(value: Any, room: int = 200) -> str:
    """Like `repr`, but quick on a large value, and telling on an object that has no `__repr__`."""
    text = ""
    try:
        for part in _parts(value):
            text += part
            if len(text) > room:
                return text[:room] + "…"
    except Exception:  # For instance, `__repr__` reads what `__init__` has not set yet.
        return f"<{type(value).__name__}>"
    return text


def _parts(value: Any) -> Iterator[str]:
    kind: Any = type(value)
    items: Any
    if kind in _BRACKETS and value:
        start, end = _BRACKETS[kind][0], _BRACKETS[kind][1]
        end = ",)" if kind is tuple and len(value) == 1 else end
        pairs = ((f"{key!r}: ", value[key]) for key in value)
        items = pairs if kind is dict else (("", item) for item in value)
    elif kind.__repr__ is object.__repr__ and hasattr(value, "__dict__"):
        start, end = f"{kind.__name__}(", ")"
        items = ((f"{name}=", item) for name, item in vars(value).items())
    else:
        yield repr(value)
        return
    yield start
    for index, (label, item) in enumerate(items):
        yield ", " * bool(index) + label
        yield from _parts(item)
    yield end


def serve(
    guest: "Guest", needed: list[tuple[str, int]], main: str, call: str, traced: bool
) -> bytes:
    """Run the `needed` statements in silence, then `main`, then `call`. Gives the last event."""

    def exchange(message: bytes) -> bytes:
        guest.send(message)
        return guest.receive()

    terminal, space = Terminal(exchange), vars(guest.module)
    tracer = Tracer(terminal, dict(space))
    _take_over(guest.module, terminal)
    errors, lines, value = [], [], None
    for source, line in needed:
        try:
            exec(_compiled(source, line), space)
        except BaseException as raised:  # It is skipped, as it is in grading.
            errors.append(describe(raised))
    terminal.muted = False
    error = None
    try:
        sys.settrace(tracer if traced else None)
        try:
            if main:
                exec(_compiled(main, 1), space)
            value = _evaluate(call, space)
        finally:
            sys.settrace(None)
        if "matplotlib.pyplot" in sys.modules:
            terminal.show_figures()
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code)
    except BaseException as raised:
        lines = student_lines(raised)
        error = describe(raised)
    terminal.catch_up()
    variables = tracer.globals(space) if traced else []
    result = "" if value is None else shown(value, 2000)
    return terminal.event("end", error, lines[-MAX_FRAMES:], errors[:3], result, variables)


def _take_over(module: ModuleType, terminal: Terminal) -> None:
    sys.modules["__main__"], sys.argv = module, ["student.py"]
    module.__name__ = "__main__"
    sys.stdout = sys.stderr = terminal
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard(terminal)), "utf-8", newline="\n")
    vars(builtins).update(input=terminal.input)
    vars(time).update(sleep=lambda seconds: None)  # The output is shown once the run is over.
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        # It must be a function, not a method: matplotlib sets an attribute on it.
        vars(pyplot).update(show=lambda *args, **kwargs: terminal.show_figures())


def _compiled(source: str, line: int) -> Any:
    return compile("\n" * (line - 1) + source, FILENAME, "exec", dont_inherit=True)


def _evaluate(call: str, space: dict[str, Any]) -> Any:
    """As at Python's prompt, a last expression gives its value."""
    steps = ast.parse(call).body
    last = steps.pop() if steps and isinstance(steps[-1], ast.Expr) else None
    exec(compile(ast.Module(steps, []), "<call>", "exec"), space)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), "<call>", "eval"), space)
    return None
