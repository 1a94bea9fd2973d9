"""Runs a suite on the reference: once to learn what it is like, then to make the transcript."""

import pickle
from typing import Any

import pytest
from msgspec import Struct
from msgspec.structs import replace

from grader.course.records import Exercise
from grader.errors import Problem
from grader.sandbox.interface import Budget
from grader.sandbox.session import Session, order
from grader.suites import problems, secrecy
from grader.suites.clock import FLOOR
from grader.suites.collection import Collection
from grader.suites.limits import MAX_SECONDS
from grader.suites.records import Exported, Norm, Recording, Test, Transcript

_DURATIONS = (0.99 * FLOOR, FLOOR, 2, 5, MAX_SECONDS)


class _Plan(Struct):
    """How the tests are to be run."""

    draws: dict[str, bytes | None]  # for each test to run
    independent: bool
    pretence: float | None = None  # the seconds that whatever a test times is said to take


class _Pass(Struct):
    """What one run of the suite showed."""

    collection: Collection
    importing: Norm
    log: list[tuple[bytes, bytes]]
    selected: dict[str, list[str]] = {}  # by group
    tests: list[Test] = []  # those that passed
    skipped: list[str] = []
    failed: dict[str, Problem] = {}
    durations: dict[str, int] = {}  # how many each test measured
    problems: list[Problem] = []
    independent: bool = True
    setting_up: Norm = Norm()  # the shared fixtures so far
    seconds: float = 0.0


def record(exercise: Exercise, session: Session) -> Recording:
    exported = _exported(exercise, session)
    first = _run(exercise, session, exported, None)
    faults = [*first.problems, *first.failed.values()]
    plan = _Plan({test.id: test.draws for test in first.tests}, first.independent)
    while (last := _run(exercise, session, exported, plan)).failed or (
        plan.independent and not last.independent
    ):
        # Give up the shortcuts one by one; a test that still fails is not repeatable.
        if replayed := [id for id in last.failed if plan.draws[id]]:
            plan.draws.update(dict.fromkeys(replayed))
        elif plan.independent:
            plan.independent = False
        else:
            faults += last.failed.values()
            plan.draws = {id: draws for id, draws in plan.draws.items() if id not in last.failed}
    timed = {test.id for test in last.tests if last.durations[test.id]}
    limits = _time_limits(exercise, session, exported, plan, timed)
    items = last.collection.items
    # No duration is too long for these, so they can only be comparing one with another.
    if racing := [id for id in timed - limits.keys() if last.durations[id] > 1]:
        faults += (problems.compares_durations(last.collection, items[id]) for id in sorted(racing))
    tests = [
        replace(test, norm=replace(test.norm, seconds=limits.get(test.id, MAX_SECONDS)))
        if test.id in timed
        else test
        for test in last.tests
    ]
    hasty = [items[test.id] for test in tests if 0 < limits.get(test.id, 0) < FLOOR]
    requests, replies = zip(*last.log, strict=True) if last.log else ((), ())
    cuts = secrecy.cuts(requests, replies, plan.independent)
    passed = {test.id for test in tests}.difference(racing)
    return Recording(
        groups={g: tuple(id for id in ids if id in passed) for g, ids in first.selected.items()},
        skipped=(*first.collection.skipped_files, *first.skipped, *last.skipped),
        problems=tuple(dict.fromkeys(faults)),
        remarks=tuple(dict.fromkeys(problems.under_a_second(last.collection, i) for i in hasty)),
        tests=tuple(test for test in tests if test.id in passed),
        exported=exported,
        importing=last.importing,
        transcript=Transcript(requests, replies, cuts, last.seconds),
        independent=plan.independent,
    )


def _exported(exercise: Exercise, session: Session) -> Exported:
    def ask(verb: str) -> tuple[Any, ...]:
        request = pickle.dumps([verb, [], [], [], False, False, None])
        reply = session.ask_for(list, order("proxy", [request]), Budget(exercise.seconds))
        return tuple(reply[2][0][1:])

    session.reload()
    return Exported(
        ask("exported"), tuple(tuple(node[1:]) for node in ask("imported")), ask("classes")
    )


def _time_limits(
    exercise: Exercise, session: Session, exported: Exported, plan: _Plan, timed: set[str]
) -> dict[str, float]:
    """For each test that reads the clock, a duration that it refuses, if there is one."""
    limits: dict[str, float] = {}
    for seconds in _DURATIONS:
        if left := timed - limits.keys():
            draws = {id: d for id, d in plan.draws.items() if id in left or not plan.independent}
            trial = replace(plan, draws=draws, pretence=seconds)
            failed = _run(exercise, session, exported, trial).failed
            limits = dict.fromkeys(timed & failed.keys(), seconds) | limits
    return limits


def _run(exercise: Exercise, session: Session, exported: Exported, plan: _Plan | None) -> _Pass:
    session.close()  # files that the last run wrote go with it
    session.reload()
    collection = Collection(exercise, exported)
    collection.bridge.clock.pretence = plan.pretence if plan else None
    with collection.entered(alone=True):
        collection.collect(session, Budget(exercise.seconds), None)
        imports = collection.imports
        log = list(zip(imports.requests, imports.replies, strict=True))
        done = _Pass(collection, collection.bridge.meter.used(), log)
        done.problems += (problems.not_collected(collection, *e) for e in collection.errors)
        _select(exercise, done)
        wanted = plan.draws if plan else {id for ids in done.selected.values() for id in ids}
        cases = [(case, i) for (_, case), i in collection.cases.items() if i.nodeid in wanted]
        for index, (case, item) in enumerate(cases, 1):
            alone = (plan and plan.independent) or index == len(cases)
            _run_test(done, session, item, case, None if alone else cases[index][1], plan)
        done.independent &= not collection.shares_fixtures
    return done


def _select(exercise: Exercise, done: _Pass) -> None:
    collection = done.collection
    for group in exercise.groups:
        ids: list[str] = []
        for wanted in group.tests:
            name, separator, rest = wanted.partition("::")
            path = (collection.folder / name).resolve()
            prefix = path.relative_to(collection.folder).as_posix() + separator + rest
            inside = tuple(prefix + mark for mark in ("::", "[", "/"))
            found = [id for id in collection.items if id == prefix or id.startswith(inside)]
            excused = collection.errors or prefix.partition("::")[0] in collection.skipped_files
            if not found and not excused:
                done.problems.append(problems.no_match(exercise, group, wanted))
            ids += found
        done.selected[group.id] = list(dict.fromkeys(ids))


def _run_test(
    done: _Pass,
    session: Session,
    item: pytest.Function,
    case: int,
    following: pytest.Function | None,
    plan: _Plan | None,
) -> None:
    collection, id = done.collection, item.nodeid
    bridge, seconds = collection.bridge, collection.exercise.seconds
    if bridge.broken:
        collection.tear_down()
        session.reload()
        collection.adopt(session, Budget(seconds))
    bridge.begin(session, Budget(seconds), None)
    if done.importing.is_timed:
        bridge.meter.allows("clock")
    bridge.log, start = done.log, len(done.log)
    noted: list[bytes | None] = []
    draws = plan.draws[id] if plan else None
    rewind = bool(plan and plan.independent)
    report = collection.run(item, following, rewind=rewind, draws=draws if plan else noted)
    done.independent = done.independent and collection.is_pristine()
    # After an endless loop, the next test sets up the fixtures that it shares again.
    earlier = Norm() if rewind else done.setting_up
    done.setting_up += collection.setting_up
    done.seconds += bridge.meter.seconds
    done.durations[id] = bridge.clock.durations
    if noted and None not in noted and not hasattr(item.function, "__wrapped__"):
        draws = pickle.dumps(noted, 4)
    listens = not {"capsys", "capfd"}.isdisjoint(item.fixturenames)
    if report.passed and listens and len(done.log) == start + 1:
        done.failed[id] = problems.listens_to_import(collection, item)
    elif report.error:
        done.failed[id] = problems.failed(collection, item, report.error)
    elif report.skipped:
        done.skipped.append(id)
    else:
        norm, name = bridge.meter.used() + earlier, item.originalname
        done.tests.append(
            Test(
                id=id, name=name, case=case, norm=norm, start=start, stop=len(done.log), draws=draws
            )
        )
