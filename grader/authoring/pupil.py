"""Authors' solutions as the one file that a student would hand in.

A solution says `from OTHER import name`; a student has that name higher up in the same file.
"""

import ast
from collections.abc import Collection, Sequence

from grader import calculation
from grader.course.definitions import definitions_in
from grader.course.records import Exercise, Solution, Task


def pupil_file(task: Task, solution: Solution | None = None) -> str:
    """The task's references, with `solution` in place of the last exercise's."""
    last = task.exercises[-1]
    if last.kind == "program":
        return (solution or last.reference).source
    ids = [exercise.id for exercise in task.everything]
    taken = {name for exercise in task.everything for name in exercise.names}
    renamed: dict[str, dict[str, str]] = {}
    body: list[ast.stmt] = []
    for exercise in task.everything:
        tree = ast.parse(_source(exercise, solution if exercise is last else None))
        private = definitions_in(tree.body).keys() - set(exercise.names)
        renamed[exercise.id] = {name: f"{name}_{exercise.id}" for name in private & taken}
        taken |= private
        body += _Joiner(exercise.id, ids, renamed).visit(tree).body
    body.sort(key=lambda node: not is_future(node))
    return ast.unparse(ast.fix_missing_locations(ast.Module(body, []))) + "\n"


def handed_in(task: Task, solution: Solution | None = None) -> str:
    """As it is written if it can stand alone: a test may read its comments."""
    first, *others = task.everything
    return pupil_file(task, solution) if others else _source(first, solution)


def _source(exercise: Exercise, solution: Solution | None) -> str:
    if exercise.calculation:
        return calculation.answer_file(exercise, solution)
    return (solution or exercise.reference).source


def is_future(node: ast.AST) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


class _Joiner(ast.NodeTransformer):
    """Drops the imports of other exercises, and renames private names that two files share."""

    def __init__(self, id: str, ids: Collection[str], renamed: dict[str, dict[str, str]]) -> None:
        self.ids, self.renamed = ids, renamed
        self.names = dict(renamed[id])
        self.modules: dict[str, str] = {}  # by the name that `import OTHER as name` gives

    def visit_If(self, node: ast.If) -> ast.AST:
        return ast.Pass() if is_main_guard(node) else self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        if node.module not in self.ids:
            return node
        theirs = self.renamed.get(node.module or "", {})
        self.names |= {a.asname or a.name: theirs.get(a.name, a.name) for a in node.names}
        return ast.Pass()

    def visit_Import(self, node: ast.Import) -> ast.AST:
        self.modules |= {a.asname or a.name: a.name for a in node.names if a.name in self.ids}
        node.names = [alias for alias in node.names if alias.name not in self.ids]
        return node if node.names else ast.Pass()

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self.modules:
            theirs = self.renamed.get(self.modules[node.value.id], {})
            return ast.Name(theirs.get(node.attr, node.attr), node.ctx)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self.names.get(node.id, node.id), node.ctx)

    def visit_Module(self, node: ast.Module) -> ast.AST:
        self.generic_visit(node)
        for inner in node.body:
            if isinstance(inner, ast.FunctionDef | ast.ClassDef):
                inner.name = self.names.get(inner.name, inner.name)
        node.body = _without_pass(node.body)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> ast.AST:
        """A parameter hides a global of the same name."""
        outer = self.names
        own = {inner.arg for inner in ast.walk(node.args) if isinstance(inner, ast.arg)}
        self.names = {name: new for name, new in outer.items() if name not in own}
        self.generic_visit(node)
        self.names = outer
        return node

    visit_Lambda = visit_FunctionDef


def _without_pass(body: Sequence[ast.stmt]) -> list[ast.stmt]:
    return [node for node in body if not isinstance(node, ast.Pass)]
