"""One mistake costs once: an exercise that fails is tried again without the earlier mistakes.

These runs may hold a reference helper, so only verdicts come out of them.
"""

import ast
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.course.definitions import definitions_in
from grader.course.records import Exercise, Solution
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.prepare.checker import Checker
from grader.kinds.function.prepare.records import WrongSolution
from grader.kinds.loaded.imports import Import, Imports, payers
from grader.kinds.loaded.work import Work
from grader.python import names_used
from grader.python.trial_code import other_readings
from grader.sandbox.session import Helper, Session

MAX_TWINS = 3  # At most this many private functions are tried as the twin of one exercise.


class Earlier(Struct, frozen=True, kw_only=True):
    """An exercise that the student's own code did not get right."""

    exercise: Exercise
    causes: tuple[str, ...]  # the exercises whose mistakes make it fail, perhaps itself
    earned_nothing: bool
    match: WrongSolution | None = None  # the known mistake that the student made
    convention: WrongSolution | None = None  # see `known_mistakes.convention`
    misspelt: str | None = None  # the name that the student gave it
    looped: bool = False
    checker: Checker | None = None  # It is None if its checks could not be run.


class Retry(Struct, frozen=True):
    """One more run of an exercise's checks. `kind` says what was changed for it:

    - own: nothing but which top-level statements are run;
    - helpers: references replace the student's earlier answers that failed;
    - adapted: the author's adapter translates the convention of an earlier mistake;
    - repeated: the expected answers are worked out with an earlier mistake.
    """

    check_run: CheckRun
    forgiven: tuple[str, ...]  # the exercises whose mistakes it leaves out
    kind: Literal["own", "helpers", "adapted", "repeated"]
    imports: tuple[Import, ...] = ()  # The imports that were supplied to this exercise's own code.
    twins: tuple[tuple[str, str], ...] = ()  # an exercise, and its twin: see `Retries._twin`

    @property
    def carried(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.forgiven, *payers(self.imports))))


class Retries:
    def __init__(self, own: Session, work: Work, imports: Imports) -> None:
        self.own, self.work, self.imports = own, work, imports
        self.earlier: dict[str, Earlier] = {}
        # The keys are an exercise and a private function.
        self._tried: dict[tuple[str, str], CheckRun] = {}
        self._session: Session | None = None

    def close(self) -> None:
        if self._session:
            self._session.close()

    def of(self, own: CheckRun) -> Iterator[Retry]:
        """Each retry runs only when the caller asks for it. They end at the first that loops."""
        failed = [self.earlier[id] for id in own.exercise.uses if id in self.earlier]
        twins = {e.exercise.id: name for e in failed if (name := self._twin(e, own.exercise))}
        if own.looped and not twins and all(earlier.looped for earlier in failed):
            return  # No helper is to blame: those that loop were blocked, and the others are right.
        for retry in self._with_other_set_up(own):
            if retry.check_run.score > own.score:
                yield retry
            if retry.check_run.looped:
                break
        imports = self.imports.owed(own.exercise)
        if imports:
            direct = self.work.own_names(own.exercise)
            imports = tuple(item for item in imports if item.name in direct)
        for retry in self._all(own, failed, twins):
            yield replace(retry, imports=imports)
            if retry.check_run.looped:
                return

    def _with_other_set_up(self, own: CheckRun) -> Iterator[Retry]:
        """Some top-level statements may be set-up or trial code. Each reading gets a new process,
        since it may write files."""
        for statements in other_readings(self.own.code.statements):
            self.close()
            self._session = self.own.copy(statements=statements)
            self._session.blocked = [
                name for e in self.earlier.values() if e.looped for name in e.exercise.names
            ]
            yield Retry(CheckRun(own.checker, self._session).run(), (), "own")
            self.close()
            self._session = None

    def _twin(self, earlier: Earlier, exercise: Exercise) -> str | None:
        """A student may write `def distance(a, b): return dist(a, b)`, then call `dist` in later
        exercises. `dist` is the twin of `distance` if `distance` passes once its reference takes
        the name `dist`. A mistake in the twin is then charged only once."""
        them, checker = earlier.exercise, earlier.checker
        if not checker or earlier.causes != (them.id,) or len(them.names) != 1:
            return None
        shared = self.work.private_functions(them)
        shared = shared and shared & self.work.private_functions(exercise)
        for name in sorted(shared)[:MAX_TWINS]:
            if (them.id, name) not in self._tried:
                right = {
                    id: e.exercise.reference for id, e in self.earlier.items() if id in them.uses
                }
                twin = Helper(them.id, them.reference.source, ((name, them.names[0]),))
                self._tried[them.id, name] = self._run(checker, right, twin=twin)
            if not (check_run := self._tried[them.id, name]).failed:
                return name
            if check_run.looped:
                break
        return None

    def _all(self, own: CheckRun, failed: list[Earlier], twins: dict[str, str]) -> Iterator[Retry]:
        checker = own.checker
        right = {e.exercise.id: e.exercise.reference for e in failed}
        if twins:
            check_run = self._run(checker, right, aliases=twins)
            yield Retry(check_run, _causes(failed), "helpers", twins=tuple(twins.items()))
        if failed or self.imports.owed(own.exercise):
            yield Retry(self._run(checker, right), _causes(failed), "helpers")
        if misspelt := {e.exercise.id: e.misspelt for e in failed if e.misspelt}:
            yield Retry(self._run(checker, right, aliases=misspelt), _causes(failed), "helpers")
        conventions = list(self._conventions(own.exercise))
        for earlier, solution, adapter in conventions:
            # References replace only what comes before the exercise that set the convention.
            id, before = earlier.exercise.id, earlier.exercise.uses
            helpers = {other: right[other] for other in before if other in right}
            helpers |= {id: solution} if id in right else {}
            yield Retry(self._run(checker, helpers, adapter), (id,), "adapted")
        called = names_used(self.work.submission, own.exercise.names)
        for id, carried in _carried_checks(own, failed, called):
            yield Retry(self._run(carried, {}), (id,), "repeated")
            for earlier, _solution, adapter in conventions:
                yield Retry(self._run(carried, {}, adapter), (id, earlier.exercise.id), "repeated")

    def _conventions(self, exercise: Exercise) -> Iterator[tuple[Earlier, Solution, str]]:
        for earlier in self.earlier.values():
            found = earlier.convention
            adapter = found.mistake.adapter if found else None
            if found and adapter and not _adapted(adapter).isdisjoint(exercise.names):
                yield earlier, found.solution, adapter.source

    def _run(
        self,
        checker: Checker,
        replaced: Mapping[str, Solution],
        adapter: str = "",
        aliases: Mapping[str, str] = {},
        twin: Helper | None = None,
    ) -> CheckRun:
        """Runs the checks with the `replaced` solutions in place of the student's answers. A
        solution also replaces the function that `aliases` names for its exercise."""
        needed = {other for id in replaced for other in (*self.earlier[id].exercise.uses, id)}
        needed.update(checker.exercise.uses if twin else ())
        owners = [self.earlier[id].exercise for id in replaced] + [checker.exercise] * bool(twin)
        modules = {name: module for e in owners for name, module in e.modules.items()}
        helpers = tuple(Helper(name, module.source) for name, module in modules.items())
        helpers += tuple(
            Helper(id, replaced[id].source, self._names(id, aliases.get(id)))
            if id in replaced
            else Helper(id, checker.helpers[id].source)
            for id in checker.exercise.uses
            if id in needed
        )
        helpers += (twin,) if twin else ()
        helpers += tuple(item.helper for item in self.imports.owed(checker.exercise))
        code = replace(self.own.code, helpers=helpers, adapter=adapter)
        session = self._session
        # A reference cannot be unloaded, so a process is reused only if its helpers still apply.
        if session and not session.code.adapter and set(session.code.helpers) <= set(helpers):
            session.code = code
        else:
            self.close()
            session = self._session = self.own.continued_as(code)
        looping = [e.exercise for e in self.earlier.values() if e.looped]
        mended = {*replaced, checker.exercise.id}
        session.blocked = [name for e in looping if e.id not in mended for name in e.names]
        session.forget()
        return CheckRun(checker, session).run()

    def _names(self, id: str, alias: str | None) -> tuple[tuple[str, str], ...]:
        earlier = self.earlier[id]
        names = [(name, name) for name in earlier.exercise.names]
        if alias:
            names.append((alias, earlier.exercise.names[0]))
        return tuple(names)


def _carried_checks(
    own: CheckRun, failed: list[Earlier], called: frozenset[str]
) -> Iterator[tuple[str, Checker]]:
    """The checks as they would be if an earlier mistake, made again here, were right."""
    answers = own.lines and not own.lines[0].startswith(b"!")
    for earlier in failed:
        id, match = earlier.exercise.id, earlier.match
        if match:
            if match.mistake.repeatable and (carried := own.checker.if_right(id, match.solution)):
                yield id, carried
        elif earlier.earned_nothing and answers and not called.isdisjoint(_own_names(earlier)):
            # The earlier mistake may have gone unrecognised because its function had a wrong name
            # or signature. If so, this exercise's answers are exactly those of that mistake.
            ways = [s for m in earlier.exercise.mistakes if m.repeatable for s in m.solutions]
            for carried in filter(None, (own.checker.if_right(id, way) for way in ways)):
                if all(carried.visible.is_right(*item) for item in enumerate(own.lines)):
                    yield id, carried
                    break


def _own_names(earlier: Earlier) -> tuple[str, ...]:
    return (earlier.misspelt,) if earlier.misspelt else earlier.exercise.names


def _causes(failed: list[Earlier]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(id for earlier in failed for id in earlier.causes))


@cache
def _adapted(adapter: Solution) -> frozenset[str]:
    return frozenset(definitions_in(ast.parse(adapter.source).body))
