"""A run of Python code, with its output, its input and its steps."""

import pickle
import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from msgspec import ValidationError, convert

from grader.core.i18n import Catalogue, Text, printable
from grader.kinds.running.records import (
    END_OF_INPUT,
    Message,
    Outcome,
    Output,
    Request,
    TracedStep,
    Variables,
)
from grader.kinds.running.script import PageScript
from grader.python.exceptions import stopped, what_happened, what_it_means
from grader.sandbox.interface import Budget, Stopped
from grader.sandbox.session import Raised, Session, order, parse
from grader.sandbox.statement import Statement

_ = Catalogue("running")

MAX_PRINTED = 20_000  # characters
MAX_STEPS = 1000
MAX_FIGURES = 6
MAX_BYTES = 3_000_000  # The most that the sandbox may send in one run.
MAX_EVENTS = 4000
_BASE_64 = re.compile(r"[A-Za-z0-9+/=]+")
# A terminal's codes for colours and for the cursor, and its bell.
_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\a")
_DETAILS: dict[str, Any] = {
    "printed": tuple[()],
    "input": tuple[()],
    "figure": tuple[str],
    "step": tuple[int, list[tuple[str, Variables]], list[str]],
    "end": tuple[Raised | None, list[int], list[Raised], str, Variables],
}


class Watched:
    """Follows the events of `guest.py`, which are untrusted."""

    def __init__(self, script: PageScript, request: Request) -> None:
        self.script, self.request = script, request
        self.outcome = Outcome()
        self.typed: Iterator[str] = iter(request.typed)
        self.room = MAX_PRINTED

    def run(self, session: Session, needed: Sequence[Statement], budget: Budget) -> Outcome:
        request = self.request
        main = self.script.own.text if request.action == "code" else ""
        quiet = [(statement.source, statement.line) for statement in needed]
        message, size = order("suites", "running", quiet, main, request.call, request.traced), 0
        try:
            for _event in range(MAX_EVENTS):
                size += len(event := session.ask(message, budget))
                if size > MAX_BYTES:
                    break
                if (reply := self._take(event)) is None:
                    return self.outcome
                message = pickle.dumps(reply, 4)
        except Stopped as stop:
            self.outcome.state = "timeout" if stop.reason == "timeout" else "failed"
            self.outcome.messages.append(why_stopped(self.script, stop))
        else:
            self._cut_short(_("The run was stopped here, because it has too much to show."))
        return self.outcome

    def _take(self, event: bytes) -> str | None:
        """The reply to an event, or None if the run ends with it."""
        kind, printed, details = parse(event, tuple[str, str, list[Any]])
        try:
            details = convert(details, _DETAILS[kind])
        except (KeyError, ValidationError):
            raise Stopped("crash") from None
        outcome = self.outcome
        if printed:
            outcome.outputs.append(Output("printed", _for_screen(printed[: self.room])))
            self.room -= len(printed)
        if self.room < 0:
            self._cut_short(
                _("The run was stopped here, because it prints too much. Does a loop never end?")
            )
            return None
        match kind:
            case "input":
                return self._input()
            case "figure":
                self._figure(*details)
            case "step" if len(outcome.steps) == MAX_STEPS:
                self._cut_short(_("Only the first {count} steps are shown.", count=MAX_STEPS))
                return None
            case "step":
                self._step(*details)
            case "end":
                self._end(*details)
                return None
        return ""

    def _input(self) -> str | None:
        if (line := next(self.typed, None)) is None:
            self.outcome.state = "input"
            return None
        if line == END_OF_INPUT:
            self.typed = repeat(END_OF_INPUT)
            return ""
        self.outcome.outputs.append(Output("typed", line + "\n"))
        return line + "\n"

    def _figure(self, image: str) -> None:
        outputs = self.outcome.outputs
        if sum(output.kind == "figure" for output in outputs) < MAX_FIGURES:
            outputs.extend([Output("figure", image)] if _BASE_64.fullmatch(image) else [])

    def _step(self, line: int, frames: list[tuple[str, Variables]], result: list[str]) -> None:
        place, returned = self.script.place(line), next(map(printable, result), None)
        frames = [(printable(name), _printable(variables)) for name, variables in frames]
        self.outcome.steps.append(TracedStep(place, frames, returned, len(self.outcome.outputs)))

    def _end(
        self,
        error: Raised | None,
        lines: list[int],
        skipped: list[Raised],
        value: str,
        variables: Variables,
    ) -> None:
        outcome, place = self.outcome, self.script.place
        if value or (self.request.action == "call" and not error and not outcome.outputs):
            outcome.outputs.append(Output("value", printable(value[:MAX_PRINTED]) or "None"))
        if error:
            outcome.state = "failed"
            outcome.messages += explained(self.script, error, [error.line, *lines[:-9:-1]])
            # A name may be missing because the statement that defines it has failed.
            for cause in skipped[:1] if error.kind == "NameError" else ():
                outcome.messages += explained(self.script, cause, [cause.line])
        if self.request.traced:
            # After an error, the variables to look at are those of the line that raised it.
            at_fault = (s for s in outcome.steps[::-1] if error and s.place == place(error.line))
            last = next(at_fault, TracedStep(None, [], None, 0))
            frames = last.frames or [("", _printable(variables))]
            outcome.steps.append(TracedStep(last.place, frames, None, len(outcome.outputs)))

    def _cut_short(self, why: Text) -> None:
        self.outcome.state = "failed"
        self.outcome.messages.append(Message("remark", why))


def _for_screen(printed: str) -> str:
    """Carriage returns and backspaces stay. The page applies them, since one may erase what an
    earlier step printed."""
    pieces = re.split("([\r\b])", _TERMINAL_CODE.sub("", printed))
    return "".join(piece if piece in ("\r", "\b") else printable(piece) for piece in pieces)


def _printable(variables: Variables) -> Variables:
    return [(printable(name), printable(value)) for name, value in variables]


def explained(script: PageScript, error: Raised, lines: Sequence[int]) -> list[Message]:
    meaning = what_it_means(error)
    hints = [Message("hint", meaning)] if meaning else []
    return [script.message(what_happened(error), lines), *hints]


def why_stopped(script: PageScript, stop: Stopped) -> Message:
    try:
        lines = [parse(stop.last_words, tuple[int, int])[1]]
    except Stopped:
        lines = []
    return script.message(stopped(stop.reason), lines)
