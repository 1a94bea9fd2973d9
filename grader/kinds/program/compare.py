"""How a program's output is judged and shown."""

from typing import Any

from msgspec.structs import replace

from grader.core.i18n import Catalogue, Text
from grader.core.results import Replay
from grader.course.records import Call, Example
from grader.kinds.function.checks.calls import Answer, Case
from grader.kinds.function.checks.comparer import Agreement, Comparer
from grader.kinds.function.checks.same_text import BY_WORDS, same_text
from grader.kinds.function.checks.text_difference import compared
from grader.kinds.program.output import is_output, readings, same_output, with_prompts
from grader.kinds.program.values import values_of
from grader.reports.show import MAX_SHOWN, show_block
from grader.sandbox.guest import PROGRAM
from grader.sandbox.session import Raised

_ = Catalogue("program")

MOST_LISTED = 12


def _listed(values: list[Any]) -> str:
    shown = ", ".join(f"`{str(value)[:40]}`" for value in values[:MOST_LISTED])
    return shown + "…" * (len(values) > MOST_LISTED)


class OutputComparer(Comparer):
    """A case is the text that is typed. An answer is the list of what is printed before the first
    line is read, between two lines, and after the last."""

    reads_prompts = True

    def case_of(self, group: str, call: Call) -> Case:
        return Case.of(group, PROGRAM, (call.source,), {})

    def call_of(self, case: Case) -> Call:
        return Call(str(case.arguments[0][0]), 0)

    def example_of(self, call: Call, answer: Answer) -> Example:
        return Example(call, ("".join(answer.value),))

    def stated(self, example: Example) -> list[Answer]:
        return [Answer([printed]) for printed in example.returns]

    def asked_for(self, error: Raised) -> str:
        """A program is never asked to raise."""
        return ""

    def replay(self, case: Case) -> Replay:
        return Replay(typed=tuple(case.arguments[0][0].splitlines()))

    def plain(self, value: Any) -> Any:
        return "".join(value)

    def agrees(self, got: Any, expected: Any, case: Case) -> bool:
        exercise, typed = self.exercise, case.arguments[0][0]
        examples = "\n".join(example.returns[0] for example in exercise.examples)
        layout, rules = exercise.output, exercise.value_rules
        if same_output(got, expected, exercise.tolerance, layout, typed, examples, rules):
            return True
        texts = readings(got, expected, typed) if self.accept and is_output(got) else ()
        return any(self._accepts(text, "".join(expected), case) for text in texts)

    def mark(self, got: Answer, expected: Answer, case: Case) -> Agreement:
        """On the screen, `input("Too low. Try again: ")` shows a result as `print` does. So an
        output that is wrong without its prompts is read again with them, but only where the
        reference prints something: elsewhere, the 0 of `(0 to stop)` could pass for a result."""
        mark = super().mark(got, expected, case)
        if mark is Agreement.WRONG and is_output(got.value) and is_output(expected.value):
            places = (index for index, part in enumerate(expected.value) if part.strip())
            prompts = {i: got.prompts[i] for i in places if type(got.prompts.get(i)) is str}
            if prompts:
                shown = replace(got, value=with_prompts(got.value, prompts))
                return super().mark(shown, expected, case)
        return mark

    def is_stated(self, got: Any, stated: Any) -> bool:
        return same_output(got, [stated], self.exercise.tolerance, self.exercise.output)

    def show_case(self, case: Case) -> str:
        return "\n".join(f"input() → {line}" for line in case.arguments[0][0].splitlines())

    def show_example(self, example: Example) -> str:
        return self.show_case(self.case_of("", example.call))

    def show_result(self, value: Any) -> str:
        return "".join(value).rstrip()[:MAX_SHOWN] if is_output(value) else show_block(value)

    def contrast(self, got: Any, expected: Any) -> tuple[str, str, Text]:
        tolerance, layout = self.exercise.tolerance, self.exercise.output
        rules = self.exercise.value_rules
        if rules and is_output(got) and (due := values_of("".join(expected), rules.keywords)):
            found = values_of("".join(got), rules.keywords)
            text = _(
                "The values to print are {expected}, in this order, and no other. Your program "
                "prints {got}.",
                expected=_listed(due),
                got=_listed(found) if found else _("no value"),
            )
            return self.show_result(got), self.show_result(expected), text
        if layout in BY_WORDS or not is_output(got):
            text = _("The output is not the one expected.")
            return self.show_result(got), self.show_result(expected), text
        # If the reference prints only at the end, what comes before is prompts. But if the end is
        # right, the mistake is in what comes before.
        ends_right = same_text(got[-1], expected[-1], tolerance, layout)
        parts = got if ends_right or any(expected[:-1]) or not got[-1] else got[-1:]
        return compared("".join(parts), "".join(expected), tolerance, layout)
