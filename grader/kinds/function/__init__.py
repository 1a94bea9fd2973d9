"""Functions and classes. They are called in a sandbox, and their answers are compared outside it.

    spec, build ─> prepare/ (inputs, the reference's answers) ─> checks/, pytest/ ─> judge/

`verify/` holds what `grader verify` asks of such an exercise, and `new/` writes one from a
teacher's own files.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.course.records import Course, Exercise
from grader.kinds import kind_of
from grader.kinds.interface import Kind, Panel, lazy

if TYPE_CHECKING:
    from grader.kinds.function.checks.comparer import Comparer
    from grader.kinds.function.findings.visible import Finder
    from grader.kinds.function.prepare.checker import Checker
    from grader.kinds.function.prepare.inputs import StrategyMaker
    from grader.sandbox.interface import Sandbox
    from grader.sandbox.session import Code
    from grader.sandbox.statement import Statement


class Function(Kind):
    spec = lazy("function.spec:FunctionSpec")
    build = lazy("function.build:build")
    verifier = lazy("function.verify.verifier:FunctionVerifier")
    judge = lazy("function.judge.together:judge")
    blank = lazy("function.stub:blank")
    self_check = lazy("function.self_check:self_check")
    handouts = lazy("function.public:test_files")
    drafted_keys = lazy("function.new:drafted_keys")
    run = lazy("function.running:run")

    # A subclass replaces these, and `holding`, to check something other than functions.
    comparer: "type[Comparer]" = lazy("function.checks.comparer:Comparer")
    finder: "type[Finder]" = lazy("function.findings.visible:Finder")
    arguments_strategy: "StrategyMaker" = lazy("function.prepare.inputs:arguments_strategy")
    self_check_attempt = lazy("function.self_check:call_attempt")
    keeps_state = True  # One case can leave something behind for the next.

    def holding(self, code: "Code", statements: Sequence["Statement"]) -> "Code":
        """`code`, with an answer in it."""
        return replace(code, statements=tuple(statements))

    def examples(self, exercise: Exercise, lang: str, width: int) -> list[list[Panel]]:
        from grader.kinds.function.stub import panels

        return [panels(exercise, example, lang, width) for example in exercise.examples]

    def prepare(self, course: Course, exercise: Exercise, sandbox: "Sandbox") -> "Checker":
        from grader.kinds.function.checks.code import helpers_of
        from grader.kinds.function.prepare.checker import Checker

        return Checker(exercise, helpers_of(course, exercise), sandbox)


KIND = Function()


def function_kind(exercise: Exercise) -> Function:
    """The kind of an exercise that this package checks: `Function`, or a subclass."""
    kind = kind_of(exercise)
    assert isinstance(kind, Function)
    return kind
