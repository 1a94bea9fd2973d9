"""An exercise from a reference and a teacher's own pytest files, which are copied unchanged.

It is worth what pytest counts: each test is a group of one point, or of its `@weight`.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from grader.core.errors import CourseError, InputError
from grader.core.i18n import Catalogue
from grader.course.drafting import Keys, parse_file, read_file, title_of
from grader.course.records import Definition
from grader.kinds.function.provided import names_taken
from grader.kinds.function.pytest.data import data_named
from grader.kinds.function.pytest.layout import imported_by, needed_by
from grader.kinds.function.pytest.records import Recording, Test
from grader.kinds.function.verify import recorded
from grader.sandbox.interface import Unavailable

if TYPE_CHECKING:
    from grader.authoring.draft import Draft

_ = Catalogue("authoring")


def keys_from_tests(draft: "Draft", tests: Sequence[Path]) -> Keys:
    paths = list(dict.fromkeys(path.resolve() for path in tests))
    names = _copied(draft, paths)
    trees = {path: parse_file(path) for path in names if path.suffix == ".py"}
    draft.ask_for(_asked(draft, list(trees.values())))
    draft.files |= {f"exercises/{name}": read_file(path) for path, name in names.items()}
    whole: Keys = {"tests": [names[path] for path in paths if _has_tests(trees[path])]}
    if not whole["tests"]:
        raise InputError(_("These files hold no test. The names of tests start with `test`."))
    if any("partial_credit" in ast.dump(tree) for tree in trees.values()):
        text = _("A test passes or fails as a whole. Replace `@partial_credit` with `@weight`.")
        raise InputError(text)
    # Data may hold expected values, so students get only the files that the reference names.
    opened = {path for test in paths for path in data_named(test.parent, [draft.tree])}
    data = [name for path, name in names.items() if path in opened and path.suffix != ".py"]
    given: Keys = {"files": data} if data else {}
    # If the tests cannot all run, no test is dropped in silence: `verify` names the fault.
    with suppress(CourseError, Unavailable):
        if groups := _working_groups(draft, given, whole):
            return given | {"groups": groups}
    return given | whole


def _working_groups(draft: "Draft", given: Keys, whole: Keys) -> Keys | None:
    """A test runs `beside` the student's code only if the proxy cannot serve it."""
    by_proxy = _recorded(draft, given | whole)
    if not by_proxy.faults:
        return _groups(by_proxy.tests, served={test.id for test in by_proxy.tests})
    beside = _recorded(draft, given | whole | {"beside": True})
    if beside.faults:
        if len(beside.tests) > len(by_proxy.tests):
            whole["beside"] = True  # `verify` then names only the tests that are really at fault.
        return None
    mixed = _groups(beside.tests, served={test.id for test in by_proxy.tests})
    # Tests that depend on each other have to stay in one process.
    is_separable = not _recorded(draft, given | {"groups": mixed}).faults
    return mixed if is_separable else _groups(beside.tests, served=set())


def _recorded(draft: "Draft", keys: Keys) -> Recording:
    with draft.tried(keys) as verifier:
        return recorded(verifier)


def _groups(tests: Sequence[Test], served: set[str]) -> Keys:
    """Students read the titles, so cases are numbered: their parameters may be expected values."""
    groups: Keys = {}
    counted = [(_short(test.name), test) for test in tests if test.weight > 0]
    totals, seen = Counter(name for name, _test in counted), Counter[str]()
    for name, test in counted:
        seen[name] += 1
        id = f"{name}_{seen[name]}" if totals[name] > 1 else name
        title = title_of(id)
        while id in groups:
            id += "_"
        points = int(test.weight) if test.weight.is_integer() else test.weight
        groups[id] = {"title": title, "points": points, "tests": [test.id]}
        if test.id not in served:
            groups[id]["beside"] = True
    return groups


def _short(name: str) -> str:
    short = name.removeprefix("test").lstrip("_")
    return short if short.isidentifier() else name


def _copied(draft: "Draft", tests: list[Path]) -> dict[Path, str]:
    """The test files and the files that they need, each with its name under `exercises/`."""

    def is_students(path: Path) -> bool:
        return path == draft.solution.resolve() or path.name == f"{draft.id}.py"

    names: dict[Path, str] = {}
    for test in tests:
        base = test.parent
        while (base / "__init__.py").is_file() and base != base.parent:
            base = base.parent
        starts = [test, *data_named(test.parent, [draft.tree])]
        for path in (test, *needed_by(starts, base, is_students)):
            name = f"tests/{draft.id}/{path.relative_to(base).as_posix()}"
            if path not in names and name in names.values():
                text = _("Two files are called `{name}`. Rename one of them.", name=path.name)
                raise InputError(text)
            names.setdefault(path, name)
    return names


def _has_tests(tree: ast.Module) -> bool:
    names = (getattr(n, "name", None) or getattr(n, "id", "") for n in ast.walk(tree))
    return any(name.startswith(("test", "Test")) for name in names)


def _asked(draft: "Draft", trees: list[ast.Module]) -> list[str]:
    """The names that the tests take from the student's module, and those in their signatures."""
    wanted = {name for tree in trees for name in _taken(tree, draft.id)} & draft.definitions.keys()
    if any(_fetches(tree, draft.id) for tree in trees):
        nodes = [node for tree in trees for node in ast.walk(tree)]
        wanted |= {n.attr for n in nodes if isinstance(n, ast.Attribute)} & draft.definitions.keys()
    if not wanted:
        raise InputError(
            _(
                "The tests take nothing that `{path}` defines from a module `{id}`. The id must "
                "be the name under which they import the student's code.",
                path=draft.solution,
                id=draft.id,
            )
        )
    # A definition may need a base class, or a constant used as a default.
    for name in reversed(draft.definitions):
        definition = draft.definitions[name]
        for part in (definition, *definition.members) if name in wanted else ():
            wanted.update(re.findall(r"\w+", " ".join([part.signature, *part.decorators])))
    names = [name for name in draft.definitions if name in wanted]
    return sorted(names, key=lambda n: (not _has_code(draft.definitions[n]), n != draft.id))


def _has_code(definition: Definition) -> bool:
    """A constant or a bare exception class has no code, so it is not the exercise's `function`."""
    return any(part.kind == "function" for part in (definition, *definition.members))


def _fetches(tree: ast.Module, id: str) -> bool:
    """Whether a test gets the student's module from `import_module` or from a fixture. The module
    may then have any name in that test."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=function, args=[ast.Constant(value=name), *_rest]) if name == id:
                if "import" in ast.unparse(function):
                    return True
            case ast.Return(value=ast.Name(id=name)) if name == id and id in imported_by(tree):
                return True
    return False


def _taken(tree: ast.Module, id: str) -> Iterator[str]:
    """The names that a test imports, and those that it gives as texts to `getattr` or `patch`."""
    yield from names_taken(ast.unparse(tree), id)
    nodes = list(ast.walk(tree))
    is_imported = any(a.name == id for n in nodes if isinstance(n, ast.Import) for a in n.names)
    for text in (
        n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)
    ):
        if is_imported or text.startswith(f"{id}."):
            yield text.removeprefix(f"{id}.")
