"""Authors' solutions as the one file that a student would hand in.

A solution says `from OTHER import name`; a student has that name higher up in the same file.
"""

import ast
from collections.abc import Iterable
from functools import lru_cache

from grader.core.syntax import is_future, is_main_guard
from grader.course.definitions import definitions_in
from grader.course.project import with_imports_from_files
from grader.course.records import Exercise, Solution, Task
from grader.course.statements import top_level
from grader.kinds import kind_of, python_parts
from grader.python import File
from grader.python.renaming import rename

# For each module, the new name of each name that had to change.
Renamed = dict[str, dict[str, str]]

SELF_CHECK = 'if __name__ == "__main__":  # grader: self-check'


def joined_solutions(task: Task, solution: Solution | None = None) -> str:
    """The task's references, with `solution` in place of the last exercise's."""
    last = task.exercises[-1]
    # Each module's code, and the names that are asked of it.
    files: dict[str, tuple[str, tuple[str, ...]]] = {}
    typed = ""  # Answers that are not code skip `ast.unparse`, which would change their layout.
    for exercise in task.everything:
        if exercise.variables and not exercise.reference.path:
            typed += _python(exercise, None)
            continue
        files |= {name: (module.source, ()) for name, module in exercise.modules.items()}
        source = _python(exercise, solution if exercise is last else None)
        files[exercise.id] = source, exercise.names
    taken = {name for e in task.everything for name in (*e.names, *e.provided_names)}
    renamed: Renamed = {id: {} for id in files}
    body: list[ast.stmt] = []
    for id, (source, asked) in files.items():
        tree = ast.parse(source)
        private = definitions_in(tree.body).keys() - set(asked)
        # A student has helpers of their own, so no test may count on the name of the reference's.
        clashing = private if last.test_files and id == last.id else private & taken
        renamed[id] = {name: f"{name}_{id}" for name in clashing}
        taken |= private
        if not kind_of(last).runs_whole_file or id != last.id:
            tree.body = [node for node in tree.body if not is_main_guard(node)]
        body += _joined(tree, id, renamed)
    body.sort(key=lambda node: not is_future(node))
    return ast.unparse(ast.fix_missing_locations(ast.Module(body, []))) + "\n" + typed


def filled_file(task: Task, stub: dict[str, bytes], name: str, solution: Solution | None) -> str:
    """One Python file of the stub, filled in. It is empty if the task has no such file."""
    if not (part := python_parts(task).get(name)):
        return ""
    homes = {e.id: e.module for e in task.everything if e.module}
    return with_imports_from_files(handed_in(part, stub[name].decode(), solution), homes)


def handed_in(task: Task, stub: str, solution: Solution | None = None) -> str:
    """The stub, with the solutions in place of what it leaves blank."""
    first, *others = task.everything
    work = _python(first, solution)
    private = definitions_in(ast.parse(work).body).keys() - set(first.names)
    # A solution stays as it is written if it can: a test may read its comments.
    if others or first.modules or (private and first.test_files):
        work = joined_solutions(task, solution)
    futures = [node for node in ast.parse(work).body if is_future(node)]
    work = _without_lines(work, (range(n.lineno, (n.end_lineno or 0) + 1) for n in futures))
    start, marker, self_check = stub.partition(SELF_CHECK)
    asked = frozenset(name for exercise in task.everything for name in exercise.names)
    start = _without_definitions(without_starters(start, task), asked)
    return "\n".join([*map(ast.unparse, futures), start, work, marker + self_check])


@lru_cache(maxsize=16)  # One stub is filled in dozens of times, and may hold a large table.
def _without_definitions(source: str, names: frozenset[str]) -> str:
    return _without_lines(source, (s.lines for s in top_level(source) if s.binds & names))


def without_starters(stub: str, task: Task) -> str:
    for exercise in task.everything:
        stub = stub.replace(exercise.starter, "", 1)
    return stub


def own_files(task: Task, solution: Solution | None = None) -> list[File]:
    """The answers that go in files of their own."""
    last = task.exercises[-1]
    return [
        File(e.file, kind_of(e).solution(e, solution if e is last else None).encode())
        for e in task.exercises
        if e.file and not e.module
    ]


def _python(exercise: Exercise, solution: Solution | None) -> str:
    return "" if exercise.file else kind_of(exercise).solution(exercise, solution)


def _without_lines(source: str, spans: Iterable[range]) -> str:
    dropped = {line for span in spans for line in span}
    return "\n".join(row for line, row in enumerate(source.split("\n"), 1) if line not in dropped)


def _joined(tree: ast.Module, id: str, renamed: Renamed) -> list[ast.stmt]:
    """One solution's statements, as they must be in a file that also holds those it imports."""
    imports = _DropImports(renamed)
    source = ast.unparse(imports.visit(tree))
    tree = ast.parse(rename(source, renamed[id] | imports.names))
    body = _DropPrefixes(imports.modules).visit(tree).body
    return [node for node in body if not isinstance(node, ast.Pass)]


class _DropImports(ast.NodeTransformer):
    """Removes the imports of other solutions, and notes what they brought."""

    def __init__(self, renamed: Renamed) -> None:
        self.renamed = renamed
        self.names: dict[str, str] = {}  # each imported name, with its name in the joined file
        self.modules: Renamed = {}  # The keys are the names that `import OTHER as name` gives.

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        if (theirs := self.renamed.get(node.module or "")) is None:
            return node
        self.names |= {a.asname or a.name: theirs.get(a.name, a.name) for a in node.names}
        return ast.Pass()

    def visit_Import(self, node: ast.Import) -> ast.AST:
        solutions = [alias for alias in node.names if alias.name in self.renamed]
        self.modules |= {a.asname or a.name: self.renamed[a.name] for a in solutions}
        node.names = [alias for alias in node.names if alias not in solutions]
        return node if node.names else ast.Pass()


class _DropPrefixes(ast.NodeTransformer):
    """`OTHER.name` becomes `name`."""

    def __init__(self, modules: Renamed) -> None:
        self.modules = modules

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self.modules:
            return ast.Name(self.modules[node.value.id].get(node.attr, node.attr), node.ctx)
        return self.generic_visit(node)
