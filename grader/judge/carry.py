"""One mistake costs once: an exercise that fails is tried again without the earlier mistakes.

These runs may hold a reference helper, so only verdicts come out of them.
"""

import ast
from collections.abc import Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from grader.course.definitions import definitions_in
from grader.course.records import Exercise, Solution
from grader.judge.attempt import Attempt
from grader.judge.known import Match
from grader.prepare.checker import Checker
from grader.sandbox.session import Helper, Session


class Earlier(Struct, frozen=True):
    """An exercise that the student's own code did not get right."""

    exercise: Exercise
    causes: tuple[str, ...]  # the exercises at the root of it, perhaps itself
    match: Match | None
    looped: bool


class Retry(Struct, frozen=True):
    attempt: Attempt
    forgiven: tuple[str, ...]  # the exercises whose mistakes it leaves out
    as_stated: bool = True  # with the statement's conventions, so known mistakes can be told


class Retries:
    def __init__(self, own: Session) -> None:
        self.own = own
        self.earlier: dict[str, Earlier] = {}
        self._session: Session | None = None

    def close(self) -> None:
        if self._session:
            self._session.close()

    def of(self, checker: Checker) -> Iterator[Retry]:
        """Each is run only when it is asked for."""
        exercise = checker.exercise
        failed = [self.earlier[id] for id in exercise.uses if id in self.earlier]
        if failed:
            yield Retry(Attempt(checker, self._with(checker, failed)).run(), _causes(failed))
        for earlier in self.earlier.values():
            if not (match := earlier.match):
                continue
            id, adapter = earlier.exercise.id, match.mistake.adapter
            if adapter and not _adapted(adapter).isdisjoint(exercise.names):
                # The convention starts there: only what came before it is replaced.
                before = [e for e in failed if e.exercise.id in earlier.exercise.uses]
                session = self._with(checker, before, adapter.source)
                yield Retry(Attempt(checker, session).run(), (id,), as_stated=False)
            repeats = match.mistake.repeatable and id in exercise.uses
            if repeats and (world := checker.if_right(id, match.solution)):
                yield Retry(Attempt(world, self._with(checker, [])).run(), (id,), as_stated=False)

    def _with(
        self, checker: Checker, replaced: list[Earlier], adapter: str = ""
    ) -> Session:
        """The student's code, with the references of `replaced` in place of the student's."""
        names = {e.exercise.id: e.exercise.names for e in replaced}
        needed = {id for e in replaced for id in (*e.exercise.uses, e.exercise.id)}
        references = {id: s for id, s in checker.helpers.items() if id in needed}
        helpers = tuple(Helper(id, s.source, names.get(id, ())) for id, s in references.items())
        code = replace(self.own.code, helpers=helpers, adapter=adapter)
        session = self._session
        # A process cannot forget a reference, so it serves again only if it needs them all.
        if session and not session.code.adapter and set(session.code.helpers) <= set(helpers):
            session.code = code
        else:
            self.close()
            session = self._session = Session(self.own.sandbox, code, self.own.lost)
        looping = [e.exercise for e in self.earlier.values() if e.looped]
        session.blocked = [name for e in looping if e.id not in names for name in e.names]
        session.forget()
        return session


def _causes(failed: list[Earlier]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(id for earlier in failed for id in earlier.causes))


@cache
def _adapted(adapter: Solution) -> frozenset[str]:
    return frozenset(definitions_in(ast.parse(adapter.source).body))
