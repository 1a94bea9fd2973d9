"""Programs that read `input()` and print.

A program is checked like a function, from what is typed to what is printed. This package holds only
what differs: its keys, its inputs, how outputs are compared, and which statements may be skipped.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.core.i18n import Catalogue
from grader.course.records import Course, Example, Exercise
from grader.kinds.function import Function
from grader.kinds.interface import Panel, lazy

if TYPE_CHECKING:
    from grader.kinds.function.self_check import Attempt
    from grader.sandbox.session import Code
    from grader.sandbox.statement import Statement

_ = Catalogue("program")


class Program(Function):
    spec = lazy("program.spec:ProgramSpec")
    build = lazy("program.spec:build")
    judge = lazy("program.judge:judge")
    verifier = lazy("program.verify:ProgramVerifier")
    comparer = lazy("program.compare:OutputComparer")
    finder = lazy("program.findings:ProgramFinder")
    arguments_strategy = lazy("program.typed:typed_strategy")
    run = lazy("program.running:run")
    runs_whole_file = True
    keeps_state = False

    def holding(
        self, code: "Code", statements: Sequence["Statement"], pauses: tuple[int, ...] = ()
    ) -> "Code":
        """`pauses` are the lines that only wait for Enter."""
        steps = tuple((s.source, s.line, s.idle) for s in statements)
        return replace(code, statements=(), program=(steps, pauses))

    def self_check_attempt(self, exercise: Exercise, case: Example) -> "Attempt":
        rules = {"rules": list(exercise.value_rules)} if exercise.value_rules else {}
        return "try_program", [case.returns[0], exercise.output], rules

    def examples(self, exercise: Exercise, lang: str, width: int) -> list[list[Panel]]:
        typed, prints = _("When this is typed:")[lang], _("the program prints:")[lang]
        return [
            [Panel(typed, x.call.source), Panel(prints, x.returns[0])] for x in exercise.examples
        ]

    def meaning(self, exercise: Exercise, name: str, written: str) -> object:
        """A file that holds no more than its stub did is blank."""
        from grader.reports.python_text import literal

        data = (f"{key} = {literal(value)}" for key, value in exercise.given.items())
        code = (part.source for part in exercise.provided)
        given = set("\n".join(["...", *exercise.stub_imports, *data, *code]).split("\n"))

        def rows(text: str) -> list[str]:
            code = (row.rstrip() for row in text.split("\n") if row.strip()[:1] not in "#")
            return [row for row in code if row not in given]

        return None if rows(written) in ([], rows(exercise.starter)) else written.strip()

    def blank(self, course: Course, exercise: Exercise, lang: str) -> str:
        from grader.reports.python_text import comment

        text = _("Write your program here. It runs once with what you type, then on each example.")
        return exercise.starter or f"{comment(text[lang])}\n..."


KIND = Program()
