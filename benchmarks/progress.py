"""Batches and everyday commands, beside version 0.2.0. Each version has its own bundled course."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from benchmarks import submissions
from benchmarks.classroom import moodle_zip
from benchmarks.grading import scores
from benchmarks.release import Command, in_turn, no_slower
from benchmarks.timing import GRADER, batch, command, row, seconds, write_class
from grader import open_course
from grader.core.paths import BUNDLED


def batches(work: Path, seed: int) -> None:
    classes = (submissions.make(1000, seed + n) for n in count())
    _compare("`batch`, 1,000 `kppv` files", work / "usual", "kppv", classes, 3, 1.5)
    plain = _without_findings(work / "course")
    _compare("The same, with `findings: false`", work / "plain", "kppv", classes, 3, course=plain)
    classes = (submissions.make_varied(500, seed + n) for n in count())
    _compare("`batch`, 500 `kppv` files of the varied mix", work / "varied", "kppv", classes, 1)


def _without_findings(course: Path) -> Path:
    """A copy of the bundled course that, like 0.2.0, does not look for the line at fault."""
    for folder in ("exercises", "solutions"):
        shutil.copytree(BUNDLED / folder, course / folder)
    for exercise in open_course(course).task("kppv").exercises:
        if exercise.findings:
            with open(course / exercise.path, "a", encoding="utf-8") as file:
                file.write("findings: false\n")
    return course


def scikit_learn(work: Path, seed: int) -> None:
    if not find_spec("sklearn"):
        return row("scikit-learn exercise", "not installed")
    source = (BUNDLED / "solutions" / "scikit.py").read_text(encoding="utf-8")
    classes = ([f"{source}# {seed} {run} {n}\n" for n in range(100)] for run in count())
    _compare("`batch`, 100 scikit-learn files", work / "class", "scikit", classes, 1, 2)
    (work / "one.py").write_text(source, encoding="utf-8")
    check = _timed("check", work / "one.py", "--exercise", "scikit")
    return no_slower("`check`, scikit-learn exercise", *in_turn(check, 3))


def _compare(
    name: str,
    work: Path,
    id: str,
    classes: Iterator[list[str]],
    runs: int,
    target: float = 0,
    course: Path = BUNDLED,
) -> None:
    """Each run grades new files, so that no search for a faulty line is found in the cache.
    `course` is the present version's."""
    work.mkdir()
    folders = [work / f"files{n}" for n in range(runs + 1)]
    write_class(folders[0], next(classes)[:40])
    sizes = [len(write_class(folder, next(classes))) for folder in folders[1:]]
    waiting = iter(enumerate(folder for folder in folders for _version in range(2)))

    def time(grader: Command) -> float:
        number, files = next(waiting)
        options = ("--course", course) if grader == GRADER else ()
        return batch(files, work / f"out{number}", *options, exercise=id, grader=grader).seconds

    in_turn(time, 1)  # This fills both caches.
    now, then = in_turn(time, runs)
    for out in (work / "out2", work / "out3"):
        marks = scores(out)
        if marks.count(max(marks)) != (sizes[0] // 2 if id == "kppv" else sizes[0]):
            raise SystemExit("Only the right files should have full marks, in both versions.")
    measured = f"{sizes[0] / now:.0f} a second: {then / now:.2f} × 0.2.0"
    row(name, measured, *((f"{target} ×", then >= target * now) if target else ()))


def commands(work: Path, seed: int) -> None:
    runs: dict[str, list[object]] = {
        "`--help`": ["--help"],
        "`list`": ["list"],
        "`stub`": ["stub", "kppv", "--out", work / "stub"],
    }
    for name, arguments in runs.items():
        in_turn(_timed(*arguments), 1)
        no_slower(name, *in_turn(_timed(*arguments), 9))
    files = write_class(work / "files", submissions.make(21, seed))
    unseen = (file for file in files for _version in range(2))

    def check(grader: Command) -> float:
        return _timed("check", next(unseen), "--exercise", "kppv")(grader)

    in_turn(check, 1)
    no_slower("`check`, warm, median of 20 new files", *in_turn(check, 20))
    numbers = count()

    def grade_zip(grader: Command) -> float:
        number = next(numbers)
        source = work / f"class{number}.zip"
        source.write_bytes(moodle_zip(submissions.make(35, seed + number // 2)))
        return batch(source, work / f"out{number}", grader=grader).seconds

    in_turn(grade_zip, 1)
    no_slower("`batch`, a new Moodle zip of 35 students", *in_turn(grade_zip, 5))


def _timed(*arguments: object) -> Callable[[Command], float]:
    return lambda grader: seconds(partial(command, *arguments, statuses=(0, 1), grader=grader))
