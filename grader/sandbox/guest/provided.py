"""The author's provided code, and the names that an author's call can see.

Provided code has globals of its own, so a student who writes `len = 3` cannot break it. A statement
that is marked as shared runs among the student's globals instead, as it does in the stub: it calls
something that the student writes, or uses a variable that functions assign.
"""

import builtins
from collections import deque
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from types import CodeType
from typing import Any

from . import wire

EXTEND = "_add_to_provided"  # the built-in name of `_extend`


class ProvidedCode:
    def __init__(self, given: dict[str, Any], modules: Iterable[str] = ()) -> None:
        self.homes = {"student", *modules}  # the modules in which a provided class can be defined
        self.globals: dict[str, Any] = {**given, "__name__": "student"}
        self.fixed: dict[str, Any] = {}  # what the student's code cannot replace
        # The provided names whose value is among the student's globals.
        self.variables: set[str] = set()
        self._restore: Callable[[], None] | None = None
        self.statements: list[tuple[CodeType, Any, bool, bool]] = []

    def run(
        self, statements: Iterable[tuple[CodeType, Any, bool, bool]], student: dict[str, Any]
    ) -> None:
        self.statements = list(statements)
        vars(builtins)[EXTEND] = _extend
        for code, names, is_import, shared in self.statements:
            home = student if shared else self.globals
            exec(code, home)
            values = {name: home[name] for name in names if name in home}
            self.globals.update(values)
            student.update(values)
            if is_import:
                # A student may import the same name in another way, and then has their own.
                exec(code, student)
            elif shared:
                self.variables.update(names)
            else:
                self.fixed.update(values)
                self.variables.update(name for name in values if not callable(values[name]))
        wire.PROVIDED_CLASSES.clear()
        wire.PROVIDED_CLASSES.update(
            (value.__name__, value)
            for value in self.globals.values()
            if isinstance(value, type) and value.__module__ in self.homes
        )

    def restore(self, student: dict[str, Any]) -> None:
        """Before a call, undo what the earlier ones did to the provided data."""
        self._restore = self._restore or restorer(student, [*self.variables, *self.fixed])
        self._restore()

    def exported(self) -> dict[str, Any]:
        return {name: value for name, value in self.globals.items() if name[:2] != "__"}


def _extend(_name: str, bases: tuple[type], members: dict[str, Any]) -> type:
    """As a metaclass, it makes no new class, and adds the members to the provided one instead."""
    (provided,) = bases
    # Otherwise a student could call this to set an attribute on any object, and evade a step count.
    assert isinstance(provided, type) and provided.__module__ in ("student", "__main__")
    if cell := members.get("__classcell__"):  # `super()` reads it.
        cell.cell_contents = provided
    for name, member in members.items():
        if not name.endswith("__") or callable(member):
            setattr(provided, name, member)
            if hasattr(type(member), "__set_name__"):
                member.__set_name__(provided, name)
    return provided


def restorer(space: dict[str, Any], names: Iterable[str]) -> Callable[[], None]:
    """Gives a function that puts these globals back as they are now. It works in place, since a
    default argument or another object may hold the same list. Stubs get a copy of this code."""
    bound = {name: space[name] for name in names if name in space}
    arrays = {name: v.copy() for name, v in bound.items() if hasattr(type(v), "__array__")}
    containers: list[Any] = []
    attributes: list[tuple[type, str, Any]] = []
    seen, waiting = set(), list(bound.values())
    for value in waiting:
        if isinstance(value, (str, int, float)) or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, (list, dict, set, deque)):
            containers.append(value)
        if isinstance(value, (list, dict, deque, tuple)):
            waiting += value.values() if isinstance(value, dict) else value
        elif isinstance(value, type) and value.__module__ == space["__name__"]:
            own = {name: item for name, item in vars(value).items() if name[-1] != "_"}
            attributes += [(value, name, item) for name, item in own.items()]
            waiting += own.values()
        elif type(value).__module__ == space["__name__"]:
            waiting.append(getattr(value, "__dict__", 0))
    copies = [container.copy() for container in containers]

    def restore() -> None:
        space.update(bound, **{name: array.copy() for name, array in arrays.items()})
        for owner, name, value in attributes:
            if vars(owner).get(name) is not value:
                setattr(owner, name, value)
        with suppress(Exception):  # A call may have put in a value that cannot be compared.
            if containers == copies:
                return
        for container, original in zip(containers, copies, strict=True):
            container.clear()
            (getattr(container, "extend", None) or container.update)(original)

    return restore


class CallScope(dict[str, Any]):
    """The globals of an author's call. Of the student's names, it sees only those that were asked
    for, so `sorted`, `np` or `Node` mean what the author meant."""

    def __init__(
        self, provided: ProvidedCode, asked: Container[str], lookup: Callable[[str], Any]
    ) -> None:
        self.provided, self.asked, self.lookup = provided, asked, lookup

    def __missing__(self, name: str) -> Any:
        if name in self.asked or name in self.provided.variables:
            return self.lookup(name)
        return self.provided.globals[name]
