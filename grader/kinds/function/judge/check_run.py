"""One run of one exercise's checks on the student's code."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property

from grader.core.results import Verdict
from grader.kinds.function import pytest as suites
from grader.kinds.function.checks.calls import Batch, Interrupted, Line, read_answer
from grader.kinds.function.checks.comparer import ACCEPTED, Agreement
from grader.kinds.function.checks.oracle import Oracle
from grader.kinds.function.judge.overruns import Runner
from grader.kinds.function.measured import TIME_FACTOR
from grader.kinds.function.measured.countable import counting_session
from grader.kinds.function.prepare.checker import Checker
from grader.sandbox.interface import verdict_of
from grader.sandbox.session import Raised, Session

_VERDICTS = {
    Agreement.CHANGED: Verdict.WRONG,
    Agreement.WRONG: Verdict.WRONG,
    Agreement.RAISED: Verdict.ERROR,
    Agreement.MEMORY: Verdict.MEMORY,
}


class CheckRun:
    """Call `run_visible`, then `run_hidden`.

    A report may show only what `run_visible` found, and only if the session had seen no hidden
    check and no reference by then. Otherwise the student's code could leak them in its answers.
    """

    def __init__(self, checker: Checker, session: Session) -> None:
        self.checker, self.session = checker, session
        self.exercise = checker.exercise
        self.runner = Runner(
            session, self.exercise.seconds, len(self.exercise.groups), checker.restart
        )
        # Each failed group's verdict, in the order in which they were found.
        self.failed: dict[str, Verdict] = {}
        self.failed_tests: dict[str, str] = {}  # the name of each group's first failing test
        self.raised: dict[str, Raised | None] = {}  # The exception that failed each group.
        # This test could not be run on this code, so its group has no verdict.
        self.unserved_test = ""
        self.constants: list[str] = []  # functions that pass tests with one answer to everything
        self.lines: Sequence[Line] = ()  # The answers to the visible cases.
        self.first_failure: tuple[int, Agreement] | None = None
        # An index in `measured_lines`. A report may show it.
        self.measured_failure: int | None = None
        self.stop: Interrupted | None = None  # the first visible call that went past a limit
        self.accepted: set[Agreement] = set()  # how its right answers differ from the reference's
        self._values_only = {group.id for group in self.exercise.groups if group.values_only}

    @property
    def scores(self) -> dict[str, float]:
        points = self.checker.points
        return {id: 0 if id in self.failed else worth for id, worth in points.items()}

    @property
    def score(self) -> float:
        return round(sum(self.scores.values()), 6)

    @property
    def verdict(self) -> Verdict:
        return next(iter(self.failed.values()), Verdict.PASSED)

    @property
    def looped(self) -> bool:
        return Verdict.TIMEOUT in self.failed.values()

    @property
    def never_ends(self) -> bool:
        """It loops on ordinary inputs, and is not merely too slow for some hidden ones."""
        return self.looped and bool(self.stop or not self.score)

    def run(self) -> "CheckRun":
        self.run_visible()
        self.run_hidden()
        return self

    def until_failure(self) -> "CheckRun":
        """For a caller that asks only whether every check passes."""
        self.runner.apart = False
        for batch in self.checker.instalments:
            if not self.failed:
                self.lines = [*self.lines, *self._run(batch, smallest_first=True)]
                self.first_failure = self._mark(self.checker.visible, self.lines)
        if not self.failed:
            self._run_measured()
        if not self.failed:
            self.run_hidden()
        return self

    def run_visible(self) -> None:
        self.lines = self._run(self.checker.prepared.visible, smallest_first=True)
        self.stop = min(self.runner.stops.values(), key=lambda s: s.index or 0, default=None)
        self.first_failure = self._mark(self.checker.visible, self.lines)
        self._run_measured()

    def _run_measured(self) -> None:
        oracle = self.checker.measured
        if any(case.group not in self.failed for case in oracle.cases):
            raised = dict(self.raised)  # A report shows these failures in full, so none is added.
            self.measured_failure, _mark = self._mark(oracle, self.measured_lines) or (None, None)
            self.raised = raised

    @cached_property
    def measured_lines(self) -> Sequence[Line]:
        # Code that has already looped is not waited for as long.
        seconds = self.exercise.seconds * (1 if self.looped else TIME_FACTOR)
        counts = any(group.speed for group in self.exercise.groups)
        with counting_session(self.session) if counts else nullcontext(self.session) as session:
            runner = Runner(session, seconds, len(self.exercise.groups))
            return self._run(self.checker.prepared.measured, smallest_first=True, runner=runner)

    def run_hidden(self) -> None:
        if self._open_groups():
            self._mark(self.checker.hidden, self.hidden_lines)
        self._run_tests()

    @cached_property
    def hidden_lines(self) -> Sequence[Line]:
        return self._run(self.checker.prepared.hidden, smallest_first=False)

    @cached_property
    def failing_tests(self) -> frozenset[str]:
        recording = self.checker.prepared.recording
        if not recording:
            return frozenset()
        self.session.forget()
        return suites.failures(self.exercise, recording, self.session, hurried=self.looped)

    def is_right(self, index: int, line: Line) -> bool:
        """Whether this answer to a visible call would pass."""
        oracle = self.checker.visible
        return not self._fails(oracle.mark(index, line), oracle.cases[index].group)

    def first_name_error(self) -> Raised | None:
        lines = (line for line in self.lines if line.startswith(b'!["NameError"'))
        return next((read_answer(line).error for line in lines), None)

    def _fails(self, mark: Agreement, group: str) -> bool:
        is_excused = mark is Agreement.CHANGED and group in self._values_only
        return not (mark in ACCEPTED or is_excused)

    def _open_groups(self) -> list[str]:
        return [id for id in self.checker.points if id not in self.failed]

    def _run(
        self, batch: Batch, smallest_first: bool, runner: Runner | None = None
    ) -> Sequence[Line]:
        groups, runner = self._open_groups(), runner or self.runner
        lines = runner.run(batch, groups, smallest_first)
        stops = runner.stops
        self.failed.update({id: verdict_of(stops[id].reason) for id in groups if id in stops})
        return lines

    def _mark(self, oracle: Oracle, lines: Sequence[Line]) -> tuple[int, Agreement] | None:
        """Fail the groups of wrong answers. Returns the first wrong value, or failing that the
        first changed argument."""
        first = None
        if tuple(lines) == oracle.lines:
            return None
        for index, line in enumerate(lines):
            if line == oracle.lines[index] or (group := oracle.cases[index].group) in self.failed:
                continue
            mark = oracle.mark(index, line)
            if mark in ACCEPTED:
                self.accepted.add(mark)
            elif self._fails(mark, group):
                self.failed[group] = _VERDICTS[mark]
                if mark is Agreement.RAISED:
                    self.raised[group] = read_answer(line).error
                if first is None or (
                    first[1] is Agreement.CHANGED and mark is not Agreement.CHANGED
                ):
                    first = index, mark
        return first

    def _run_tests(self) -> None:
        prepared = self.checker.prepared
        if not prepared.recording:
            return
        waived = prepared.expected.failing_tests
        groups = {
            id: tests
            for id in self._open_groups()
            if (tests := [t for t in prepared.recording.groups.get(id, ()) if t not in waived])
        }
        if not groups:
            return
        outcomes = suites.run(
            self.exercise, prepared.recording, groups, self.session, hurried=self.runner.endless
        )
        self.constants = sorted({outcome.constant for outcome in outcomes.values()} - {""})
        # The groups that fail outright come first: the report explains the first one.
        for id in sorted(groups, key=lambda id: bool(outcomes[id].constant)):
            if outcomes[id].verdict is not Verdict.PASSED:
                self.failed[id] = outcomes[id].verdict
                self.failed_tests[id] = outcomes[id].test
                self.raised[id] = outcomes[id].raised
            if outcomes[id].verdict is Verdict.NOT_GRADED:
                self.unserved_test = outcomes[id].test or id
