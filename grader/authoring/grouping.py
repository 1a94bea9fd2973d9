"""A suite's points: one for each test, in groups as small as they can be while neither the stub
nor a constant answer passes one. Tests of different functions stay apart."""

import ast
from collections.abc import Iterator
from functools import partial
from itertools import count

from msgspec import Struct

from grader import suites
from grader.authoring.cheats import cheats, solution_for
from grader.authoring.draft import Keys
from grader.authoring.trial import Trial
from grader.checks.code import solution_code
from grader.course.records import Solution
from grader.sandbox.interface import Budget
from grader.sandbox.session import Session
from grader.submission.scopes import DEFINITIONS, FUNCTIONS

MAX_TITLED = 3  # tests named in a group's title
_REFUSAL = "if __import__('sys')._getframe(1).f_globals is not globals(): raise AssertionError"

Uses = dict[str, set[str]]


class Share(Struct):
    """The tests of one group."""

    tests: list[str]  # a point each
    borrowed: list[str] = []  # they must pass too, but have their point in another group

    @property
    def checks(self) -> list[str]:
        return self.tests + self.borrowed


def groups_for(trial: Trial) -> Keys:
    recording = trial.checker.prepared.recording
    assert recording
    tests = list(dict.fromkeys(_function(test.id) for test in recording.tests))
    tried = [_failing(trial, recording, solution_for(trial, cheat)) for cheat in cheats(trial)]
    failures = [_failing(trial, recording, Solution("stub", trial.stub_source)), *tried]
    weak = any(failed and not failed.issuperset(tests) for failed in failures)
    callers = {n: _failing(trial, recording, s) for n, s in _probes(trial)} if weak else {}
    uses = {test: {name for name in callers if test in callers[name]} for test in tests}
    probed = {name.partition(".")[0] for name in callers}
    uses = {test: called or _named(trial, test) & probed for test, called in uses.items()}
    groups: Keys = {}
    for share in _Merger(tests, failures, uses).shares():
        names = [_name(test) for test in share.tests]
        ids = (names[0] if number == 1 else f"{names[0]}_{number}" for number in count(1))
        title = ", ".join(names[:MAX_TITLED] + ["…"] * (len(names) > MAX_TITLED))
        groups[next(id for id in ids if id not in groups)] = {
            "title": title.replace("_", " ").capitalize(),
            "points": len(share.tests),
            "tests": sorted(share.checks, key=tests.index),
        }
    return groups


class _Merger:
    """Each of `failures` is the tests that one cheat fails, starting with the stub. A group needs
    one test of each. `uses` has the functions and methods that each test calls."""

    def __init__(self, tests: list[str], failures: list[set[str]], uses: Uses) -> None:
        self.tests, self.failures, self.uses = tests, failures, uses

    def shares(self) -> list[Share]:
        groups, alone = [[test] for test in self.tests], []
        while weak := next((g for g in groups if self.passers(g) and g not in alone), None):
            hosts = [other for other in groups if other is not weak and self.may_join(weak, other)]
            if hosts:
                groups.remove(weak)
                min(hosts, key=partial(self.cost, weak)).extend(weak)
            else:
                alone.append(list(weak))
        ordered = [sorted(group, key=self.tests.index) for group in groups]
        ordered.sort(key=lambda group: self.tests.index(group[0]))
        return [Share(group, self.borrowed(group)) for group in ordered]

    def passers(self, group: list[str]) -> int:
        return sum(failed.isdisjoint(group) for failed in self.failures if failed)

    def called(self, group: list[str]) -> set[str]:
        return {name for test in group for name in self.uses[test]}

    def names(self, group: list[str]) -> set[str]:
        return {name.partition(".")[0] for name in self.called(group)}

    def may_join(self, weak: list[str], other: list[str]) -> bool:
        """A point must not come to depend on another function. What the stub passes is no work,
        though, so it goes anywhere."""
        ours, theirs = self.names(weak), self.names(other)
        is_free = bool(self.failures[0]) and self.failures[0].isdisjoint(weak)
        return is_free or not ours or ours == theirs

    def cost(self, weak: list[str], other: list[str]) -> tuple[int, ...]:
        return (
            len(self.names(weak) ^ self.names(other)),
            self.passers(weak + other),
            len(self.called(weak) ^ self.called(other)),
            not self.passers(other),
            len(other),
            abs(self.tests.index(weak[0]) - self.tests.index(other[0])),
        )

    def borrowed(self, group: list[str]) -> list[str]:
        """For a group that is still weak, tests that call nothing more than it does: one of
        `encode`, for a round trip. Failing that, it stays weak, and `verify` says so."""
        needed, taken = self.names(group), list(group)
        known = [test for test in self.tests if self.names([test]) <= needed]
        while self.passers(taken):
            best = min(known, key=lambda test: (self.passers([*taken, test]), not self.uses[test]))
            if self.passers([*taken, best]) == self.passers(taken):
                break
            taken.append(best)
        return taken[len(group) :]


def _probes(trial: Trial) -> Iterator[tuple[str, Solution]]:
    """For each function and method, the reference in which a test cannot call it. This finds its
    callers through any fixture or helper. The reference's own calls still work."""
    reference = trial.exercise.reference
    tree = ast.parse(reference.source)
    for top in tree.body:
        if isinstance(top, DEFINITIONS) and top.name in trial.exercise.names:
            for node in top.body if isinstance(top, ast.ClassDef) else [top]:
                if isinstance(node, FUNCTIONS):
                    body, node.body = node.body, ast.parse(_REFUSAL).body + node.body
                    yield f"{top.name}.{node.name}", Solution(reference.path, ast.unparse(tree))
                    node.body = body


def _named(trial: Trial, test: str) -> set[str]:
    """For a test that calls nothing: it may read a function's source."""
    file, *_classes, name = test.split("::")
    tree = ast.parse((trial.exercise.folder / file).read_bytes())
    bodies = (n for n in ast.walk(tree) if isinstance(n, FUNCTIONS) and n.name == name)
    words = (getattr(n, "id", "") or getattr(n, "attr", "") for b in bodies for n in ast.walk(b))
    return set(words)


def _failing(trial: Trial, recording: suites.Recording, solution: Solution) -> set[str]:
    exercise = trial.exercise
    with Session(trial.grader.sandbox, solution_code(exercise, solution, {})) as session:
        # Enough for each test, so that one that loops does not fail the others too.
        budget = Budget(exercise.seconds * len(recording.tests))
        return set(map(_function, suites.failures(exercise, recording, session, budget)))


def _function(id: str) -> str:
    """The cases of a parametrized test go together."""
    return id.partition("[")[0]


def _name(test: str) -> str:
    whole = test.rpartition("::")[2]
    short = whole.removeprefix("test").lstrip("_")
    return short if short.isidentifier() else whole
