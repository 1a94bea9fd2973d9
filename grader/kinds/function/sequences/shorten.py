"""Takes calls out of a failing sequence for as long as it still fails."""

from contextlib import suppress
from itertools import combinations

from grader.kinds.function.checks.calls import Batch, Case, Interrupted, Line, run_batch
from grader.kinds.function.checks.oracle import Oracle
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.sequences import BadCondition, MethodCall, Steps, cases_of
from grader.sandbox.interface import Budget

# This many other calls of the constructor are tried in place of the sequence's own.
OTHER_MAKERS = 2


def shortest(check_run: CheckRun, index: int) -> tuple[Oracle, int, Line]:
    """The failing case to show in place of the visible one at `index`: its oracle, its index there,
    and the student's answer. The student's code gets a process that has seen no hidden check."""
    checker = check_run.checker
    best = checker.visible, index, check_run.lines[index]
    case, exercise = checker.visible.cases[index], check_run.exercise
    if not (steps := checker.prepared.sequences.get(case)):
        return best
    known = [one for other, one in checker.prepared.sequences.items() if other.group == case.group]
    makers = sorted({one[0] for one in known}, key=lambda s: (len(s.source), s.source))
    endings = list({one[-1].callee: one[-1] for one in known if one[1:]}.values())
    with (
        check_run.session.copy() as own,
        checker.session(exercise.reference) as due,
        suppress(Interrupted, BadCondition),
    ):
        while shorter := _shorter(steps, makers[:OTHER_MAKERS], endings):
            budget = Budget(exercise.seconds)
            played = cases_of(checker.comparer, case.group, shorter, due, budget)
            whole: dict[Case, Steps] = dict(cases.popitem() for cases in played if cases)
            batch = Batch.of(sorted(whole, key=lambda case: len(whole[case])))
            oracle = Oracle(checker.comparer, batch.cases, run_batch(due, batch, budget))
            lines = run_batch(own, batch, Budget(exercise.seconds))
            found = next((i for i, line in enumerate(lines) if not oracle.is_right(i, line)), None)
            if found is None:
                break
            best, steps = (oracle, found, lines[found]), whole[batch.cases[found]]
    return best


def _shorter(steps: Steps, makers: list[MethodCall], endings: list[MethodCall]) -> list[Steps]:
    """Without one or two calls, since a `push` can often only go with its `pop`; or cut short and
    ended with another method, which may show the fault sooner. Each is also tried on other
    objects: a queue of one place is full sooner."""
    places = range(1, len(steps))
    gaps = (*combinations(places, 2), *combinations(places, 1))
    calls = [[steps[i] for i in places if i not in gap] for gap in gaps]
    calls += ([*steps[1:end], last] for end in places[:-1] for last in endings)
    return list(dict.fromkeys((first, *rest) for first in (steps[0], *makers) for rest in calls))
