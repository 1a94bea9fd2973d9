"""Authors' own Python: strategies, `accept` functions, figures. It is trusted, and runs here."""

import importlib
import io
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from grader.core.encoding import decode
from grader.core.errors import CourseError
from grader.core.i18n import Catalogue
from grader.core.text_files import as_on_linux
from grader.course.records import Exercise, Solution

_ = Catalogue("course")

PROVIDED = "_provided"  # the name of the module in which provided code runs
_lock = threading.RLock()  # Imports go through `sys.path` and `sys.modules`, which threads share.
_resolved: dict[tuple[str, str], Any] = {}


def resolve(exercise: Exercise, dotted: str) -> Any:
    """The object that "module.name" stands for, beside the YAML file or under `exercises/`."""
    key = (exercise.version, dotted)
    if key not in _resolved:
        # This writes files. It is before the `try`: a full disk is no fault of the exercise.
        folders = exercise.folders
        module, _dot, name = dotted.rpartition(".")
        try:
            # A strategy takes provided names from the exercise's module, as a test does.
            provided = {exercise.id: Solution(exercise.path, "")} if exercise.provided else {}
            with _importing_from(folders), _as_modules(exercise, provided):
                _resolved[key] = getattr(importlib.import_module(module), name)
        except Exception as error:
            text = _(
                "`{name}` cannot be loaded: {error}. Correct it.", name=dotted, error=repr(error)
            )
            raise CourseError([exercise.problem(1, text)]) from error
    return _resolved[key]


@contextmanager
def _importing_from(folders: tuple[Path, ...]) -> Iterator[None]:
    """Two courses may both have a `checks.py`: neither stays in sys.modules."""
    paths = [path for folder in folders for path in folder.iterdir()]
    own = {path.stem for path in paths if path.suffix == ".py" or path.is_dir()}
    own -= sys.stdlib_module_names

    def take() -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in own]
        return {name: sys.modules.pop(name) for name in names}

    with _lock:
        outer, bytecode = take(), sys.dont_write_bytecode
        for folder in reversed(folders):
            sys.path.insert(0, str(folder))
            sys.path_importer_cache.pop(str(folder), None)
        sys.dont_write_bytecode = True
        try:
            yield
        finally:
            sys.dont_write_bytecode = bytecode
            for folder in folders:
                sys.path.remove(str(folder))
            take()
            sys.modules.update(outer)


def run_solutions(exercise: Exercise, solutions: Mapping[str, Solution]) -> SimpleNamespace:
    """Everything that is given, and that these solutions define. Each can import those before it
    by their id."""
    with _as_modules(exercise, solutions) as names:
        return SimpleNamespace(**names)


@contextmanager
def _as_modules(exercise: Exercise, solutions: Mapping[str, Solution]) -> Iterator[dict[str, Any]]:
    files = {
        name.removesuffix(".py"): Solution(name, decode(data))
        for name, data in exercise.files.items()
        if name.endswith(".py")
    }
    provided = Solution(exercise.path, "\n".join(part.source for part in exercise.provided))
    modules = {**files, PROVIDED: provided, **exercise.modules, **solutions}
    if not (solutions or exercise.provided):
        modules = {}
    given, names = deepcopy(exercise.given), dict(exercise.given)
    # A reference may print, and standard output may be carrying a report.
    with _lock, redirect_stdout(io.StringIO()), as_on_linux():
        outer = {id: sys.modules[id] for id in modules if id in sys.modules}
        try:
            for id, solution in modules.items():
                module = sys.modules[id] = ModuleType(id)
                vars(module).update(given)
                exec(compile(solution.source, solution.path, "exec"), vars(module))
                names.update(vars(module))
                if id == PROVIDED:
                    given = {
                        name: value for name, value in vars(module).items() if name[:2] != "__"
                    }
            yield names
        finally:
            for id in modules:
                sys.modules.pop(id, None)
            sys.modules.update(outer)
