"""Finds answers that were worked from other numbers than those that they are graded with."""

import ast
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from grader.core.errors import GraderError, InputError
from grader.core.i18n import Catalogue, Text
from grader.core.names import name_key
from grader.core.secret import existing_secret
from grader.course.records import Exercise, Task
from grader.kinds import personalise
from grader.kinds.calculation.reading import is_blank
from grader.kinds.calculation.reading import read as read_answer
from grader.kinds.calculation.records import calculation_of
from grader.kinds.calculation.running_solutions import key_of
from grader.kinds.calculation.steps import agrees
from grader.kinds.grading import Grading, HandIn
from grader.python import Header
from grader.python.reader import read
from grader.sandbox.statement import Statement

_ = Catalogue("calculation")


def why_held(grading: Grading) -> Text | None:
    """Why the calculations with variants must wait for the teacher, if they must."""
    task, hand_in, student, secret = grading.task, grading.hand_in, grading.student, grading.secret
    submission = hand_in.submission
    if held := hold(task, Header(None, hand_in.form.student), student, secret):
        return held
    if held := hold(task, submission.header, student, secret, submission.statements):
        return None if _answered_elsewhere(task, hand_in, student, secret) else held
    if secret is None and _fits_own_numbers(
        task, submission.written | hand_in.form.answers, student
    ):
        return _(
            "These answers fit the own numbers of {student}, but were graded with the numbers "
            "common to all. The teacher can grade them again with each student's own numbers.",
            student=student,
        )
    return None


def _varied(task: Task) -> list[Exercise]:
    return [e for e in task.exercises if e.varies]


def _answered_elsewhere(task: Task, hand_in: HandIn, student: str, secret: bytes | None) -> bool:
    """A file has the wrong numbers, but every answer that counts is in the form, or is a plain
    value from another file. So a student who wrote code in a classmate's stub can get a mark."""
    files, typed = hand_in.python_files, hand_in.form.answers
    sound: set[tuple[str, str]] = set()
    for file in files if files[1:] else ():
        try:
            alone = read([file], task)
        except InputError:
            continue
        if not hold(task, alone.header, student, secret, alone.statements):
            sound |= alone.written.items()
    written, uses = hand_in.submission.written, hand_in.submission.uses
    given = [
        name
        for exercise in _varied(task)
        for name in exercise.names
        if name in typed or (not is_blank(None, written[name]) if name in written else name in uses)
    ]
    return bool(given) and all(
        n in typed or ((n, written.get(n)) in sound and not uses.get(n)) for n in given
    )


def _fits_own_numbers(task: Task, written: Mapping[str, str], student: str) -> bool:
    """Graded on the common numbers, such answers would lose only their first step, and nobody
    would notice. The machine that drew the student's numbers can recognise them."""
    try:
        suspects = {e.id for e in _varied(task) if written and not _mostly_right(e, written)}
        if not (suspects and student and (secret := existing_secret())):
            return False
        own = personalise(task, student, secret).exercises
    except GraderError:  # Nobody can have got their own numbers from a faulty exercise.
        return False
    return any(_mostly_right(e, written) for e in own if e.id in suspects)


def _mostly_right(exercise: Exercise, written: Mapping[str, str]) -> bool:
    """Only the steps with a tolerance count: a draw keeps those far from the common answers,
    whereas a label or a count may be the same by chance."""
    right = key_of(exercise).right.answers
    matches = [
        agrees(step, read_answer(a.kind, None, written.get(a.name, ""), {}), right[a.name])
        for step in calculation_of(exercise).steps
        if step.tolerance
        for a in step.answers
    ]
    return 2 * sum(matches) > len(matches)


def hold(
    task: Task,
    header: Header,
    student: str,
    secret: bytes | None,
    statements: Sequence[Statement] = (),
) -> Text | None:
    """Why a teacher must look before the calculations with variants get a mark, if so.

    `secret` is None when variants are off. Otherwise `task` has the student's own numbers.
    The given data in the file's `statements` shows whose file it is when there is no header. It
    also shows a stub that was made with another secret, or from another edition of the exercise.
    """
    if not task.has_variants:
        return None
    owner = header.student
    if secret is None:
        if not owner:
            if not any(_other_data(e, statements) for e in _varied(task)):
                return None
            return _(
                "The data in this file is not the data common to all: it was edited, or it is "
                "a student's own numbers. The teacher will look at it."
            )
        return _(
            "This file has the numbers of {owner}, but was graded with the numbers common to "
            "all. The teacher can grade it again with each student's own numbers.",
            owner=owner,
        )
    if owner and name_key(owner) != name_key(student):
        return _(
            "This file has the numbers of {owner}, but was handed in by {student}. "
            "The teacher will look at it.",
            owner=owner,
            student=student,
        )
    exercises = _varied(task) if statements else []
    looks_common = header.task and not owner
    if looks_common and not (exercises and all(_same_data(e, statements) for e in exercises)):
        return _(
            "This file comes from the stub common to all or from another student's, but was "
            "graded with the numbers of {student}. The teacher will look at it.",
            student=student,
        )
    if any(_other_data(e, statements) for e in exercises):
        return _(
            "The data in this file is not what this machine gives to {student}: it was edited, "
            "or made on another machine. The teacher will look at it.",
            student=student,
        )
    return None


def _other_data(exercise: Exercise, statements: Sequence[Statement]) -> bool:
    """The file states given data, in the shape of the stub's, and never with the right values."""
    for name, value in exercise.given.items():
        stated = [found for found in _literals(name, statements) if _shape(found) == _shape(value)]
        if stated and not any(_alike(found, value) for found in stated):
            return True
    return False


def _same_data(exercise: Exercise, statements: Sequence[Statement]) -> bool:
    """The file states all the given data, with the right values."""
    return all(
        any(_alike(found, value) for found in _literals(name, statements))
        for name, value in exercise.given.items()
    )


def _alike(found: object, value: object) -> bool:
    """Equal, but for a change of unit (a power of ten)."""
    if found == value:
        return True
    if isinstance(found, dict) and isinstance(value, dict):
        return found.keys() == value.keys() and all(_alike(found[k], value[k]) for k in value)
    if isinstance(found, list | tuple) and isinstance(value, list | tuple):
        return len(found) == len(value) and all(map(_alike, found, value))
    if isinstance(found, int | float) and isinstance(value, int | float) and 0 < abs(found) < 1e300:
        return any(math.isclose(found, value * 10.0**power) for power in (-3, -2, -1, 1, 2, 3))
    return False


def _literals(name: str, statements: Sequence[Statement]) -> Iterator[object]:
    for statement in statements:
        if name in statement.binds:
            yield from _stated(name, statement.source)


@lru_cache(maxsize=32)  # Most of a class has the stub's text.
def _stated(name: str, source: str) -> list[object]:
    found = []
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError, OverflowError):
        # The reader may have joined several constants into one statement.
        for node in ast.parse(source).body:
            if isinstance(node, ast.Assign) and name in map(ast.unparse, node.targets):
                found.append(ast.literal_eval(node.value))
    return found


def _shape(value: object) -> object:
    """Tells a stub's data from a variable that the student has reused for something else."""
    if isinstance(value, dict):
        return set(value)
    if isinstance(value, list | tuple) and value:
        return [_shape(value[0])]
    return float if isinstance(value, int) else type(value)
