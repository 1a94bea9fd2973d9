"""What students can run by themselves passes right solutions: the self-check and public tests."""

import re
import subprocess
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.core.errors import Problem
from grader.core.i18n import Catalogue
from grader.course.records import Solution
from grader.kinds.function.public import public_tests
from grader.kinds.function.verify import checker_of
from grader.kinds.verifier import Verifier, with_code

_ = Catalogue("authoring")

SELF_CHECK_SECONDS = 120
_IN_TURN = """
import pathlib, runpy
for source in {sources!r}:
    pathlib.Path({name!r}).write_bytes(source)
    runpy.run_path({name!r}, run_name="__main__")
"""


def self_check_faults(verifier: Verifier, solution: Solution) -> Iterator[Problem]:
    exercise = verifier.exercise
    if not (exercise.libraries and exercise.alternatives and _all_pass(verifier)):
        yield from faults_when_run(verifier, solution)


def faults_when_run(verifier: Verifier, solution: Solution, typed: str = "") -> Iterator[Problem]:
    options = ["-s" if verifier.exercise.libraries else "-S", verifier.file]
    output = _run(verifier, verifier.filled_stub(solution), options, typed)
    if not _passes(verifier, output):
        text = _(
            "The stub's self-check does not pass this right solution. If its result is valid "
            "too, add it to the example's `also`."
        )
        if checker_of(verifier).restart:
            text = _(
                "The stub's self-check does not pass this right solution. Unlike the grader, it "
                "does not undo what earlier calls and runs left. Write examples that hold "
                "whatever ran before, or reset the file in `provided`."
            )
        failures = re.findall(r"  \[(?:X|\.\.)\] .*(?:\n {7}.*)*", output)
        shown = "\n".join(failures or output.splitlines()[-4:])
        yield verifier.in_solution(solution, with_code(text, shown))


@lru_cache(maxsize=1)
def _all_pass(verifier: Verifier) -> bool:
    """A library may take a second to import, so the right solutions first share one process."""
    solutions = (verifier.exercise.reference, *verifier.exercise.alternatives)
    sources = [verifier.filled_stub(solution).encode() for solution in solutions]
    script = _IN_TURN.format(sources=sources, name=verifier.file)
    return _passes(verifier, _run(verifier, script, ["-s", verifier.file]), len(sources))


def _passes(verifier: Verifier, output: str, runs: int = 1) -> bool:
    marks = re.findall(r"  \[(OK|X|\.\.)\] ", output)  # The first may follow a program's prompt.
    due = runs * sum(
        len(e.examples) for e in verifier.parts.get(verifier.file, verifier.task).everything
    )
    raised = "Traceback (most recent call last)" in output
    return set(marks) <= {"OK"} and len(marks) >= due and not raised


def public_test_faults(verifier: Verifier) -> Iterator[Problem]:
    if not (files := public_tests(verifier.exercise)):
        return
    options = ["-m", "pytest", "-q", "--tb=line", "--disable-plugin-autoload", *files]
    output = _run(verifier, verifier.filled_stub(), options)
    if not re.search(r"^\d+ passed(?!.*error).*\Z", output.strip(), re.MULTILINE):
        text = _(
            "The public tests do not pass with the files that students get. Add to `files` the "
            "`conftest.py`, helper modules and data that they need."
        )
        causes = re.findall(r"^E +(.*)", output, re.MULTILINE) or output.splitlines()[-4:]
        group = next(g for g in verifier.exercise.groups if g.public and g.tests)
        yield verifier.problem(
            with_code(text, "\n".join(causes[:4])), *verifier.key_of_group(group.id)
        )


def _run(verifier: Verifier, source: str, options: list[str], typed: str = "") -> str:
    """Runs Python on the stub as a student would. It is the author's code, and needs no sandbox."""
    others = {file.name: file.data for file in verifier.other_parts()}
    with TemporaryDirectory(prefix="grader-verify-") as folder:
        for file, data in (verifier.stub | others | {verifier.file: source.encode()}).items():
            Path(folder, file).write_bytes(data)
        try:
            done = subprocess.run(
                [sys.executable, "-E", "-Xutf8", *options],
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
