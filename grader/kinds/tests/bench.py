"""Runs a suite of tests against solutions, carrying each call from one sandbox to the other."""

import re
from collections.abc import Sequence
from contextlib import closing

from msgspec import Struct

from grader.course.records import Exercise, Solution
from grader.kinds.tests.reading import Suite
from grader.sandbox.interface import Budget, Sandbox, Stopped
from grader.sandbox.session import Code, Raised, Session, order, parse

ENDLESS = b"endless"  # `guest.py` has the same value.
MAX_CALLS = 2000  # The most calls in one run of a suite.
MAX_BYTES = 4 << 20  # The most bytes in those calls together.
MAX_LINES = 2_000_000  # The most lines that a right solution may run for those calls.
MARGIN = 20  # A wrong one never ends if it runs this many times more lines than the reference.
FEWEST_LINES = 50_000
TEST_SECONDS = 3.0  # The time for the tests' own code, in one run.
SOLUTION_SECONDS = 10.0

# From the tests' process: a call or the end, how many answers sent ahead it has used, and data.
_MESSAGE = re.compile(rb"([ce]) (\d{1,9}) (.*)", re.DOTALL)


class Ran(Struct, frozen=True):
    """One run of the suite, against one solution."""

    calls: list[bytes]
    answers: list[bytes]
    lines: int  # How many lines the solution ran.
    raised: Raised | None = None  # The exception of the first test that failed.
    stopped: str = ""  # a reason of `Stopped`, "calls" or "endless"

    @property
    def passed(self) -> bool:
        return not (self.raised or self.stopped)


class Bench:
    def __init__(self, exercise: Exercise, suite: Suite, sandbox: Sandbox) -> None:
        self.exercise, self.suite, self.sandbox = exercise, suite, sandbox
        self.solutions = Session(sandbox, Code(statements=(), files=exercise.files))
        # The keys are a solution's answers to the reference's calls.
        self._verdicts: dict[tuple[bytes, ...], bool] = {}

    def close(self) -> None:
        self.solutions.close()

    def alone(self, budget: Budget) -> Ran:
        """Without any of the author's solutions."""
        return self._run(Solution("", ""), [], MAX_LINES, budget)

    def first_failure(self) -> tuple[Ran, Ran | None]:
        """The reference's run, and the run of the first right solution that the tests refuse."""
        reference, *others = self.exercise.details.right
        first = self._run(reference, [], MAX_LINES)
        if not first.passed:
            return first, first
        for solution in others:
            answers = self._answers(solution, first, MAX_LINES)
            if ENDLESS in answers:
                return first, Ran(first.calls, answers, MAX_LINES, stopped="endless")
            if answers != first.answers:
                ahead = list(zip(first.calls, answers, strict=True))
                if not (ran := self._run(solution, ahead, MAX_LINES)).passed:
                    return first, ran
        return first, None

    def catches(self, wrong: Solution, reference: Ran) -> bool:
        """A solution that answers as the reference did is not caught, whatever the tests do."""
        lines = FEWEST_LINES + MARGIN * reference.lines
        answers = self._answers(wrong, reference, lines)
        if answers == reference.answers:
            return False
        if ENDLESS in answers:
            return True
        if (key := tuple(answers)) in self._verdicts:
            return self._verdicts[key]
        ran = self._run(wrong, list(zip(reference.calls, answers, strict=True)), lines)
        # If the tests went on to other calls, the verdict is not that of these answers alone.
        if ran.calls == reference.calls[: len(ran.calls)]:
            self._verdicts[key] = not ran.passed
        return not ran.passed

    def passes_again(self, reference: Ran) -> bool:
        """The reference is run exactly as the wrong solutions were. This undoes tests that tell
        their first run from the others, by the clock or by the answers sent ahead."""
        ahead = list(zip(reference.calls, reference.answers, strict=True))
        return self._run(self.exercise.details.right[0], ahead, MAX_LINES).passed

    def _run(
        self,
        solution: Solution,
        ahead: list[tuple[bytes, bytes]],
        lines: int,
        budget: Budget | None = None,
    ) -> Ran:
        """The tests get a new process each time, so that they can keep no count of the runs.
        `ahead` holds this solution's answers to the calls that they will probably make."""
        exercise, suite = self.exercise, self.suite
        libraries = ("pytest",) if suite.needs_pytest else ()
        code = Code(statements=(), files=exercise.files, libraries=libraries)
        names = list(suite.functions)
        texts = suite.source, list(suite.skipped), list(suite.modules), names, [*suite.helpers]
        request = order("suites", "tests", "test", *texts, suite.needs_pytest, ahead)
        budget, allowed = budget or Budget(TEST_SECONDS), Budget(SOLUTION_SECONDS)
        calls: list[bytes] = []
        answers: list[bytes] = []
        used = size = 0
        with closing(Session(self.sandbox, code)) as tests:
            try:
                while message := _MESSAGE.fullmatch(tests.ask(request, budget)):
                    if is_first := not calls:
                        calls = [call for call, _answer in ahead[: int(message[2])]]
                        answers = [answer for _call, answer in ahead[: len(calls)]]
                    if message[1] == b"e":
                        return Ran(calls, answers, used, parse(message[3], Raised | None))
                    size += len(message[3])
                    if len(calls) >= MAX_CALLS or size > MAX_BYTES:
                        return Ran(calls, answers, used, stopped="calls")
                    calls.append(message[3])
                    # A solution may keep a state, so it also goes through the earlier calls.
                    source, due = (solution.source, calls) if is_first else (None, calls[-1:])
                    count, given = self._ask(source, due, lines - used, allowed)
                    used += count
                    answers.append(given[-1])
                    if given[-1] == ENDLESS:
                        return Ran(calls, answers, used, stopped="endless")
                    request = order("answer", given[-1])
                raise Stopped("crash")
            except Stopped as stop:
                return Ran(calls, answers, used, stopped=stop.reason)

    def _answers(self, solution: Solution, reference: Ran, lines: int) -> list[bytes]:
        if not reference.calls:
            return []
        return self._ask(solution.source, reference.calls, lines, Budget(SOLUTION_SECONDS))[1]

    def _ask(
        self, source: str | None, calls: Sequence[bytes], lines: int, budget: Budget
    ) -> tuple[int, list[bytes]]:
        request = order("suites", "tests", "answer", source, list(calls), lines)
        try:
            count, *answers = self.solutions.ask(request, budget).split(b"\n")
        except Stopped:
            return lines, [ENDLESS]
        return int(count), answers
