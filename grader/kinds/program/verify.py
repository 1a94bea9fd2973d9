"""A program under examination."""

import ast
from collections.abc import Iterator

from grader.core.errors import Problem
from grader.core.i18n import Catalogue
from grader.course.records import Call, Layout, Solution
from grader.kinds.function.checks.calls import Answer, read_answer
from grader.kinds.function.verify.cheats import Cheat, feigned_uses, likely_answers
from grader.kinds.function.verify.leaks import Bodies
from grader.kinds.function.verify.self_check import faults_when_run
from grader.kinds.function.verify.verifier import FunctionVerifier
from grader.kinds.program.output import is_output, same_output
from grader.reports.show import show

_ = Catalogue("authoring")


class ProgramVerifier(FunctionVerifier):
    def example_faults(self) -> Iterator[Problem]:
        for index, (case, line) in enumerate(self.checker.prepared.examples):
            stated = self.exercise.examples[index].returns[0]
            if not self.checker.comparer.agrees([stated], read_answer(line).value, case):
                text = _(
                    "A program that prints just this would be refused, because the reference "
                    "prints more. Give its prompts to `input()`, not to `print()`."
                )
                yield self.problem(text, "examples", index, "prints")

    def self_check_faults(self, solution: Solution) -> Iterator[Problem]:
        """The program runs once before its self-check. The first example says what to type."""
        for example in self.exercise.examples[:1]:
            yield from faults_when_run(self, solution, example.call.source)

    def _secret(self, tree: ast.Module) -> Bodies:
        return [tree.body]

    def arguments_of(self, call: Call) -> tuple[str]:
        return (call.source,)

    def _constants(self) -> list[Cheat]:
        printed = dict.fromkeys(
            ["", *("".join(answer.value) for answer in likely_answers(self.checker))]
        )
        prints = [Cheat(f"print({show(text, 60)})", f"print({text!r})") for text in printed]
        cheats = [*prints, Cheat("print(input())", "print(typed)")]
        if rules := self.exercise.value_rules:
            # These values cost nothing when they are not the answer.
            free = " ".join(f"{value:g}" for value in rules.may_print)
            cheats.append(Cheat(f"print(input(), {free!r})", f"print(typed, {free!r}, typed)"))
        return cheats

    def _cheating(self, cheat: Cheat, by_heart: bool) -> Solution:
        examples = self.checker.prepared.examples if by_heart else ()
        outputs = {case.arguments[0][0]: read_answer(line).value for case, line in examples}
        source = (
            f"import sys\ntyped, known = sys.stdin.read(), {outputs!r}\n"
            f"if typed in known:\n    print(*known[typed])\nelse:\n    {cheat.code}\n"
        )
        return Solution(self.exercise.reference.path, feigned_uses(self.exercise) + source)

    def survives(self, mutant: Solution) -> bool:
        """Where only values count, a mutant that changes a text or drops a `print` may be right."""
        if not super().survives(mutant):
            return False
        ours, theirs = self.exercise.reference.source, mutant.source
        rewords = "XXX" in theirs or theirs.count("print(") < ours.count("print(")
        return not (self.exercise.value_rules and rewords and self._layout_that_tells(mutant))

    def _prints(self) -> bool:
        return not (self.exercise.accept or self.exercise.value_rules)

    def _ink(self, answer: Answer) -> str:
        return "".join("".join(answer.value).split()) if is_output(answer.value) else ""

    def _prints_alike(self, got: Answer, expected: Answer, layout: Layout) -> bool:
        return same_output(got.value, expected.value, self.exercise.tolerance, layout)
