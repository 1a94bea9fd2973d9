"""What students get of the groups marked `public`: their cases, and their pytest files."""

from pathlib import PurePosixPath

from grader.core.cache import cached
from grader.core.encoding import decode
from grader.course.project import with_imports_from_files
from grader.course.records import Course, Example, Exercise, Task

MOST_DRAWN = 5  # Students get this many generated inputs of a public group, the smallest ones.


def public_tests(exercise: Exercise) -> dict[str, str]:
    """The path of each file under `exercises/`, by the name that students get."""
    paths = (test.partition("::")[0] for g in exercise.groups if g.public for test in g.tests)
    return {PurePosixPath(path).name: path for path in paths}


def test_files(exercise: Exercise, task: Task) -> dict[str, bytes]:
    """They import from the files in which the student writes the exercises."""
    homes = dict.fromkeys(exercise.other_modules, exercise.module or task.id)
    homes |= {e.id: e.module or task.id for e in task.everything}
    files = {}
    for name, path in public_tests(exercise).items():
        text = decode(exercise.snapshot.files[f"exercises/{path}"])
        files[name] = with_imports_from_files(text, homes).encode()
    return files


def public_cases(course: Course, exercise: Exercise) -> tuple[Example, ...]:
    """Each with the reference's answer, like the examples of the statement."""
    if not any(g.public and (g.hidden or g.generate is not None) for g in exercise.groups):
        return ()
    # In the stub of one module, an exercise lacks what it uses from the others. Its reference
    # needs all of that.
    whole = course.exercise(exercise.id)
    return cached("public", whole.version, lambda: _answered(course, whole))


def _answered(course: Course, exercise: Exercise) -> tuple[Example, ...]:
    from contextlib import closing

    from grader.kinds.function.checks.code import helpers_of
    from grader.kinds.function.prepare.answers import Preparer
    from grader.sandbox import open_sandbox

    with closing(open_sandbox()) as sandbox:
        preparer = Preparer(exercise, helpers_of(course, exercise), sandbox)
        return preparer.public_examples(MOST_DRAWN)
