"""Right answers get full marks, and the stub's self-check agrees."""

import ast
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.authoring.pupil import is_future, pupil_file
from grader.authoring.trial import Trial, mark, what_failed, with_code
from grader.checks.show import show
from grader.course.records import Solution
from grader.errors import Problem
from grader.i18n import Catalogue
from grader.results import Verdict

_ = Catalogue("authoring")

SELF_CHECK = 'if __name__ == "__main__":  # grader: self-check'
SELF_CHECK_SECONDS = 120


def remarks(trial: Trial) -> tuple[Problem, ...]:
    if trial.task.is_assignment or trial.exercise.calculation:
        return ()
    recording = trial.checker.prepared.recording
    return recording.remarks if recording else ()


def reference(trial: Trial) -> Iterator[Problem]:
    for exercise in trial.task.exercises:
        if not exercise.calculation:
            recording = trial.grader.checker(exercise).prepared.recording
            yield from recording.problems if recording else ()
    for result in trial.hand_in(pupil_file(trial.task)).exercises:
        if result.verdict is Verdict.PASSED:
            continue
        if trial.task.is_assignment:
            text = _(
                "With all the references in one file, `{id}` gets {mark}. Correct it, or list "
                "the exercises in another order.",
                id=result.id,
                mark=mark(result),
            )
            yield trial.problem(with_code(text, what_failed(result)), "exercises")
        else:
            text = _(
                "Handed in by a student, the reference gets {mark}. It must obey `forbid`, and "
                "always give the same answers.",
                mark=mark(result),
            )
            yield trial.in_solution(trial.exercise.reference, with_code(text, what_failed(result)))


def examples(trial: Trial) -> Iterator[Problem]:
    """Each result that the statement calls valid is accepted."""
    exercise, comparer = trial.exercise, trial.checker.comparer
    for index, example in enumerate(exercise.examples):
        case, expected = trial.expected(example.call)
        if exercise.kind == "program":
            if not comparer.agrees([example.returns[0]], expected, case):
                text = _(
                    "A program that prints just this would be refused, because the reference "
                    "prints more. Give its prompts to `input()`, not to `print()`."
                )
                yield trial.problem(text, "examples", index, "prints")
            continue
        for place, stated in enumerate(example.returns):
            if example.call.subscripts:  # `accept` needs a whole answer, which is not stated
                accepted = bool(exercise.accept) or place == 0
            else:
                accepted = comparer.agrees(stated, expected, case)
            if not accepted:
                text = _(
                    "The example calls `{value}` valid, but grading refuses it. Remove it, or "
                    "have an `accept` function take it.",
                    value=show(stated, 200),
                )
                yield trial.problem(text, "examples", index, "also", place - 1)
    yield from _self_check(trial, exercise.reference)


def alternatives(trial: Trial) -> Iterator[Problem]:
    for solution in trial.exercise.alternatives:
        results = (trial.grade(solution, student) for student in ("", *trial.variants))
        if result := next((r for r in results if r.verdict is not Verdict.PASSED), None):
            text = _(
                "This right solution gets {mark}. Correct it, or make the checks fair to it "
                "(`accept`, `tolerance`, `requires`).",
                mark=mark(result),
            )
            yield trial.in_solution(solution, with_code(text, what_failed(result)))
        else:
            yield from _self_check(trial, solution)


def _self_check(trial: Trial, solution: Solution) -> Iterator[Problem]:
    exercise = trial.exercise
    if exercise.kind == "program" and not exercise.examples:
        return  # nothing is known that could be typed
    output = _run(trial, _filled_stub(trial, solution))
    marks = re.findall(r"^  \[(OK|X|\.\.)\] ", output, re.MULTILINE)
    due = sum(len(e.examples) for e in trial.task.everything)
    if marks != ["OK"] * due or "Traceback (most recent call last)" in output:
        text = _(
            "The stub's self-check does not pass this right solution. If its result is valid "
            "too, add it to the example's `also`."
        )
        failures = re.findall(r"^  \[(?:X|\.\.)\] .*(?:\n {7}.*)*", output, re.MULTILINE)
        shown = "\n".join(failures or output.splitlines()[-4:])
        yield trial.in_solution(solution, with_code(text, shown))


def _filled_stub(trial: Trial, solution: Solution) -> str:
    start, marker, end = trial.stub_source.rpartition(SELF_CHECK)
    body = ast.parse(pupil_file(trial.task, solution)).body
    futures = [ast.unparse(node) for node in body if is_future(node)]
    work = [ast.unparse(node) for node in body if not is_future(node)]
    return "\n".join([*futures, start, *work, marker + end])


def _run(trial: Trial, source: str) -> str:
    """As a student would. It is the author's code, so it needs no sandbox."""
    exercise, name = trial.exercise, f"{trial.task.id}.py"
    typed = exercise.examples[0].call.source if exercise.kind == "program" else ""
    options = ["-I", "-Xutf8"] if exercise.libraries else ["-I", "-S", "-Xutf8"]
    with TemporaryDirectory(prefix="grader-verify-") as folder:
        for file, data in (trial.stub | {name: source.encode()}).items():
            Path(folder, file).write_bytes(data)
        try:
            done = subprocess.run(
                [sys.executable, *options, name],
                cwd=folder,
                input=typed,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=SELF_CHECK_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return "TimeoutExpired"
    return done.stdout + done.stderr
