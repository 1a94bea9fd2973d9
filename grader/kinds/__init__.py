"""One package for each kind of exercise, behind the interface of `interface.py`."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.course.project import part_of
from grader.course.records import Exercise, Task
from grader.kinds.interface import Field, Kind

if TYPE_CHECKING:
    from grader.python.records import File


@cache
def kind_named(name: str) -> Kind:
    kind: Kind = import_module(f"{__name__}.{name}").KIND
    return kind


def kind_of(exercise: Exercise) -> Kind:
    return kind_named(exercise.kind)


def personalise(task: Task, student: str, secret: bytes) -> Task:
    """The task with this student's own version of each exercise that varies."""
    exercises = (
        kind_of(e).personalise(e, student, secret) if e.varies else e for e in task.exercises
    )
    return replace(task, exercises=tuple(exercises))


def shuffled(task: Task, student: str) -> Task:
    """The task with its choices in this student's own order."""
    return replace(task, exercises=tuple(kind_of(e).shuffled(e, student) for e in task.exercises))


def placed(exercises: Sequence[Exercise]) -> tuple[Exercise, ...]:
    """A script cannot share a file, so beside other exercises it gets one of its own."""
    return tuple(
        replace(e, module=e.id, file=f"{e.id}.py")
        if kind_of(e).runs_whole_file and not e.file and exercises[1:]
        else e
        for e in exercises
    )


def code_fields(exercise: Exercise) -> list[Field]:
    fields = (f for question in kind_of(exercise).questions(exercise) for f in question.fields)
    return [field for field in fields if field.control == "code"]


def is_attachment(file: "File", task: Task) -> bool:
    return any(kind_of(exercise).is_attachment(exercise, file) for exercise in task.exercises)


def has_python_file(task: Task) -> bool:
    """Whether some of its answers go in `ID.py`, the file that its exercises share."""
    return any(not (e.module or e.file) for e in task.everything)


def python_parts(task: Task) -> dict[str, Task]:
    """`ID.py`, the modules and the programs, by file name, each with what it holds."""
    modules = [""] * has_python_file(task) + [e.module for e in task.everything if e.module]
    return {f"{module or task.id}.py": part_of(task, module) for module in dict.fromkeys(modules)}


def answer_files(task: Task) -> list[str]:
    """The names of all the files in which it is answered."""
    return list(dict.fromkeys([*python_parts(task), *(e.file for e in task.with_own_file)]))


def form_fields(*exercises: Exercise) -> list[Field]:
    """The fields whose answers are data, and not code."""
    fields = (f for e in exercises for q in kind_of(e).questions(e) for f in q.fields)
    return [field for field in fields if field.control != "code"]
