"""How `verify` examines a function exercise. The longer conditions are in the files beside it."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import get_args

from grader.core.errors import CourseError, Problem
from grader.core.i18n import Catalogue, Text, number
from grader.core.results import ExerciseResult
from grader.course.document import Key
from grader.course.records import Call, Exercise, Layout, Solution
from grader.kinds.function.checks.calls import Answer, read_answer
from grader.kinds.function.checks.code import helpers_of
from grader.kinds.function.checks.same_text import same_text
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.prepare.answers import Preparer
from grader.kinds.function.prepare.checker import Checker
from grader.kinds.function.prepare.records import Answers
from grader.kinds.function.verify import (
    adapters,
    also,
    cheats,
    checker_of,
    forbid_and_must_use,
    inputs,
    leaks,
    recorded,
    reference,
    self_check,
    speed,
)
from grader.kinds.function.verify.cheats import Cheat
from grader.kinds.function.verify.leaks import Bodies, bodies_of
from grader.kinds.verifier import Condition, Summary, Verifier, mark
from grader.kinds.verifier.handed_out import HandedOut

_ = Catalogue("authoring")


class FunctionVerifier(Verifier):
    reference_faults = reference.faults
    public_test_faults = self_check.public_test_faults

    @property
    def checker(self) -> Checker:
        return checker_of(self)

    @classmethod
    def conditions(cls, exercise: Exercise) -> dict[str, Condition]:
        found: dict[str, Condition] = {}
        if reference.promised(exercise):
            found["statement"] = reference.statement_faults
        if exercise.forbid:
            found["rules"] = forbid_and_must_use.faults
        if exercise.accept and any(example.call.subscripts for example in exercise.examples):
            found["also"] = also.parts
        if any(mistake.adapter for mistake in exercise.mistakes):
            found["adapters"] = adapters.adapters
        if any(group.speed for group in exercise.groups):
            found["speed"] = speed.margin
        if exercise.starter:
            found["starter"] = FunctionVerifier.starter_faults
        return found | {"inputs": inputs.inputs}

    def remarks(self, condition: str) -> Iterable[Problem]:
        if condition == "starter":
            return self._starter_remarks()
        if condition == "speed":
            return speed.remarks(self)
        if condition == "rules":
            return forbid_and_must_use.remarks(self)
        if condition == "constants":
            return self._weak_tests()
        return reference.remarks(self) if condition == "reference" else ()

    def _score(self, solution: Solution) -> float:
        """What the checks give. A hand-in may get less, for breaking a rule or being untouched."""
        with self.checker.session(solution) as session:
            return CheckRun(self.checker, session).run().score

    def _starter_score(self) -> float:
        """An untouched starter gets 0. This is what it earns once any small change is made."""
        return self._score(Solution(self.exercise.path, self.exercise.starter))

    def starter_faults(self) -> Iterator[Problem]:
        if self._starter_score() == self.exercise.points:
            text = _("The starter gets full marks. Add a check that its blank or its bug fails.")
            yield self.problem(text, "starter")

    def _starter_remarks(self) -> Iterator[Problem]:
        if score := self._starter_score():
            text = _(
                "After any small change, the starter gets {score}/{out_of}.",
                score=number(score),
                out_of=number(self.exercise.points),
            )
            yield self.problem(text, "starter")

    def self_check_faults(self, solution: Solution) -> Iterator[Problem]:
        return self_check.self_check_faults(self, solution)

    def example_faults(self) -> Iterator[Problem]:
        return also.whole_answers(self)

    def cheats(self) -> Iterator[tuple[Text, ExerciseResult]]:
        """A pytest suite is worth what pytest counts, and one of its tests alone is often easy to
        pass. So points from such tests fail the exercise only if they make a full mark."""
        tests_only = {
            g.id for g in self.exercise.groups if g.tests and not g.hidden and g.generate is None
        }
        for answer, result in self._graded_cheats:
            earning = {group.id for group in result.groups if group.score}
            if result.score == result.max_score or not earning <= tests_only:
                yield answer, result

    def _weak_tests(self) -> Iterator[Problem]:
        answer, best = max(
            self._graded_cheats, key=lambda cheat: cheat[1].score or 0, default=(None, None)
        )
        if best and (earning := [group.id for group in best.groups if group.score]):
            text = _(
                "{answer} gets {mark}, from {groups}, as it would under pytest.",
                answer=answer,
                mark=mark(best),
                groups=", ".join(f"`{id}`" for id in earning),
            )
            yield self.problem(text, *self.key_of_group(earning[0]))

    @cached_property
    def _graded_cheats(self) -> list[tuple[Text, ExerciseResult]]:
        found = []
        for cheat in self._constants():
            # If it earns nothing even with the examples hard-coded, it earns nothing without.
            if not self._score(learnt := self._cheating(cheat, by_heart=True)):
                continue
            if (result := self.grade(plain := self._cheating(cheat, by_heart=False))).score:
                found.append((_("The constant answer `{code}`", code=cheat.shown), result))
            if learnt != plain:
                text = _("Hard-coding the public examples, then `{code}`,", code=cheat.shown)
                found.append((text, self.grade(learnt)))
        return found

    def _constants(self) -> list[Cheat]:
        exercise, expected = self.exercise, self.checker.prepared.expected
        answers = map(read_answer, expected.visible + expected.hidden)
        unchecked = "print(" in exercise.reference.source and not (
            exercise.printing or exercise.test_files
        )
        if unchecked and all(answer == Answer() for answer in answers):
            # Every constant would get full marks, and more cases would not help.
            text = _(
                "The reference prints and returns nothing, but what it prints is not checked. Give "
                "an example `prints`, in place of `returns`."
            )
            raise CourseError([self.problem(text, "examples")])
        return cheats.constants(self.checker)

    def _cheating(self, cheat: Cheat, by_heart: bool) -> Solution:
        return cheats.solution_for(self.checker, cheat, by_heart=by_heart)

    def key_of_group(self, id: str) -> Key:
        checks = "generate", "hidden", "tests", "speed", "chance"
        return next(((key,) for key in checks if key in self.exercise.lines), ("groups", id))

    def leaks(self, handed_out: HandedOut) -> Iterator[Problem]:
        return leaks.leaks(self.exercise, handed_out, self._secret)

    def _secret(self, tree: ast.Module) -> Bodies:
        names = self.exercise.names
        return bodies_of([n for n in tree.body if getattr(n, "name", None) in names])

    def arguments_of(self, call: Call) -> tuple[object, ...] | None:
        """None if the call does not give every parameter that `requires` could name."""
        rest = self.exercise.parameters[len(call.args) :]
        if call.function != self.exercise.entry or not call.kwargs.keys() >= set(rest):
            return None
        return (*call.args, *(call.kwargs[name] for name in rest))

    def survives(self, mutant: Solution) -> bool:
        """It runs the checks of a real grading, without the search for a hint."""
        with self.checker.session(mutant) as session:
            return not CheckRun(self.checker, session).until_failure().failed

    def remedy(self, survivor: Solution) -> Text:
        if not (self._prints() and (layout := self._layout_that_tells(survivor))):
            return super().remedy(survivor)
        return _(
            "It changes only the layout of what is printed. If that matters, write "
            "`output: {layout}`. If it does not, say why in `{file}`:",
            layout=layout,
            file=self.exercise.path,
        )

    def _layout_that_tells(self, mutant: Solution) -> Layout | None:
        """The most lenient `output` under which this mutant would lose marks."""
        with self.checker.session(mutant) as session:
            check_run = CheckRun(self.checker, session).run()
            lines = (*check_run.lines, *check_run.hidden_lines)
        due = (*self.checker.visible.lines, *self.checker.hidden.lines)
        pairs = [
            (read_answer(a), read_answer(b)) for a, b in zip(lines, due, strict=False) if a != b
        ]
        layouts: tuple[Layout, ...] = get_args(Layout)
        for layout in layouts[layouts.index(self.exercise.output) + 1 :]:
            if layout == "drawing" and any(self._ink(got) != self._ink(due) for got, due in pairs):
                continue  # The mutant prints other characters, and not only another shape.
            if not all(self._prints_alike(got, expected, layout) for got, expected in pairs):
                return layout
        return None

    def _prints(self) -> bool:
        return bool(self.exercise.printing)

    def _ink(self, answer: Answer) -> str:
        return "".join(answer.output.split())

    def _prints_alike(self, got: Answer, expected: Answer, layout: Layout) -> bool:
        return same_text(got.output, expected.output, self.exercise.tolerance, layout)

    def summary(self, afresh: bool) -> Summary:
        """The wrong solutions are left out, because the condition `mistakes` already runs each of
        them twice: one gets its hint only if it answers as it did the first time."""
        if afresh:
            helpers = helpers_of(self.course, self.exercise)
            prepared = Preparer(self.exercise, helpers, self.grader.sandbox).first_run()
        else:
            prepared = self.checker.prepared.first_run or self.checker.prepared
        tests = prepared.recording.tests if prepared.recording else ()
        return {
            (_("other inputs"), ("generate",)): [case.arguments for case in prepared.visible.cases],
            (_("other expected answers"), ()): _values(prepared.expected),
            (_("other tests"), ("tests",)): [test.id for test in tests],
        }

    def groups_whose_tests_pass(self) -> list[bool]:
        recording = recorded(self)
        ran = (recording.groups.get(group.id, ()) for group in self.exercise.groups)
        return [bool(tests) and recording.faults.keys().isdisjoint(tests) for tests in ran]

    def drawn_results(self) -> list[object] | None:
        visible, examples = self.checker.visible, dict(self.checker.prepared.examples)
        pairs = zip(visible.cases, visible.lines, strict=True)
        drawn = [read_answer(line) for case, line in pairs if case not in examples]
        return None if any(answer.error for answer in drawn) else [a.value for a in drawn]


def _values(answers: Answers) -> list[object]:
    return [(a.value, a.output) for a in map(read_answer, answers.visible + answers.hidden)]
