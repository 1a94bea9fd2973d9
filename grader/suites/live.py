"""Runs a suite in pytest for one student.

As under plain pytest, the tests run in order on one copy of the student's module. It is loaded
again only after a test has cost the process.
"""

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import FunctionType, GeneratorType

import pytest
from msgspec.structs import replace

from grader.course.records import Exercise
from grader.results import Verdict
from grader.sandbox.interface import Budget, Stopped, verdict_of
from grader.sandbox.session import Session
from grader.suites import replay
from grader.suites.bridge import Bridge
from grader.suites.collection import Collection, Report
from grader.suites.records import Outcome, Recording, Test
from grader.suites.replay import Rehearsal

_FREE_LOOPS = 2  # tests that may run out of time without taking it from the other groups
_MAX_KEPT = 32
_kept: OrderedDict[tuple[object, ...], Collection] = OrderedDict()


class _Inconsistent(Exception):
    """The shortcuts do not hold for this student. A test that matched in the rehearsal no longer
    does, or their code has kept an object of an earlier test, as a cache would."""


def run(
    exercise: Exercise,
    recording: Recording,
    groups: Mapping[str, Sequence[str]],
    session: Session,
    budget: Budget,
    rehearsal: Rehearsal | None,
) -> dict[str, Outcome]:
    """The groups that fail."""
    seconds = budget.seconds
    rehearsal = rehearsal or Rehearsal()
    try:
        return _Run(exercise, recording, groups, session, budget, rehearsal).everything()
    except _Inconsistent:
        session.close()
        budget.seconds = seconds
        cautious = Rehearsal(imports=rehearsal.imports)
        recording = replace(recording, independent=False)
        return _Run(exercise, recording, groups, session, budget, cautious).everything()


class _Run:
    def __init__(
        self,
        exercise: Exercise,
        recording: Recording,
        groups: Mapping[str, Sequence[str]],
        session: Session,
        budget: Budget,
        rehearsal: Rehearsal,
    ) -> None:
        self.exercise = exercise
        self.recording = recording
        self.session = session
        self.budget = budget
        self.alike = rehearsal.alike
        self.key = (exercise.folder, exercise.id, exercise.version, rehearsal.imports)
        self.groups: dict[str, list[str]] = {test.id: [] for test in recording.tests}
        for group, ids in groups.items():
            for id in ids:
                self.groups[id].append(group)
        self.todo = list(recording.tests)
        self.loops = 0
        self.failed: dict[str, Outcome] = {}
        self.unserved: dict[str, Outcome] = {}  # another test may still fail these groups

    def everything(self) -> dict[str, Outcome]:
        while self.undecided():
            if self.budget.seconds <= 0:
                self.fail_the_rest(Verdict.TIMEOUT)
            else:
                try:
                    self.until_the_process_is_lost()
                except Stopped as stop:  # the module cannot even be loaded
                    self.fail_the_rest(verdict_of(stop.reason))
        return self.unserved | self.failed

    def is_needed(self, test: Test) -> bool:
        return any(group not in self.failed for group in self.groups[test.id])

    def undecided(self) -> bool:
        return any(map(self.is_needed, self.todo))

    def fail(self, test: Test, verdict: Verdict) -> None:
        for group in self.groups[test.id]:
            found = self.unserved if verdict is Verdict.NOT_GRADED else self.failed
            found.setdefault(group, Outcome(verdict, test.name))

    def fail_the_rest(self, verdict: Verdict) -> None:
        while self.todo:
            self.fail(self.todo.pop(0), verdict)

    @contextmanager
    def slice(self, own: float = 0) -> Iterator[Budget]:
        """The time for one test. If it has a limit of its own, that is not shared."""
        usual = self.exercise.seconds
        seconds = max(own, usual) if own else min(self.budget.seconds, usual)
        part = Budget(seconds)
        try:
            yield part
        finally:
            if part.seconds <= 0 and self.loops < _FREE_LOOPS:
                self.loops += 1
            elif part.seconds <= 0 or not own:
                self.budget.seconds -= max(0, seconds - max(0, part.seconds))

    def until_the_process_is_lost(self) -> None:
        self.session.reload()
        kept = _kept.pop(self.key, None)
        if kept:
            with self.slice() as budget:
                adopted = kept.adopt(self.session, budget)
            if not adopted:
                self.session.close()
                self.session.reload()
                kept = None
        collection = kept or Collection(self.exercise, self.recording.exported)
        with collection.entered(alone=self.recording.takes("outside")):
            if not kept:
                with self.slice() as budget:
                    collection.collect(self.session, budget, self.recording.importing)
            verdict = None if kept else collection.bridge.meter.verdict
            if collection.bridge.broken or verdict is Verdict.NOT_GRADED:
                self.fail_the_rest(verdict or Verdict.ERROR)
            else:
                self.run_tests(collection)
            if collection.is_reusable and collection.clean_up():
                _kept[self.key] = collection
        if len(_kept) > _MAX_KEPT:
            _kept.popitem(last=False)

    def run_tests(self, collection: Collection) -> None:
        independent = self.recording.independent
        transcript = self.recording.transcript
        imports = transcript.replies[: self.recording.importing.messages]
        usual = collection.imports.replies == imports
        if not usual:
            self.alike = frozenset()
        changed = False  # pytest has run a test since the files were last seen to be pristine
        while self.undecided() and self.budget.seconds > 0:
            test = self.todo.pop(0)
            if changed and independent:
                # A student can change the files' data, through an argument.
                independent, changed = collection.is_pristine(), False
            with self.slice(test.norm.seconds) as budget:
                if independent and test.id in self.alike:
                    if not replay.matches(transcript, test.start, test.stop, self.session, budget):
                        raise _Inconsistent
                    continue
                log: list[tuple[bytes, bytes]] = []
                collection.bridge.log = log
                verdict = self.run_test(collection, test, budget, independent)
                collection.bridge.log = None
            if collection.bridge.stale and self.recording.independent:
                raise _Inconsistent
            changed = True
            if independent and usual:
                self.remember(collection, test, log, verdict)
            if verdict is not Verdict.PASSED:
                self.fail(test, verdict)
                if collection.bridge.broken:
                    # Tests beside it would probably loop too, and their groups are lost already.
                    lost = set(self.groups[test.id])
                    self.todo = [
                        t
                        for t in self.todo
                        if self.is_needed(t) or lost.isdisjoint(self.groups[t.id])
                    ]
                    break
        collection.bridge.begin(
            self.session, Budget(self.exercise.seconds), self.recording.importing
        )
        collection.tear_down()
        collection.raise_fault()

    def remember(
        self, collection: Collection, test: Test, log: list[tuple[bytes, bytes]], verdict: Verdict
    ) -> None:
        """If the replies alone gave this verdict: not the clock, a limit or a full disk."""
        asked = tuple(request for request, _reply in log)
        if asked != self.recording.transcript.requests[test.start : test.stop]:
            return
        if test.norm.is_timed or collection.bridge.meter.verdict or verdict is Verdict.NOT_GRADED:
            return
        asserted = issubclass(type(collection.report.error), AssertionError | pytest.fail.Exception)
        if (asserted or verdict is not Verdict.WRONG) and collection.is_pristine():
            replay.remember(self.exercise, test, log, verdict)

    def run_test(
        self, collection: Collection, test: Test, budget: Budget, independent: bool
    ) -> Verdict:
        item = _item(collection, test)
        if item is None:  # its file could not be imported with this student's module
            return Verdict.ERROR
        later = () if independent else (_item(collection, t) for t in self.todo)
        bridge = collection.bridge
        bridge.begin(self.session, budget, test.norm)
        following = next(filter(None, later), None)
        report = collection.run(item, following, rewind=independent, draws=test.draws)
        verdict = bridge.meter.verdict or _verdict(report, bridge.raised)
        is_failure = verdict in (Verdict.WRONG, Verdict.ERROR)
        doubtful = is_failure and (bridge.meter.refused or _wants_a_real_function(bridge))
        return Verdict.NOT_GRADED if doubtful else verdict


def _item(collection: Collection, test: Test) -> pytest.Function | None:
    # The id of a case may hold a value of the student's.
    return collection.items.get(test.id) or collection.cases.get(
        (test.id.partition("[")[0], test.case)
    )


def _wants_a_real_function(bridge: Bridge) -> bool:
    """The mirror of a test's function passes `isinstance`, but its `type` is another."""
    given = any(id(kind) in bridge.numbers for kind in (FunctionType, GeneratorType))
    return given and replay.tests_exact_types(bridge.session)


def _verdict(report: Report, raised: list[BaseException]) -> Verdict:
    if report.passed:
        return Verdict.PASSED
    return Verdict.ERROR if any(report.error is error for error in raised) else Verdict.WRONG
