"""A suite's points: one for each test, in groups as small as they can be while neither the stub
nor a constant answer passes one."""

from collections.abc import Iterator
from itertools import count

from grader import suites
from grader.authoring.cheats import cheats, solution_for
from grader.authoring.draft import Keys
from grader.authoring.trial import Trial
from grader.checks.code import solution_code
from grader.course.records import Solution
from grader.sandbox.interface import Budget
from grader.sandbox.session import Session

MAX_TITLED = 3  # tests named in a group's title


def groups_for(trial: Trial) -> Keys:
    recording = trial.checker.prepared.recording
    assert recording
    tests = list(dict.fromkeys(_function(test.id) for test in recording.tests))
    failures = [_failing(trial, recording, solution) for solution in _without_work(trial)]
    groups: Keys = {}
    for members in merged(tests, failures):
        names = [_name(test) for test in members]
        ids = (names[0] if number == 1 else f"{names[0]}_{number}" for number in count(1))
        title = ", ".join(names[:MAX_TITLED] + ["…"] * (len(names) > MAX_TITLED))
        groups[next(id for id in ids if id not in groups)] = {
            "title": title.replace("_", " ").capitalize(),
            "points": len(members),
            "tests": members,
        }
    return groups


def merged(tests: list[str], failures: list[set[str]]) -> list[list[str]]:
    """Each of `failures` is the tests that one cheat fails. A group needs one test of each."""

    def passers(group: list[str]) -> int:
        return sum(failed.isdisjoint(group) for failed in failures if failed)

    def cost(weak: list[str], other: list[str]) -> tuple[int, bool, int, int]:
        distance = abs(tests.index(weak[0]) - tests.index(other[0]))
        return passers(weak + other), not passers(other), len(other), distance

    groups = [[test] for test in tests]
    while weak := next(filter(passers, groups), None):
        groups.remove(weak)
        min(groups, key=lambda other: cost(weak, other)).extend(weak)
    ordered = [sorted(group, key=tests.index) for group in groups]
    return sorted(ordered, key=lambda group: tests.index(group[0]))


def _without_work(trial: Trial) -> Iterator[Solution]:
    yield Solution("stub", trial.stub_source)
    yield from (solution_for(trial, cheat) for cheat in cheats(trial))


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
