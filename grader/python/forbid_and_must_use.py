"""What an exercise forbids or demands, looked for in all the code that its functions can reach.

This reads code and does not watch it run. It catches ordinary use, however indirect; a student
who sets out to hide or to fake a use can do so. An unclear case is decided in the student's favour.
"""

import ast
import builtins
import importlib
import re
import sys
from collections.abc import Iterator
from functools import cached_property

from grader.core.i18n import Catalogue, Text
from grader.core.results import Feedback
from grader.core.syntax import DEFINITIONS, IMPORTS, called, last_name
from grader.course.records import Exercise
from grader.python.constructs import (
    CONSTRUCTS,
    RECURSION,
    constructs_in,
    formats_in,
    recursion_in,
)
from grader.python.origins import MAIN, NameIndex, Unit, changed_by, read_at
from grader.python.pieces import targets
from grader.python.records import Submission
from grader.python.scopes import Scope

_ = Catalogue("python")

# These take code, or a module's name, as a text.
_LOOKUPS = {"eval", "exec", "__import__", "import_module"}
# These take an attribute's name as a text.
_GETTERS = {"getattr", "attrgetter", "methodcaller", "__getattribute__"}
_NAMESPACES = {"globals", "vars", "__dict__", "__builtins__", "modules"}
_WORDS = re.compile(r"\w+|[-+*/%<>=!&|^~@]+")
_BUILT_IN_VALUES = (ast.List, ast.ListComp, ast.Dict, ast.DictComp, ast.Set, ast.JoinedStr)
_BUILT_IN_TYPES = ("list", "dict", "set", "str", "sorted")


def violations(submission: Submission, exercise: Exercise) -> tuple[Feedback, ...]:
    """One error for each rule that is broken."""
    return forbidden_uses(submission, exercise) + omissions(submission, exercise)


def omissions(submission: Submission, exercise: Exercise) -> tuple[Feedback, ...]:
    """One error for each thing that had to be used, and is not."""
    if not exercise.must_use:
        return ()
    used = _RequiredSearch(submission, exercise).run(frozenset(exercise.must_use))
    return tuple(Feedback("error", _lack(rule)) for rule in exercise.must_use if rule not in used)


def _lack(rule: str) -> Text:
    if rule == RECURSION:
        return _("This exercise must use recursion: a function has to call itself.")
    return _("This exercise must use `{name}`, and your code does not.", name=rule)


def forbidden_uses(submission: Submission, exercise: Exercise) -> tuple[Feedback, ...]:
    if not exercise.forbid:
        return ()
    lines = _ForbiddenSearch(submission, exercise).run(frozenset(exercise.forbid))
    last = submission.source.text.count("\n") + 1  # A program's modules come after its text.
    return tuple(
        Feedback("error", _message(rule), lines[rule] if lines[rule] <= last else None)
        for rule in sorted(lines, key=lambda rule: (lines[rule], rule))
    )


def _message(rule: str) -> Text:
    if rule == RECURSION:
        return _("Recursion is not allowed in this exercise: no function may call itself.")
    if rule == "for":
        return _("`for` is not allowed in this exercise, even in a comprehension.")
    if rule.startswith("."):
        return _("The method `{name}` is not allowed in this exercise.", name=rule)
    return _("`{name}` is not allowed in this exercise.", name=rule)


class _ForbiddenSearch:
    """Looks for what is forbidden."""

    certain = True  # an uncertain use does not count

    def __init__(self, submission: Submission, exercise: Exercise) -> None:
        self.exercise = exercise
        self.index = NameIndex({**submission.module_statements, MAIN: submission.statements})
        self.known = {*exercise.given, *(n for names in submission.names.values() for n in names)}
        self.known |= exercise.provided_definitions
        # An earlier exercise's code is charged to that exercise, unless it gets no mark here.
        self.earlier = {
            name: frozenset(submission.unmarked_rules.get(id, ()))
            for id in exercise.uses
            for name in submission.names.get(id, ())
        }
        # What the student added to a provided class is reached through objects, not by its name.
        self.additions = [
            (set(_own_attributes(unit)), unit)
            for unit in self.index.units
            if isinstance(unit.node, ast.ClassDef) and unit.binds <= exercise.provided_definitions
        ]
        self.text, self.runs_whole = submission.source.text, submission.runs_whole
        self.lines: dict[str, int] = {}
        # Each has a rule, a line, and whether the method is surely not the student's own.
        self.methods: list[tuple[str, int, bool]] = []
        self.followed: set[tuple[str, str, int | None, frozenset[str]]] = set()
        self.seen: set[tuple[Unit, frozenset[str]]] = set()
        self.waiting: list[tuple[Unit, frozenset[str]]] = []

    def run(self, rules: frozenset[str]) -> dict[str, int]:
        """The first line at which each of these is used."""
        if self.runs_whole:
            self.waiting += [(unit, rules) for unit in self.index.units if unit.module == MAIN]
        for name in self.exercise.names:
            self.follow(MAIN, name, None, rules)
        while self.waiting:
            unit, open_rules = self.waiting.pop()
            if not CONSTRUCTS.isdisjoint(open_rules) and self.is_trial(unit):
                open_rules -= CONSTRUCTS
            if (unit, open_rules) not in self.seen:
                self.seen.add((unit, open_rules))
                self.scan(unit, open_rules)
        own = {name for unit, _rules in self.seen for name in _own_attributes(unit)}
        for rule, line, sure in self.methods:
            if sure or rule[1:] not in own:
                self.report(rule, line)
        units = {unit for unit, rules in self.seen if RECURSION in rules}
        if units and (start := recursion_in(units, certain=self.certain)):
            self.report(RECURSION, start)
        return self.lines

    def report(self, rule: str, line: int) -> None:
        self.lines[rule] = min(line, self.lines.get(rule, line))

    def follow(self, module: str, name: str, before: int | None, rules: frozenset[str]) -> None:
        rules &= self.earlier.get(name, rules)
        key = (module, name, before, rules)
        if not rules or name in self.exercise.given or key in self.followed:
            return
        self.followed.add(key)
        self.waiting += [(unit, rules) for unit in self.index.sources(module, name, before)]
        for star in self.index.stars[module]:
            if star in self.index.modules and not self.index.sources(module, name):
                self.follow(star, name, None, rules)

    def is_trial(self, unit: Unit) -> bool:
        """Whether it only tries the functions out. A `for` there breaks no rule, even if it changes
        a global that they read."""
        if isinstance(unit.node, DEFINITIONS) or not unit.binds.isdisjoint(self.exercise.names):
            return False
        return any(
            called(node) in self.exercise.names
            for node, scope in unit.nodes
            if scope.kind != "function"
        )

    def scan(self, unit: Unit, rules: frozenset[str]) -> None:
        for rule, line in constructs_in(unit, formats_in(self.text)) if rules & CONSTRUCTS else ():
            if rule in rules:
                self.report(rule, line)
        named = rules - CONSTRUCTS
        plain = _built_in_variables(unit)
        callees = {id(node.func) for node, _scope in unit.nodes if isinstance(node, ast.Call)}
        for node, scope in unit.nodes:
            line = unit.offset + getattr(node, "lineno", 1)
            origins: set[str] = set()
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                origins = self.index.origins(node, scope, unit, id(node) in callees)
                if isinstance(node, ast.Name) and not scope.owner(node.id):
                    self.follow(unit.module, node.id, read_at(unit, scope), rules)
                elif isinstance(node, ast.Attribute):
                    self.waiting += [
                        (u, rules) for added, u in self.additions if node.attr in added
                    ]
            elif isinstance(node, IMPORTS):
                origins = self.imported(node)
            elif isinstance(node, ast.Call | ast.Subscript):
                self.scan_lookup(node, scope, unit, rules)
            own = [name for name in origins if name.partition(".")[0] in self.index.modules]
            for dotted in own:
                module, name, *_rest = f"{dotted}.".split(".")
                self.follow(module, name, None, rules)
            for rule in named:
                if not rule.startswith("."):
                    if any(self.matches(rule, name, unit) for name in origins.difference(own)):
                        self.report(rule, line)
                elif isinstance(node, ast.Attribute) and node.attr == rule[1:] and not own:
                    sure = _is_built_in(node.value) or last_name(node.value) in plain
                    self.methods.append((rule, line, sure or bool(origins)))

    def imported(self, node: ast.Import | ast.ImportFrom) -> set[str]:
        if isinstance(node, ast.Import):
            return {alias.name for alias in node.names}
        return {f"{node.module}.{alias.name}" for alias in node.names if alias.name != "*"}

    def matches(self, rule: str, dotted: str, unit: Unit) -> bool:
        if not dotted.startswith("builtins."):
            return f".{rule}." in f".{dotted}."
        name = dotted.split(".")[1]
        if name in self.known:
            return False
        if rule in (name, f"builtins.{name}"):
            return True
        return any(_star_gives(star, name, rule) for star in self.index.stars[unit.module])

    def scan_lookup(
        self, node: ast.Call | ast.Subscript, scope: Scope, unit: Unit, rules: frozenset[str]
    ) -> None:
        """`eval`, `getattr` and the like use the names that are spelt in the texts they get."""
        if isinstance(node, ast.Subscript):
            holder = node.value.func if isinstance(node.value, ast.Call) else node.value
            if last_name(holder) not in _NAMESPACES:
                return
            arguments, foreign = [node.slice], True
        else:
            kinds = {name.rpartition(".")[2] for name in self.index.origins(node.func, scope, unit)}
            kinds |= {last_name(node.func)} & {"__getattribute__"}
            if kinds.isdisjoint(_LOOKUPS | _GETTERS):
                return
            arguments = node.args[1:2] if "getattr" in kinds else node.args[:1]
            foreign = "getattr" not in kinds or bool(
                self.index.origins(node.args[0], scope, unit) if node.args else ()
            )
        words = {w for text in self.texts(arguments, scope, unit) for w in _WORDS.findall(text)}
        line = unit.offset + node.lineno
        for word in words if foreign else ():
            self.follow(unit.module, word, None, rules)
        for rule in rules:
            name = rule.rpartition(".")[2]
            if name in words and rule.startswith("."):
                self.methods.append((rule, line, False))
            elif name in words and foreign and not self.index.sources(unit.module, name):
                self.report(rule, line)

    def texts(self, arguments: list[ast.expr], scope: Scope, unit: Unit) -> Iterator[str]:
        """The texts in an argument and in the variables that it names, apart and end to end."""
        values = list(arguments)
        for name in {n.id for a in arguments for n in ast.walk(a) if isinstance(n, ast.Name)}:
            owner = scope.owner(name)
            for source in [unit] if owner else self.index.sources(unit.module, name):
                found = source.values.get((owner, name), ())
                values += [value for value, _scope in found if isinstance(value, ast.expr)]
        for value in values:
            constants = [x for x in ast.walk(value) if isinstance(x, ast.Constant)]
            constants.sort(key=lambda constant: (constant.lineno, constant.col_offset))
            parts = [c.value for c in constants if isinstance(c.value, str)]
            yield from (*parts, "".join(parts))


class _RequiredSearch(_ForbiddenSearch):
    """Looks for what must be used. Here an uncertain use counts, in the student's favour."""

    certain = False

    def __init__(self, submission: Submission, exercise: Exercise) -> None:
        super().__init__(submission, exercise)
        self.earlier = {}  # a use inside an earlier exercise's function is a use
        self.setters: dict[tuple[str, str], list[Unit]] = {}
        for unit in self.index.units:
            for name in _set_by(unit):
                self.setters.setdefault((unit.module, name), []).append(unit)

    def run(self, rules: frozenset[str]) -> dict[str, int]:
        super().run(rules)
        for rule, line, _sure in self.methods:
            self.report(rule, line)
        return self.lines

    def imported(self, node: ast.Import | ast.ImportFrom) -> set[str]:
        """An import alone is no use, but may lead to the student's own modules."""
        names = super().imported(node)
        return {name for name in names if name.partition(".")[0] in self.index.modules}

    def follow(self, module: str, name: str, before: int | None, rules: frozenset[str]) -> None:
        if (module, name, before, rules) in self.followed:
            return
        super().follow(module, name, before, rules)
        asked = name in self.known and name not in self.exercise.names
        for rule, earlier in self.exercise.must_use.items():
            # Leaving it out of an earlier exercise costs once. A rule may also name that exercise.
            if name in earlier or (asked and name == rule):
                self.report(rule, 1)
        # What gives a global its value may be a function that nothing graded calls.
        setters = self.setters.get((module, name), [])
        for setter in setters:
            functions = setter.functions.difference(self.exercise.names)
            callers = [u for u in self.index.units if not functions.isdisjoint(_called_by(u))]
            self.waiting += [(unit, rules) for unit in (setter, *callers)]
        sources = self.index.sources(module, name, before)
        values = [v for u in (*sources, *setters) for v, _scope in u.values.get((None, name), ())]
        for rule in rules - CONSTRUCTS:
            stars = () if sources else self.index.stars[module]
            if any(_star_gives(star, name, rule) for star in stars) or any(
                _leads_to(value, rule, module) for value in values if isinstance(value, str)
            ):
                self.report(rule, 1)

    def scan(self, unit: Unit, rules: frozenset[str]) -> None:
        super().scan(unit, rules)
        if any(self.is_obscure(node, scope, unit) for node, scope in unit.nodes):
            for rule in (rules & self.mentioned) - CONSTRUCTS:
                self.report(rule, 1)

    def is_obscure(self, node: ast.AST, scope: Scope, unit: Unit) -> bool:
        """An import into a class, or a name that no statement is seen to bind."""
        if not isinstance(node, ast.Name) or scope.owner(node.id):
            return isinstance(node, IMPORTS) and scope.kind == "class"
        bound = node.id in self.known or self.index.sources(unit.module, node.id)
        return not (bound or hasattr(builtins, node.id) or self.index.stars[unit.module])

    @cached_property
    def mentioned(self) -> set[str]:
        text = "\n".join(ast.unparse(unit.node) for unit in self.index.units)
        words = set(re.findall(r"\w+", text))
        return {rule for rule in self.exercise.must_use if words >= set(rule.split(".")) - {""}}


def _leads_to(imported: str, rule: str, module: str) -> bool:
    """Whether an import counts as a use. If a student's module imports `math`, that is enough for
    `math.sqrt`, since what the main file then takes from it is not followed."""
    return f".{rule}." in f".{imported}." or (module != MAIN and rule.startswith(f"{imported}."))


def _set_by(unit: Unit) -> Iterator[str]:
    """The globals that it may bind or fill, also from inside a function."""
    for node, scope in unit.nodes:
        if isinstance(node, ast.Global):
            yield from node.names
        yield from (name for name in changed_by(node) if not scope.owner(name))


def _called_by(unit: Unit) -> Iterator[str]:
    return (last_name(node.func) for node, _scope in unit.nodes if isinstance(node, ast.Call))


def _star_gives(module: str, name: str, rule: str) -> bool:
    """Whether an unbound `name` breaks the rule, after `from module import *`."""
    if rule == f"{module}.{name}":
        return True
    if f".{rule}." not in f".{module}.":
        return False
    if module == rule and module in sys.stdlib_module_names:  # the author's choice of module
        try:
            return hasattr(importlib.import_module(module), name)
        except ImportError:
            return False
    return not hasattr(builtins, name)


def _own_attributes(unit: Unit) -> Iterator[str]:
    for scope in {scope for _node, scope in unit.nodes if scope.kind == "class"}:
        yield from scope.bound
    for node, _scope in unit.nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr


def _is_built_in(value: ast.expr) -> bool:
    """Whether an object is plainly a list or the like, whose methods are not the student's."""
    return called(value) in _BUILT_IN_TYPES or isinstance(value, _BUILT_IN_VALUES)


def _built_in_variables(unit: Unit) -> set[str]:
    pairs = [(target, node.value) for node, _scope in unit.nodes for target in targets(node)]
    return {last_name(target) for target, value in pairs if _is_built_in(value)} - {""}
