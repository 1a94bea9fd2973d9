"""An exercise from a reference and a teacher's own pytest files, which are copied unchanged."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grader.authoring.data import data_named
from grader.authoring.draft import Draft, Keys, imported_by, parse_file, read_file
from grader.authoring.grouping import groups_for
from grader.authoring.scaffold import Files
from grader.course.records import Definition
from grader.errors import CourseError, InputError
from grader.i18n import Catalogue

_ = Catalogue("authoring")


def adopt(draft: Draft, tests: Sequence[Path]) -> Files:
    paths = list(dict.fromkeys(path.resolve() for path in tests))
    suite = _Suite(draft)
    for path in paths:
        suite.take(path)
    draft.ask_for(_asked(draft, list(suite.trees.values())))
    draft.files |= {f"exercises/{name}": read_file(path) for path, name in suite.names.items()}
    whole: Keys = {"tests": [suite.names[path] for path in paths if _has_tests(suite.trees[path])]}
    if not whole["tests"]:
        raise InputError(_("These files hold no test. The names of tests start with `test`."))
    data = [name for path, name in suite.names.items() if path.suffix != ".py"]
    # Data may hold expected values, so students get only the files that their code has to open.
    if _passes(draft, whole):
        data = []
    elif not data or not _passes(draft, whole | {"files": data}):
        return draft.finished(whole)  # no test is dropped in silence: `verify` names the fault
    for name in data:
        others = [other for other in data if other != name]
        data = others if _passes(draft, whole | {"files": others}) else data
    given = {"files": data} if data else {}
    with draft.tried(given | whole) as trial:
        return draft.finished(given | {"groups": groups_for(trial)})


def _passes(draft: Draft, keys: Keys) -> bool:
    with suppress(CourseError), draft.tried(keys) as trial:
        recording = trial.checker.prepared.recording
        return bool(recording and not recording.problems)
    return False


class _Suite:
    """Test files, and what they need beside them: conftest, helper modules and data."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.names: dict[Path, str] = {}  # under exercises/
        self.trees: dict[Path, ast.Module] = {}

    def take(self, path: Path) -> None:
        base = path.parent
        while (base / "__init__.py").is_file() and base != base.parent:
            base = base.parent
        self.trees[path] = parse_file(path)
        self._add(path, base)

    def _add(self, path: Path, base: Path) -> None:
        if path in self.names:
            return
        name = f"tests/{self.draft.id}/{path.relative_to(base).as_posix()}"
        if name in self.names.values():
            text = _("Two files are called `{name}`. Rename one of them.", name=path.name)
            raise InputError(text)
        self.names[path] = name
        if path.suffix == ".py":
            self.trees[path] = parse_file(path)
            for other in self._needs(path, base):
                is_students = other == self.draft.solution.resolve() or other.stem == self.draft.id
                if other.is_file() and not (is_students and other.suffix == ".py"):
                    self._add(other, base)

    def _needs(self, path: Path, base: Path) -> Iterator[Path]:
        tree = self.trees[path]
        for folder in (folder for folder in path.parents if folder.is_relative_to(base)):
            yield from (folder / "conftest.py", folder / "__init__.py")
            for dotted in imported_by(tree):
                if dotted.partition(".")[0] != self.draft.id and "*" not in dotted:
                    module = folder.joinpath(*dotted.split("."))
                    yield from (module.with_suffix(".py"), module / "__init__.py")
        # The reference opens some too.
        yield from data_named(path.parent, (tree, self.draft.tree))


def _has_tests(tree: ast.Module) -> bool:
    names = (getattr(n, "name", None) or getattr(n, "id", "") for n in ast.walk(tree))
    return any(name.startswith(("test", "Test")) for name in names)


def _asked(draft: Draft, trees: list[ast.Module]) -> list[str]:
    """What the tests take from the student's module, and what the stub needs to state that."""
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
    for name in reversed(draft.definitions):  # a base class, or a constant used as a default
        definition = draft.definitions[name]
        for part in (definition, *definition.members) if name in wanted else ():
            wanted.update(re.findall(r"\w+", " ".join([part.signature, *part.decorators])))
    names = [name for name in draft.definitions if name in wanted]
    return sorted(names, key=lambda n: (not _has_code(draft.definitions[n]), n != draft.id))


def _has_code(definition: Definition) -> bool:
    """A constant or an exception is no exercise's main `function`."""
    return any(part.kind == "function" for part in (definition, *definition.members))


def _fetches(tree: ast.Module, id: str) -> bool:
    """Whether the module may go under any name: it comes from a call, or a fixture returns it."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=function, args=[ast.Constant(value=name), *_rest]) if name == id:
                if "import" in ast.unparse(function):
                    return True
            case ast.Return(value=ast.Name(id=name)) if name == id and id in imported_by(tree):
                return True
    return False


def _taken(tree: ast.Module, id: str) -> Iterator[str]:
    nodes = list(ast.walk(tree))
    imports = [alias for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    modules = {alias.asname or id for alias in imports if alias.name == id}
    for node in nodes:
        match node:
            case ast.ImportFrom(module=module, names=[ast.alias(name="*")]) if module == id:
                yield from (other.id for other in nodes if isinstance(other, ast.Name))
            case ast.ImportFrom(module=module) if module == id:
                yield from (alias.name for alias in node.names)
            case ast.Attribute(value=ast.Name(id=name)) if name in modules:
                yield node.attr
            case ast.Constant(value=str(text)) if modules or text.startswith(f"{id}."):
                yield text.removeprefix(f"{id}.")  # for `getattr`, or for `patch`
