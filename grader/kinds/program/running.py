"""The workspace tries a program on the public examples."""

from grader.kinds.function.running import try_examples
from grader.kinds.grading import program_alone
from grader.kinds.program import KIND
from grader.kinds.running import python
from grader.kinds.running.records import Outcome, Run
from grader.kinds.running.script import PageScript
from grader.python import File
from grader.python.reader import read
from grader.sandbox.session import Code


def run(run: Run) -> Outcome:
    return python.run(run, _examples)


def _examples(run: Run, script: PageScript, code: Code) -> Outcome:
    """The program is read as it is for grading, so that a final pause fails no example."""
    script.pieces(script.own)  # It raises if there is a syntax error.
    file = File(f"{run.exercise.id}.py", script.own.text.encode(errors="replace") or b"pass")
    program = read([file], program_alone(run.task, run.exercise), as_script=True)
    return try_examples(run, script, KIND.holding(code, program.statements, program.pauses), ())
