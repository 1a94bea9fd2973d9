"""Sends a student the requests that the reference got, and compares the replies as bytes.

A test is a function of the replies that it gets. If they are the reference's, it passes. With other
replies (tuples, another tie-break, a common mistake), it ends as it did when pytest last got those.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from grader import cache
from grader.course.records import Exercise
from grader.results import Verdict
from grader.sandbox.interface import Budget, Stopped
from grader.sandbox.session import Session, order
from grader.suites.records import Recording, Test, Transcript

# A rehearsal that is much slower than the reference is given up: the live run will judge it.
_SPARE_SECONDS = 0.1
_SLOWER = 4
_EXACT_TYPE = re.compile(r"\btype\(\w+\).{0,40}((Function|Lambda|Generator)Type|type\(lambda)")
_REMEMBERED = (Verdict.PASSED, Verdict.WRONG, Verdict.ERROR)


class Rehearsal(Struct, frozen=True):
    failed: dict[str, Verdict] | None = None  # by test; None unless every outcome is known
    alike: frozenset[str] = frozenset()  # tests that are worth replaying again
    imports: tuple[bytes, ...] = ()  # the replies to what the files ask when they are imported


def send(session: Session, requests: Sequence[bytes], budget: Budget) -> list[bytes]:
    """One reply for each request. Raises Stopped."""
    replies = session.ask(order("proxy", list(requests)), budget).split(b"\n", len(requests))
    if len(replies) != len(requests):
        session.close()
        raise Stopped("crash")
    return replies


def _batches(transcript: Transcript, start: int, stop: int) -> Iterator[slice]:
    cuts = transcript.cuts
    inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, stop)]
    return (slice(a, b) for a, b in pairwise((start, *inside, stop)) if a < b)


def matches(
    transcript: Transcript, start: int, stop: int, session: Session, budget: Budget
) -> bool:
    """Replay a part of a transcript, as far as the replies agree."""
    try:
        return all(
            tuple(send(session, transcript.requests[batch], budget)) == transcript.replies[batch]
            for batch in _batches(transcript, start, stop)
        )
    except Stopped:
        return False


def remember(
    exercise: Exercise, test: Test, log: Sequence[tuple[bytes, bytes]], verdict: Verdict
) -> None:
    """pytest has run this independent test. It made the reference's requests, all of them."""
    cache.note(verdict.value, _key(exercise, test, log))


def _key(exercise: Exercise, test: Test, log: Sequence[tuple[bytes, bytes]]) -> str:
    return repr((exercise.version, test.id, list(log)))


def _known_failures(
    exercise: Exercise, recording: Recording, got: tuple[bytes, ...]
) -> dict[str, Verdict] | None:
    """None if pytest has to see any of these replies."""
    transcript, replies = recording.transcript, list(got)
    failed: dict[str, Verdict] = {}
    for test in recording.tests:
        part = slice(test.start, test.stop)
        if test.norm.is_timed:
            return None
        if got[part] != transcript.replies[part]:
            log = list(zip(transcript.requests[part], got[part], strict=False))
            key = _key(exercise, test, log)
            verdict = next((v for v in _REMEMBERED if cache.is_noted(v.value, key)), None)
            if len(got) < test.stop or verdict is None:
                return None
            if verdict is not Verdict.PASSED:
                failed[test.id] = verdict
            replies[part] = transcript.replies[part]
    return failed if tuple(replies) == transcript.replies else None


def tests_exact_types(session: Session) -> bool:
    """As in `type(f) is FunctionType`. A failure of such code may be the proxy's doing."""
    return any(_EXACT_TYPE.search(statement.source) for statement in session.code.statements)


def rehearse(
    exercise: Exercise, recording: Recording, session: Session, budget: Budget
) -> Rehearsal:
    """Replay the whole suite. Unless that settles it, the process is ended: it was sent requests
    that no live run would have made, and some of them hold the reference's answers."""
    transcript = recording.transcript
    seconds = min(budget.seconds, exercise.seconds, _SPARE_SECONDS + _SLOWER * transcript.seconds)
    if seconds <= 0:
        return Rehearsal()
    trial = Budget(seconds)
    replies: list[bytes] = []
    try:
        session.reload()
        for batch in _batches(transcript, 0, len(transcript.requests)):
            replies += send(session, transcript.requests[batch], trial)
            if not recording.independent and tuple(replies[batch]) != transcript.replies[batch]:
                break
    except Stopped:
        pass
    got = tuple(replies)
    failed = _known_failures(exercise, recording, got)
    if failed is not None and not (failed and tests_exact_types(session)):
        budget.seconds -= seconds - trial.seconds
        return Rehearsal(failed)
    session.close()
    imports = got[: recording.importing.messages]
    if not recording.independent or imports != transcript.replies[: len(imports)]:
        return Rehearsal(imports=imports)
    alike = (
        test.id
        for test in recording.tests
        if got[test.start : test.stop] == transcript.replies[test.start : test.stop]
        if not test.norm.is_timed
    )
    return Rehearsal(None, frozenset(alike), imports)
