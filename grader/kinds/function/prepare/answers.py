"""Works out an exercise's inputs, and what its reference and its wrong solutions answer."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from grader.core.errors import CourseError, Problem
from grader.core.i18n import Catalogue
from grader.course.records import Call, Example, Exercise, Group, Solution
from grader.kinds.function import measured, sequences
from grader.kinds.function import pytest as suites
from grader.kinds.function.checks.calls import (
    Batch,
    Case,
    Interrupted,
    Line,
    read_answer,
    with_values,
)
from grader.kinds.function.checks.code import SolutionRunner
from grader.kinds.function.checks.oracle import Oracle
from grader.kinds.function.prepare.records import Answers, Prepared, WrongSolution
from grader.kinds.function.prepare.repeatability import check_repeatable, restart_for
from grader.kinds.function.prepare.soundness import (
    check_examples,
    check_loaded,
    check_measured,
    check_reference,
    check_volume,
)
from grader.kinds.function.prepare.ties import without_ties
from grader.kinds.function.pytest.problems import FaultyTests
from grader.sandbox.interface import Budget, Sandbox
from grader.sandbox.session import Session

_ = Catalogue("function")

# Students' code runs with the seed 0. The author's gets another, since `chance` compares the two
# samples and needs them to be independent.
AUTHORS_SEED = 1000
WIDER = 10  # A wrong solution that passes the usual inputs is tried on this many times more.


class Preparer(SolutionRunner):
    def __init__(self, exercise: Exercise, helpers: dict[str, Solution], sandbox: Sandbox) -> None:
        super().__init__(exercise, helpers, sandbox)
        self.examples = [
            self.comparer.case_of(exercise.groups[-1].id, e.call) for e in exercise.examples
        ]
        self.sequences: dict[Case, sequences.Steps] = {}
        self.ruled_out: dict[str, str] = {}

    def prepare(self) -> Prepared:
        """Raises CourseError if the exercise could not mark fairly."""
        first = prepared = self.first_run()
        check_repeatable(self, first)
        known = self._wrong_solutions(first)
        if extra := self._counterexamples(known):
            prepared = self._with_reference([*first.visible.cases, *extra], first.recording)
            known = self._wrong_solutions(prepared)
        return replace(prepared, wrong_solutions=tuple(known), first_run=first if extra else None)

    def first_run(self) -> Prepared:
        """The inputs and the reference's answers, before any wrong solution is run."""
        exercise = self.exercise
        if exercise.libraries:  # A missing one must raise Unavailable before inputs are drawn.
            self.sandbox.start(exercise.libraries, {}).close()
        visible = [*self.examples, *self._listed(public=True), *self._generated()]
        self.restart = restart_for(self, [*visible, *self._listed(public=False)])
        prepared = self._with_reference(visible, None)
        with self.session(exercise.reference) as session:
            stated = [with_values(example, session) for example in exercise.examples]
        check_examples(self.comparer, stated, [line for _case, line in prepared.examples])
        return prepared

    def answers(
        self, solution: Solution, prepared: Prepared, oracle: Oracle | None = None
    ) -> Answers | None:
        """None if it loops or crashes. If `oracle` finds a wrong answer, no test is run."""
        with self.session(solution) as session:
            try:
                visible = self.run(session, prepared.visible)
                hidden = self.run(session, prepared.hidden)
                lines = self._measure(solution, prepared.measured)
            except Interrupted:
                return None
            failing: frozenset[str] = frozenset()
            if prepared.recording and not (oracle and oracle.wrong(visible)):
                failing = suites.failures(self.exercise, prepared.recording, session)
            return Answers(visible, hidden, failing, lines)

    def _measure(self, solution: Solution, batch: Batch) -> tuple[Line, ...]:
        with self.session(solution) as session:
            session.code = replace(session.code, seed=AUTHORS_SEED)
            return self.run(session, batch, measured.TIME_FACTOR)

    @contextmanager
    def _reference_must_finish(self) -> Iterator[None]:
        try:
            yield
        except Interrupted as stop:
            text = _(
                "The reference was stopped ({reason}). Correct it, draw smaller inputs, or raise "
                "`seconds`.",
                reason=stop.reason,
            )
            problem = Problem(self.exercise.reference.path, stop.line or 1, text)
            raise CourseError([problem]) from None

    def public_examples(self, most_drawn: int) -> tuple[Example, ...]:
        """The cases of the public groups, with the reference's answers. It runs no pytest file, so
        any thread may call it."""
        exercise, cases, calls = self.exercise, [], []
        groups = [group for group in exercise.groups if group.public]
        draws = any(group.generate is not None for group in groups)
        generated = sorted(self._generated(), key=_size) if draws else []
        for group in groups:
            drawn = [self._as_call(case) for case in generated if case.group == group.id]
            for call in filter(None, (*group.hidden, *drawn[:most_drawn])):
                calls.append(call)
                cases.append(self.comparer.case_of(group.id, call))
        self.restart = restart_for(self, cases)
        with self.session(exercise.reference) as session:
            session.reload()
            lines = self._reference(session, Batch.of(cases))
        return tuple(filter(None, map(self.comparer.example_of, calls, map(read_answer, lines))))

    def _as_call(self, case: Case) -> Call | None:
        if steps := self.sequences.get(case):
            return Call(case.arguments[0][0], 0, callee=steps[-1].callee)
        return self.comparer.call_of(case)

    def _listed(self, public: bool) -> list[Case]:
        groups = (group for group in self.exercise.groups if group.public == public)
        return [self.comparer.case_of(g.id, call) for g in groups for call in g.hidden]

    def _generated(self, times: int = 1) -> list[Case]:
        if all(group.generate is None for group in self.exercise.groups):
            return []
        from grader.kinds.function.prepare.inputs import generated_cases

        ruled_out = self.ruled_out if times == 1 else {}
        cases = generated_cases(
            self.exercise, self.solutions, self._sequence_cases, times, ruled_out
        )
        return without_ties(self, cases, times)

    def _sequence_cases(self, group: Group, count: int) -> list[Case]:
        from grader.kinds.function.sequences.draw import drawn_sequences

        exercise = self.exercise
        drawn = drawn_sequences(exercise, group, self.solutions, count)
        budget = Budget(WIDER * exercise.seconds)
        with self.session(exercise.reference) as session, self._reference_must_finish():
            played = sequences.cases_of(self.comparer, group.id, drawn, session, budget)
        found = {case: steps for cases in played for case, steps in cases.items()}
        if not found:
            raise ValueError("no call satisfies its precondition")
        self.sequences |= found
        return list(found)

    def _with_reference(self, cases: list[Case], recording: suites.Recording | None) -> Prepared:
        exercise = self.exercise
        visible = Batch.of(sorted(cases, key=_size))
        hidden = Batch.of(self._listed(public=False))
        with self.session(exercise.reference) as session:
            session.reload()
            expected = Answers(self._reference(session, visible), self._reference(session, hidden))
            check_volume(exercise, expected)
            if recording is None and any(group.tests for group in exercise.groups):
                session.reload()
                recording = suites.record(exercise, session)
                if recording.faults:
                    raise FaultyTests(recording.faults)
        measures = Batch.of(measured.cases_of(exercise))
        with self._reference_must_finish():
            expected = replace(expected, measured=self._measure(exercise.reference, measures))
        check_measured(exercise, measures.cases, expected.measured)
        lines = dict(zip(visible.cases, expected.visible, strict=True))
        return Prepared(
            measured=measures,
            restart=self.restart,
            sequences={case: self.sequences[case] for case in cases if case in self.sequences},
            visible=visible,
            hidden=hidden,
            recording=recording,
            expected=expected,
            wrong_solutions=(),
            examples=tuple((case, lines[case]) for case in self.examples),
            ruled_out=self.ruled_out,
        )

    def _reference(self, session: Session, batch: Batch) -> tuple[Line, ...]:
        with self._reference_must_finish():
            lines = self.run(session, batch)
        check_loaded(self.exercise, session)
        check_reference(self.comparer, batch.cases, lines)
        return lines

    def _wrong_solutions(self, prepared: Prepared) -> list[WrongSolution]:
        oracle = None
        # Without generated inputs, the visible cases are too few to recognise a mistake by.
        if any(group.generate is not None for group in self.exercise.groups):
            oracle = Oracle(self.comparer, prepared.visible.cases, prepared.expected.visible)
        known = []
        for mistake in self.exercise.mistakes:
            for solution in mistake.solutions:
                if answers := self.answers(solution, prepared, oracle):
                    wrong = oracle.wrong(answers.visible) if oracle else ()
                    known.append(WrongSolution(mistake, solution, answers, wrong))
        return known

    def _counterexamples(self, known: list[WrongSolution]) -> list[Case]:
        """For each wrong solution that no check has caught, the smallest input that it fails."""
        missed = [k for k in known if not (k.wrong or k.answers.failing_tests or _is_slow(k))]
        cases = sorted(self._generated(WIDER), key=_size) if missed else []
        if not cases:
            return []
        solutions = self.exercise.reference, *(k.solution for k in missed)
        batch = Batch.of(cases)
        try:
            right, *others = [self.run_alone(solution, batch, WIDER) for solution in solutions]
        except Interrupted:
            return []
        oracle = Oracle(self.comparer, cases, right)
        return [cases[index] for lines in others for index in oracle.wrong(lines)[:1]]


def _is_slow(known: WrongSolution) -> bool:
    return any(measured.speed.ran_out(read_answer(line)) for line in known.answers.measured)


def _size(case: Case) -> int:
    return len(repr(case.arguments))
