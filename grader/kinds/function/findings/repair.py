"""Looks for one small change with which the student's code passes every visible check.

The changes run in a process of their own, which sees no hidden check and no expected value. All of
them get one failing call, and the few that answer it rightly get the other calls. Every limit is a
count, so the result does not depend on the machine's speed or load.
"""

import ast
from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from grader.core.cache import cached, digest
from grader.kinds.function.checks.calls import Batch
from grader.kinds.function.findings.changes import Change, Subject
from grader.kinds.function.findings.switched import UNCHANGED, Switch, switched
from grader.kinds.function.judge.check_run import CheckRun
from grader.python.pieces import parse
from grader.sandbox.interface import Budget, Stopped
from grader.sandbox.session import Session, order
from grader.sandbox.statement import Statement

MAX_SOURCE = 20_000  # The characters of code that are searched.
MAX_CHANGES = 600
MAX_FULL_RUNS = 6  # The changes that are tried on every check.
# A step is one turn of a loop, or one call of a function of the student's.
SPARE_STEPS = 200  # A change may take these, on top of a multiple of what the student's code took.
SLOWER = 4
ENDLESS = 5_000  # After this many steps on a few calls, the student's code is taken to loop.
MAX_STEPS = 200_000  # For the whole search.
BACKSTOP = 3.0  # Seconds, for a single operation that never ends. The search then finds nothing.
SAMPLE = 4  # The calls that are tried between the failing one and all the rest.


Changes = Callable[[list[ast.stmt]], list[Change]]  # It gives those to try on these statements.


class Repair(NamedTuple):
    subject: Subject
    line: int


def find_repair(
    check_run: CheckRun, statements: list[Statement], changes: Changes
) -> Repair | None:
    """Raises Overloaded, which is not cached."""
    code = check_run.session.code
    if not statements or sum(len(s.source) for s in statements) > MAX_SOURCE:
        return None
    # The key leaves out line numbers and top-level comments, which cannot change the result.
    loaded, sandbox = [(s.source, s.idle) for s in code.statements], check_run.session.sandbox
    checks = check_run.exercise.version, sandbox.name, sandbox.python
    key = digest(checks, loaded, [s.source for s in statements], code.files, code.provided)
    found = cached("repairs", key, lambda: _search(check_run, statements, changes))
    if found is None:
        return None
    subject, index, line = found
    return Repair(subject, statements[index].line + line - 1)


def _search(
    check_run: CheckRun, statements: list[Statement], changes: Changes
) -> tuple[Subject, int, int] | None:
    """The subject, the index of the statement, and the line inside it."""
    try:
        trees = [parse(statement.source) for statement in statements]
        body = [node for tree in trees for node in tree.body]
        found = sorted(changes(body), key=lambda one: one.subject)
        source, switches = switched(body, found[:MAX_CHANGES])
    except (RecursionError, SyntaxError, ValueError):  # Python cannot write this tree as text.
        return None
    failing = check_run.first_failure[0] if check_run.first_failure else _stopped_at(check_run)
    with check_run.session.copy() as session:
        try:
            change = _Search(check_run, session, source).repair(
                dict(zip(switches, found, strict=False)), failing
            )
        except Stopped:
            return None
    if change is None:
        return None
    index = next(i for i, tree in enumerate(trees) if change.node in ast.walk(tree))
    return change.subject, index, change.node.lineno


def _stopped_at(check_run: CheckRun) -> int:
    return (check_run.stop and check_run.stop.index) or 0


class _Run(NamedTuple):
    wrong: int | None  # The first call that it gets wrong.
    steps: int
    branches: set[bytes]  # Those of an `if` that it took.


class _Search:
    def __init__(self, check_run: CheckRun, session: Session, source: str) -> None:
        self.check_run, self.session, self.source = check_run, session, source
        self.batch = check_run.checker.prepared.visible
        self.steps_left = MAX_STEPS

    def repair(self, changes: dict[Switch, Change], failing: int) -> Change | None:
        """The first that passes every call. Raises Stopped."""
        count = len(self.batch.cases)
        if (own := self._own([failing])).wrong is None:
            return None  # The failure came from something else, such as a slow built-in function.
        # If the code passes here as it is, so would any change that makes no difference.
        switches = self._passing([UNCHANGED, *changes], [failing], own)
        switches = self._passing(switches, range(count // SAMPLE // 2, count, count // SAMPLE))
        for _round in range(MAX_FULL_RUNS):
            if not (runs := self._run(switches[:1], range(count), MAX_STEPS // 3)):
                break
            change, run, switches = changes.get(switches[0]), runs[0], switches[1:]
            if run.wrong is not None:
                # The call that ruled this change out probably rules out those that resemble it.
                switches = self._passing(switches, [run.wrong])
            # A change that shuts off a branch only hides the fault, which is in that branch.
            elif not change or change.new is None or own.branches <= run.branches:
                return change
        return None

    def _own(self, indices: Sequence[int]) -> _Run:
        """What the student's code does as it is."""
        runs = self._run([UNCHANGED], indices, ENDLESS)
        return runs[0] if runs else _Run(None, 0, set())

    def _passing(
        self, switches: list[Switch], indices: Sequence[int], own: _Run | None = None
    ) -> list[Switch]:
        if not switches:
            return []
        own = own or self._own(indices)
        # A call that loops says nothing of the steps that a right answer needs.
        steps = own.steps if own.steps <= ENDLESS else 0
        spare = sum(SPARE_STEPS + len(self.batch.cases[index].data) for index in indices)
        runs = self._run(switches, indices, spare + SLOWER * steps)
        return [switch for switch, run in zip(switches, runs, strict=False) if run.wrong is None]

    def _run(self, switches: list[Switch], indices: Sequence[int], steps: int) -> list[_Run]:
        """The last changes are left out if the search has no steps left for them."""
        if not switches or self.steps_left <= 0:
            return []
        cases, is_right = self.batch.cases, self.check_run.is_right
        batch = self.batch if len(indices) == len(cases) else Batch.of(cases[i] for i in indices)
        request = order("changes", self.source, switches, batch.request, steps, self.steps_left)
        runs = []
        for reply in self.session.ask(request, Budget(BACKSTOP)).split(b"\0", len(switches) - 1):
            head, *lines = reply.split(b"\n", len(indices))
            count, _space, branches = head.partition(b" ")
            if not (count.isdigit() and len(count) < 10):
                raise Stopped("crash")
            answers = zip(indices, chain(lines, repeat(b"")), strict=False)
            wrong = next((i for i, line in answers if not is_right(i, line)), None)
            runs.append(_Run(wrong, int(count), set(branches.split())))
            self.steps_left -= int(count)
        return runs
