"""Batches of calls, and the answers that come back."""

import pickle
from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.course.expressions import Constructed
from grader.course.records import Example, Judged
from grader.sandbox.guest import wire
from grader.sandbox.interface import Budget, Stopped
from grader.sandbox.session import STATEMENT_SECONDS, Raised, Session, calls_order, parse

# What the sandbox says of one call, in three fields separated by tabs: the answer, the arguments if
# they changed, and what was printed. An answer that starts with "!" is an exception. Output that is
# judged follows the answer after a "\r", so that comparing two answers compares it too. For a
# program that ends well, the answer is its output, and the third field holds its prompts. When an
# author's call builds its own arguments, the second field is a list of them before and after.
Line = bytes
# What is started afresh for each case, when one call of the reference can affect the next.
Restart = Literal["", "code", "process"]


class Case(Struct, frozen=True):
    group: str
    function: str | None  # None: the one argument is an author's source, to be run
    data: bytes  # the pickled (args, kwargs), from which every call gets its own copy
    judged: Judged = "value"
    procedure: bool = False  # The reference's function returns nothing, so no result is asked for.

    @classmethod
    def of(
        cls,
        group: str,
        function: str | None,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        judged: Judged = "value",
        procedure: bool = False,
    ) -> "Case":
        return cls(group, function, pickle.dumps((args, kwargs), 4), judged, procedure)

    @property
    def arguments(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        args, kwargs = pickle.loads(self.data)
        return args, kwargs


class Batch(Struct, frozen=True):
    cases: tuple[Case, ...]
    request: bytes

    @classmethod
    def of(cls, cases: Iterable[Case]) -> "Batch":
        cases = tuple(cases)
        calls = ((case.function, *case.arguments) for case in cases)
        return cls(cases, calls_order(calls, [case.judged != "value" for case in cases]))


class Interrupted(Exception):
    """The process was stopped during a batch. `index` is the call that was running, and `line` its
    place in the code. Both come from the sandbox, and are untrusted."""

    def __init__(self, reason: str, index: int | None = None, line: int = 0) -> None:
        self.reason, self.index, self.line = reason, index, line


def run_batch(session: Session, batch: Batch, budget: Budget, restart: Restart = "") -> list[Line]:
    """One line for each case. Raises Interrupted."""
    if not restart:
        try:
            return _ask(session, batch, budget)
        except Stopped as stop:
            if stop.reason != "crash":
                raise _interrupted(stop, len(batch.cases)) from None
    # After a crash too, the calls are made one at a time. That finds the one at fault, and gives a
    # second chance if the process was killed from outside.
    start_afresh = {"": lambda: None, "code": session.forget, "process": session.close}[restart]
    start_afresh()
    lines = []
    for index, case in enumerate(batch.cases):
        try:
            lines += _ask(session, Batch.of([case]), budget)
        except Stopped as stop:
            raise Interrupted(stop.reason, index, _interrupted(stop, 1).line) from None
        start_afresh()
    return lines


def _ask(session: Session, batch: Batch, budget: Budget) -> list[Line]:
    if not batch.cases:
        return []
    reply = session.ask(batch.request, budget)
    lines = reply.split(b"\n", len(batch.cases))
    absent = len(batch.cases) - len(lines)
    # The guest stops after an error such as MemoryError. The remaining calls get that error too.
    if absent < 0 or reply.count(b"\t") != 2 * len(lines) or (absent and lines[-1][:1] != b"!"):
        session.close()
        raise Stopped("crash")
    return lines + lines[-1:] * absent


def gave_up(line: Line) -> bool:
    """After such an answer, the guest makes no more calls of its batch."""
    return line.startswith((b'!["MemoryError"', b'!["WireError"'))


def _interrupted(stop: Stopped, count: int) -> Interrupted:
    try:
        index, line = parse(stop.last_words, tuple[int, int])
    except Stopped:
        return Interrupted(stop.reason)
    return Interrupted(stop.reason, index if 0 <= index < count else None, line)


UNREADABLE = Raised("WireError", "", 0, "")


class Answer(Struct, frozen=True):
    value: Any = None
    error: Raised | None = None
    arguments: Any = None  # (args, kwargs) after the call, if the sandbox saw them change
    printed: str = ""  # The start of what was printed, to be shown.
    output: str = ""  # all that was printed, for a case that judges it
    prompts: dict[Any, Any] = {}  # what a program gave to `input()`, by the index of the line read
    built: Any = None  # (args, kwargs) before the call, if an author's source built them


def read_answer(line: Line) -> Answer:
    try:
        answer, changed, printed = line.split(b"\t")
        answer, _return, whole = answer.partition(b"\r")
        output = text = ""
        if whole or printed:
            output = _text(whole)
            text = (output or _text(printed))[:2000]
        if answer.startswith(b"!"):
            return Answer(error=parse(answer[1:], Raised), printed=text)
        arguments = built = None
        if changed:
            arguments = wire.Opaque("?") if changed.startswith(b"!") else wire.decode(changed)
            if type(arguments) is list:
                built, arguments = arguments
        prompts = wire.decode(printed) if printed.startswith(b'{"dict"') else {}
        return Answer(wire.decode(answer), None, arguments, text, output, prompts, built)
    except (ValueError, Stopped):
        return Answer(error=UNREADABLE)


def with_values(example: Example, session: Session) -> Example:
    """Evaluates a stated result such as `Point(1, 2)` with the provided code. If that fails, the
    example is left as it is, and no answer will equal it."""
    if not (example.returns and isinstance(stated := example.returns[0], Constructed)):
        return example
    batch = Batch.of([Case.of("", None, (stated.source,), {})])
    try:
        answer = read_answer(run_batch(session, batch, Budget(STATEMENT_SECONDS))[0])
    except Interrupted:
        return example
    return (
        example if answer.error else replace(example, returns=(answer.value, *example.returns[1:]))
    )


def _text(data: bytes) -> str:
    text = wire.decode(data) if data else ""
    return text if type(text) is str else ""


def silent(line: Line) -> Line:
    """The line without the printed text that is not judged."""
    return line if line.endswith(b"\t") else line[: line.rfind(b"\t") + 1]
