"""A forgotten import costs the first exercise that it stops. The others are tried with it."""

import builtins
from collections.abc import Collection, Iterable
from functools import cache
from importlib import import_module

from msgspec import Struct
from msgspec.structs import replace

from grader.core.i18n import Catalogue, Text
from grader.course.records import Exercise
from grader.kinds.loaded.work import Work
from grader.python import names_used
from grader.python.forbid_and_must_use import violations
from grader.sandbox.session import Helper, Raised
from grader.sandbox.statement import Statement

_ = Catalogue("kinds")

# Where a bare name is looked for, in this order.
_MODULES = (
    *("math", "collections", "random", "operator", "itertools", "functools", "copy"),
    *("heapq", "bisect", "statistics", "fractions", "string"),
)
_WHOLE = frozenset((*_MODULES, "cmath", "csv", "datetime", "decimal", "json", "re", "sys", "time"))


class Import(Struct, frozen=True):
    name: str
    source: str
    payer: str  # the exercise that lost points for it

    @property
    def helper(self) -> Helper:
        # The sandbox's Python may be another version, without this name.
        source = f"try: {self.source}\nexcept ImportError: {self.name} = None"
        return Helper("_forgotten", source, ((self.name, self.name),))


class Imports:
    """The forgotten imports that have cost points so far. They are found in the student's own run
    on visible inputs, and never in a retry, so a report may name them."""

    def __init__(self, work: Work, marked: Collection[str]) -> None:
        self.work, self.marked = work, marked
        self._paid: dict[str, Import] = {}

    def charge(self, exercise: Exercise, error: Raised) -> None:
        """Note the imports behind this NameError, for which the exercise has lost points."""
        if exercise.id not in self.marked:
            return
        undefined = self.work.own_names(exercise) - self.work.names - vars(builtins).keys()
        sources = {name: source for name in undefined if (source := _source(name))}
        if not sources.keys().isdisjoint(self._behind(error)):
            for name, source in sources.items():
                self._paid.setdefault(name, Import(name, source, exercise.id))

    def _behind(self, error: Raised) -> set[str]:
        """The missing name and, if its definition raised NameError, the names that it lacked."""
        names = {error.subject}
        for statement, raised in reversed(self.work.raised):
            if raised.kind == "NameError" and not names.isdisjoint(statement.binds):
                names.add(raised.subject)
        return names

    def owed(self, exercise: Exercise) -> tuple[Import, ...]:
        """The imports that this exercise needs, has not forbidden, and another has paid for."""
        if not self._paid:
            return ()
        submission = self.work.submission
        needed = sorted(names_used(submission, exercise.names) & self._paid.keys())
        found = tuple(self._paid[name] for name in needed)
        added = (Statement(item.source, 1, binds=(item.name,)) for item in found)
        whole = replace(submission, statements=(*added, *submission.statements))
        return () if found and violations(whole, exercise) else found


def payers(imports: Iterable[Import]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item.payer for item in imports))


def remark(item: Import, passed: bool) -> Text:
    said = _(
        "`{line}` is missing. That is only counted once, in `{earlier}`.",
        line=item.source,
        earlier=item.payer,
    )
    if passed:
        return _("{missing} This is right with it, so it gets its marks.", missing=said)
    return _("{missing} This was also tried with it, and still fails.", missing=said)


def _source(name: str) -> str | None:
    """The standard import that gives this name."""
    if name in _WHOLE:
        return f"import {name}"
    return next((f"from {m} import {name}" for m in _MODULES if name in _public(m)), None)


@cache
def _public(module: str) -> frozenset[str]:
    found = import_module(module)
    return frozenset(getattr(found, "__all__", None) or (n for n in dir(found) if n[0] != "_"))
