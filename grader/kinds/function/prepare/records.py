"""What preparing an exercise gives. It is cached, and never enters a sandbox whole."""

from msgspec import Struct

from grader.course.records import Mistake, Solution
from grader.kinds.function.checks.calls import Batch, Case, Line, Restart
from grader.kinds.function.pytest import Recording
from grader.kinds.function.sequences import Steps


class Answers(Struct, frozen=True):
    """What one solution does."""

    visible: tuple[Line, ...]
    hidden: tuple[Line, ...]
    failing_tests: frozenset[str] = frozenset()
    measured: tuple[Line, ...] = ()


class WrongSolution(Struct, frozen=True):
    """One way of making a known mistake."""

    mistake: Mistake
    solution: Solution
    answers: Answers
    # The visible cases that it gets wrong. It is empty if hidden checks must recognise it.
    wrong: tuple[int, ...]


class Prepared(Struct, frozen=True, kw_only=True):
    visible: Batch  # public examples and generated inputs, smallest first
    hidden: Batch
    measured: Batch  # the calls of `speed` and `chance`
    recording: Recording | None
    expected: Answers
    wrong_solutions: tuple[WrongSolution, ...]
    examples: tuple[tuple[Case, Line], ...]  # each public example, with the reference's answer
    restart: Restart = ""
    sequences: dict[Case, Steps] = {}  # the method calls that some visible cases are made of
    # For each group, the shortest drawn input that `requires` refused.
    ruled_out: dict[str, str] = {}
    # If inputs were added to expose known mistakes, this is the reference's run without them.
    first_run: "Prepared | None" = None
