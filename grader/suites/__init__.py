"""Authors' pytest files, run outside the sandbox on a proxy of the student's module.

`record` runs them on the reference and keeps every message. A student who gives the same replies
passes without pytest being imported; for any other, the tests that differ run live.
"""

from collections.abc import Mapping, Sequence

from grader.course.records import Exercise
from grader.results import Verdict
from grader.sandbox.interface import Budget
from grader.sandbox.session import Session
from grader.suites import replay
from grader.suites.records import Outcome, Recording

__all__ = ["Outcome", "Recording", "failures", "record", "run"]

_PASSED = Outcome(Verdict.PASSED)


def record(exercise: Exercise, session: Session) -> Recording:
    """Run every test of the exercise on the reference, which `session` holds."""
    if not any(group.tests for group in exercise.groups):
        return Recording(groups={group.id: () for group in exercise.groups})
    from grader.suites import recorder

    return recorder.record(exercise, session)


def run(
    exercise: Exercise,
    recording: Recording,
    groups: Mapping[str, Sequence[str]],
    session: Session,
    budget: Budget,
    *,
    shortcuts: bool = True,
) -> dict[str, Outcome]:
    """Each group's first failure. The student's module is loaded afresh.

    The first two tests that run out of time are not charged to `budget`, so that a loop costs only
    its own group. Without `shortcuts`, every test runs in pytest.
    """
    if not any(groups.values()):
        return dict.fromkeys(groups, _PASSED)
    rehearsal = replay.rehearse(exercise, recording, session, budget) if shortcuts else None
    if rehearsal and (known := rehearsal.failed) is not None:
        tests = [test for test in reversed(recording.tests) if test.id in known]
        failed = {
            group: Outcome(known[test.id], test.name)
            for test in tests  # the first one has the last word
            for group, ids in groups.items()
            if test.id in ids
        }
    else:
        from grader.suites import live

        failed = live.run(exercise, recording, groups, session, budget, rehearsal)
    session.forget()
    return {id: failed.get(id, _PASSED) for id in groups}


def failures(
    exercise: Exercise, recording: Recording, session: Session, budget: Budget
) -> frozenset[str]:
    """The ids of all the tests that fail."""
    alone = {test.id: (test.id,) for test in recording.tests}
    outcomes = run(exercise, recording, alone, session, budget)
    return frozenset(id for id, outcome in outcomes.items() if outcome != _PASSED)
