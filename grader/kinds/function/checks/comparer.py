"""Decides whether an answer is right, and how a case and its answer are shown."""

import ast
import re
from collections.abc import Callable, Mapping
from enum import IntEnum, auto
from functools import cached_property, partial, reduce
from operator import getitem
from typing import Any

from grader.core.i18n import Text
from grader.core.results import Replay
from grader.course.modules import resolve, run_solutions
from grader.course.records import Call, Example, Exercise, Solution
from grader.kinds.function.checks.calls import Answer, Case
from grader.kinds.function.checks.same_text import same_text
from grader.kinds.function.checks.same_value import difference, same, without_tuples
from grader.reports.show import show, show_block, show_call
from grader.sandbox.session import Raised

MAX_REPLAY = 20_000  # A result does not keep a call that has more characters.


class Agreement(IntEnum):  # A plain Enum is hashed by slow Python code, hundreds of times a file.
    RIGHT = auto()
    TUPLES = auto()  # It is right, but has tuples for lists.
    UNASKED = auto()  # It is right, and returns a result where none is asked for.
    CHANGED = auto()  # The value is right, but an argument is not as it should be.
    WRONG = auto()
    RAISED = auto()
    MEMORY = auto()


ACCEPTED = (Agreement.RIGHT, Agreement.TUPLES, Agreement.UNASKED)
# An answer that is too large or too deep to be sent cannot be the reference's.
_ENDINGS = {"MemoryError": Agreement.MEMORY, "WireError": Agreement.WRONG}
_MACHINE_ERRORS = ("MemoryError", "WireError", "RecursionError")  # They cannot be asked for.


class Comparer:
    """Compares and shows answers according to an exercise's keys, such as `tolerance` and `accept`.
    `solutions` are those that `accept` may call."""

    reads_prompts = False  # Whether the last field of a `Line` can change a mark.

    def __init__(self, exercise: Exercise, solutions: Mapping[str, Solution]) -> None:
        self.exercise = exercise
        self.solutions = solutions

    @cached_property
    def accept(self) -> Callable[..., object] | None:
        if not self.exercise.accept:
            return None
        from inspect import signature

        function = resolve(self.exercise, self.exercise.accept)
        wanted = signature(function).parameters
        keywords: dict[str, Any] = {}
        if "same" in wanted:
            keywords["same"] = partial(same, tolerance=self.exercise.tolerance)
        if "reference" in wanted:
            keywords["reference"] = run_solutions(self.exercise, self.solutions)
        return partial(function, **keywords)

    def plain(self, value: Any) -> Any:
        """A result as `accept` gets it."""
        return without_tuples(value) if self.exercise.accept_tuples else value

    def agrees(self, got: Any, expected: Any, case: Case) -> bool:
        exercise = self.exercise
        if same(got, expected, exercise.tolerance):
            return True
        got, expected = self.plain(got), self.plain(expected)
        if exercise.accept_tuples and same(got, expected, exercise.tolerance):
            return True
        return case.function == exercise.entry and self._accepts(got, expected, case)

    def is_stated(self, got: Any, stated: Any) -> bool:
        """Whether the reference's answer is the one that an example states."""
        return same(got, stated, self.exercise.tolerance)

    def show_case(self, case: Case) -> str:
        args, kwargs = case.arguments
        if case.function:
            return show_call(case.function, args, kwargs, self.exercise.given)
        return str(args[0])

    def case_of(self, group: str, call: Call) -> Case:
        asked = self.exercise.judged(call.callee), self.exercise.is_procedure(call.callee)
        if call.function:
            return Case.of(group, call.function, call.args, call.kwargs, *asked)
        return Case.of(group, None, (call.source,), {}, *asked)

    def call_of(self, case: Case) -> Call | None:
        """A generated case as a student would type it. None if they could not."""
        entry, args = self.exercise.entry, case.arguments[0]
        source = f"{entry}({', '.join(map(repr, args))})"
        return Call(source, 0, entry, args, callee=entry) if _is_literal(args) else None

    def example_of(self, call: Call, answer: Answer) -> Example | None:
        """The example that states the reference's answer. None if that cannot be written."""
        if answer.error:
            return Example(call, (), raises=self.asked_for(answer.error))
        if not _is_literal(answer.value):
            return None
        prints = answer.output if call.callee in self.exercise.printing else None
        return Example(call, (reduce(getitem, call.subscripts, answer.value),), prints)

    def stated(self, example: Example) -> list[Answer]:
        """Each answer that the example gives as right."""
        if example.raises:
            return [Answer(error=Raised(example.raises, "", 0, ""))]
        return [Answer(value, output=example.prints or "") for value in example.returns or [None]]

    def show_example(self, example: Example) -> str:
        return example.call.source

    def asked_for(self, error: Raised) -> str:
        """The type that students must raise where the reference raises this error. It is empty if
        no example or statement names one: the error is then a fault of the reference."""
        if error.kind in _MACHINE_ERRORS:
            return ""
        stated = {example.raises for example in self.exercise.examples}
        statement = self.exercise.statement
        if error.kind in re.findall(r"\w+", f"{statement.en} {statement.fr}"):
            return error.kind
        return next((name for name in error.ancestry if name in stated), "")

    def replay(self, case: Case) -> Replay | None:
        args, kwargs = case.arguments
        call = self.show_case(case)
        if case.function and "…" in call:  # It was shortened for the report.
            parts = [show(value, MAX_REPLAY) for value in args]
            parts += [f"{name}={show(value, MAX_REPLAY)}" for name, value in kwargs.items()]
            call = f"{case.function}({', '.join(parts)})"
        return Replay(call) if len(call) < MAX_REPLAY else None

    def show_result(self, value: Any) -> str:
        return show_block(value)

    def contrast(self, got: Any, expected: Any) -> tuple[str, str, Text]:
        """A wrong result and the right one, as a report shows them, and where they differ."""
        where = difference(self.plain(got), self.plain(expected), self.exercise.tolerance)
        return self.show_result(got), self.show_result(expected), where

    def _accepts(self, got: Any, expected: Any, case: Case) -> bool:
        if not self.accept:
            return False
        args, kwargs = case.arguments
        try:
            return bool(self.accept(got, expected, *args, **kwargs))
        except Exception:  # The author need not foresee every shape of wrong answer.
            return False

    def prints_alike(self, got: Answer, expected: Answer) -> bool:
        return same_text(got.output, expected.output, self.exercise.tolerance, self.exercise.output)

    def _spoils_arguments(self, got: Answer, expected: Answer, case: Case) -> bool:
        rule, tolerance = self.exercise.arguments, self.exercise.tolerance
        if rule == "free" or not (got.arguments or expected.arguments):
            return False
        if case.function:
            after, due = (answer.arguments or case.arguments for answer in (got, expected))
            return not same(after, due, tolerance)
        # A structure that the student's own functions built may be laid out in another way.
        if not (expected.built and same(got.built, expected.built, tolerance)):
            return False
        # The reference may use up what the call built, as in `pop(Stack([1]))`.
        is_asked = rule == "compared" or same(expected.arguments, expected.built, tolerance)
        return is_asked and not same(got.arguments, expected.arguments, tolerance)

    def mark(self, got: Answer, expected: Answer, case: Case) -> Agreement:
        if got.error:
            # When `expected` is a wrong solution's answer, its error may be one that students
            # were never asked to raise. Its own type is then the one to match.
            if (
                expected.error
                and (self.asked_for(expected.error) or expected.error.kind) in got.error.ancestry
            ):
                return Agreement.RIGHT
            return _ENDINGS.get(got.error.kind, Agreement.RAISED)
        if expected.error or (case.judged != "value" and not self.prints_alike(got, expected)):
            return Agreement.WRONG
        # If no result is asked for, any result is accepted. But when `expected` is a wrong
        # solution's answer and has a result, it is compared: returning it may be the mistake.
        free = (case.procedure or case.judged == "output") and expected.value is None
        if not (free or self.agrees(got.value, expected.value, case)):
            return Agreement.WRONG
        if self._spoils_arguments(got, expected, case):
            return Agreement.CHANGED
        if free and got.value is not None:
            return Agreement.UNASKED
        if self.exercise.accept_tuples and _has_tuple(got.value) and not _has_tuple(expected.value):
            return Agreement.TUPLES
        return Agreement.RIGHT


def _has_tuple(value: Any) -> bool:
    items = value.values() if type(value) is dict else value if type(value) is list else ()
    return type(value) is tuple or any(map(_has_tuple, items))


def _is_literal(value: object) -> bool:
    try:
        ast.literal_eval(repr(value))
    except (ValueError, SyntaxError):
        return False
    return True
