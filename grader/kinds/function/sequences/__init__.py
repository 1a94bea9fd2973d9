"""A class, checked by sequences of calls on one object.

Every beginning of a sequence is an ordinary case, written as an author would write it:
`s = Stack()`, `s.push(1)`, `s.pop()`. So the object is only ever seen through its methods, and its
attributes are the student's own business.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from grader.course.records import Call, Exercise
from grader.kinds.function.checks.calls import Batch, Case, Line, read_answer, run_batch
from grader.kinds.function.checks.comparer import Comparer
from grader.sandbox.guest import SEQUENCE
from grader.sandbox.interface import Budget
from grader.sandbox.session import Raised, Session


class MethodCall(Struct, frozen=True):
    source: str  # an expression; the first of a sequence makes the object
    callee: str
    condition: str = ""  # it is evaluated on the reference's object


Steps = tuple[MethodCall, ...]


class BadCondition(Exception):
    """A precondition raised."""


def variable(exercise: Exercise) -> str:
    """The name of the object: `s` for a `Stack`."""
    taken = {*exercise.names, *exercise.earlier_names, *exercise.given, *exercise.provided_names}
    name = exercise.entry[0].lower()
    return "obj" if name in taken else name


def cases_of(
    comparer: Comparer, group: str, sequences: Sequence[Steps], reference: Session, budget: Budget
) -> list[dict[Case, Steps]]:
    """For each sequence, its cases from the shortest, without the calls that are not allowed.
    Raises Interrupted, or BadCondition."""
    name = variable(comparer.exercise)
    orders = (
        [(f"{name} = {first.source}", first.condition), *((s.source, s.condition) for s in rest)]
        for first, *rest in sequences
    )
    batch = Batch.of(Case.of(group, SEQUENCE, (order,), {}) for order in orders)
    return [
        dict(_beginnings(comparer, group, steps, line))
        for steps, line in zip(sequences, run_batch(reference, batch, budget), strict=True)
    ]


def _beginnings(
    comparer: Comparer, group: str, steps: Steps, line: Line
) -> Iterator[tuple[Case, Steps]]:
    exercise, answer = comparer.exercise, read_answer(line)
    if answer.error:
        raise BadCondition(f"{answer.error.kind}: {answer.error.message}")
    lines: list[str] = []
    kept: list[MethodCall] = []
    for step, raised in zip(steps, answer.value, strict=False):
        if raised is None or _is_precondition(comparer, raised):
            if not kept:
                return
            continue
        kept.append(step)
        if raised or lines:
            call = Call("\n".join([*lines, step.source]), 0, callee=step.callee)
            yield comparer.case_of(group, call), tuple(kept)
        if raised:  # A shorter case checks the exception. The next ones check what it left.
            lines.append(f"try: {step.source}\nexcept Exception: pass")
        else:
            lines.append(step.source if lines else f"{variable(exercise)} = {step.source}")


def _is_precondition(comparer: Comparer, raised: list[str]) -> bool:
    """A failed `assert` rules the call out, unless students are told to raise AssertionError."""
    return raised[:1] == ["AssertionError"] and not comparer.asked_for(Raised(raised[0], "", 0, ""))
