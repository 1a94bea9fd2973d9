"""Which top-level statements of a teacher's file give a name its value at some point."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from grader.core.syntax import DEFINITIONS, IMPORTS
from grader.python.pieces import cut, parse

# Calls that show something and change nothing.
_SHOWS = re.compile(
    r"(print|display|pprint|help|type|len|testmod|plt\..*|sns\..*|ax\w*\b.*|fig\b.*|.*\.plot\..*"
    r"|.*\.(head|tail|info|describe|show|plot|hist|scatter|bar|barh|boxplot|testmod))"
)


class Instruction(Struct, eq=False):
    source: str
    node: ast.stmt
    line: int
    binds: frozenset[str]
    reads: frozenset[str]
    changes: frozenset[str]
    is_guarded: bool  # It is under `if __name__ == "__main__":`.
    is_work: bool = False  # A student has to write it.
    is_test: bool = False
    is_seen: bool = True  # Students have it in their file.
    part: object = None  # The part of the material that it comes from.

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, IMPORTS)

    @property
    def is_action(self) -> bool:
        return not isinstance(self.node, (*DEFINITIONS, *IMPORTS))

    @property
    def only_shows(self) -> bool:
        node = self.node
        return isinstance(node, ast.Expr) and not any(_effects(node))

    def replaces(self, name: str) -> bool:
        """Whether the name's earlier value no longer matters."""
        is_sure = not self.is_action or isinstance(self.node, ast.Assign | ast.AnnAssign | ast.For)
        return name in self.binds and is_sure and not (self.is_action and name in self.reads)


def steps_of(code: str) -> list[Instruction]:
    """Raises SyntaxError."""
    found = []
    for piece in cut(code, 0):
        node = parse(piece.source).body[0]  # A piece's own tree is altered.
        changes = {*piece.changes, *(_changed_by_calls(node) if piece.is_action else ())}
        names = piece.binds, piece.reads, frozenset(changes)
        found.append(Instruction(piece.source, node, piece.line, *names, piece.guarded))
    return found


def free_names(steps: Iterable[Instruction]) -> set[str]:
    """What these steps read before they give it a value."""
    free: set[str] = set()
    bound: set[str] = set()
    for step in steps:
        free |= step.reads - bound - _own_names(step)
        bound |= step.binds
    return free


def _own_names(step: Instruction) -> frozenset[str]:
    """A function's own name, or the variables that a loop assigns rather than adds to."""
    if not hasattr(step.node, "body"):
        return frozenset()
    added = (node.target for node in ast.walk(step.node) if isinstance(node, ast.AugAssign))
    return step.binds.difference(map(ast.unparse, added))


def _effects(statement: ast.stmt) -> Iterator[ast.Call]:
    """The calls whose result is thrown away."""
    for node in ast.walk(statement):
        match node:
            case ast.Expr(ast.Call() as call) if not _SHOWS.fullmatch(ast.unparse(call.func)):
                yield call


def _changed_by_calls(statement: ast.stmt) -> Iterator[str]:
    """`items.append(3)`, `shuffle(items)` and `random.seed(1)`."""
    for call in _effects(statement):
        receiver, dot, method = ast.unparse(call.func).rpartition(".")
        if dot:
            yield re.split(r"\W", receiver)[0]
        if not dot or method == "shuffle":
            yield from (argument.id for argument in call.args if isinstance(argument, ast.Name))


class Flow:
    def __init__(self, steps: list[Instruction]) -> None:
        self.steps = steps
        self.rank = {step: rank for rank, step in enumerate(steps)}
        self._touching: dict[str, list[Instruction]] = {}
        for step in steps:
            for name in step.binds | (step.changes if step.is_action else frozenset()):
                self._touching.setdefault(name, []).append(step)

    def touching(self, name: str) -> list[Instruction]:
        """Every step that binds or changes it."""
        return self._touching.get(name, [])

    def is_fixed(self, step: Instruction) -> bool:
        """Whether it is given, and nothing else in the file gives its names another value."""
        others = (other for name in step.binds for other in self.touching(name))
        is_alone = all(o.source == step.source or not (o.binds & step.binds) for o in others)
        return step.is_import or (is_alone and not step.is_work and not step.is_test)

    def with_needs(self, step: Instruction, at: int) -> list[Instruction]:
        return [step, *self.needed(step.reads, at, lambda _name, _steps: False)[0]]

    def history(self, name: str, at: int, *, tests: bool = False) -> list[Instruction]:
        """The steps that make its value, just before the step of rank `at`."""
        found: list[Instruction] = []
        for step in reversed(self.touching(name)):
            if self.rank[step] < at and (tests or not step.is_test):
                found.insert(0, step)
                if step.replaces(name):
                    break
        if not any(name in step.binds for step in found):
            if not (imports := self._imported_by_tests(name, at)):
                return []
            found.insert(0, imports[0])
        if found[0].is_action:
            return found
        # Calls do not change a function or a module, unless they seed it.
        return [s for s in found if name in s.binds or re.search(r"seed|setrecursion", s.source)]

    def _imported_by_tests(self, name: str, at: int) -> list[Instruction]:
        """In a notebook, answers also see what the test cells import, up to the one at `at`."""
        cell = [step.part for step in self.steps[at : at + 1]]
        imports = (s for s in self.touching(name) if s.is_test and s.is_import)
        return [step for step in imports if self.rank[step] < at or step.part in cell]

    def needed(
        self,
        names: Iterable[str],
        at: int,
        is_outside: Callable[[str, list[Instruction]], bool],
        *,
        tests: bool = False,
    ) -> tuple[list[Instruction], set[str]]:
        """The steps that these names need, in order, and the names that come from outside."""
        taken: set[Instruction] = set()
        outside = set()
        waiting = [(name, at) for name in names]
        for name, rank in waiting:
            history = self.history(name, rank, tests=tests)
            if history and is_outside(name, history):
                outside.add(name)
                continue
            for step in set(history) - taken:
                taken.add(step)
                # A function finds its globals when it is called.
                rank = self.rank[step] if step.is_action else at
                waiting += [(read, rank) for read in step.reads]
        stars = {step for step in self.touching("*") if self.rank[step] < at}
        taken.update(step for step in stars if tests or not step.is_test)
        return sorted(taken, key=self.rank.__getitem__), outside
