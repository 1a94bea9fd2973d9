"""Sends a student the requests that the reference got, and compares the replies as bytes.

A test is a function of the replies that it gets. If they are the reference's, it passes. So it
does with another right answer (tuples, another tie-break), once pytest has passed those replies.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from grader import cache
from grader.course.records import Exercise
from grader.sandbox.interface import Budget, Stopped
from grader.sandbox.session import Session, order
from grader.suites.records import FLOOR, Recording, Test, Transcript

# A rehearsal that is much slower than the reference is given up: the live run will judge it.
_SPARE_SECONDS = 0.1
_SLOWER = 4


class Rehearsal(Struct, frozen=True):
    passed: bool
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


def remember(exercise: Exercise, test: Test, log: Sequence[tuple[bytes, bytes]]) -> None:
    """pytest has passed this independent test, with these requests and replies."""
    cache.note("passed", _key(exercise, test, log))


def _key(exercise: Exercise, test: Test, log: Sequence[tuple[bytes, bytes]]) -> str:
    return repr((exercise.version, test.id, list(log)))


def _with_known_answers(
    exercise: Exercise, recording: Recording, got: tuple[bytes, ...]
) -> tuple[bytes, ...]:
    """The replies, with the reference's in place of those that are known to pass."""
    transcript, replies = recording.transcript, list(got)
    for test in recording.tests:
        part = slice(test.start, test.stop)
        if got[part] != transcript.replies[part]:
            log = list(zip(transcript.requests[part], got[part], strict=False))
            if len(got) < test.stop or not cache.is_noted("passed", _key(exercise, test, log)):
                break
            replies[part] = transcript.replies[part]
    return tuple(replies)


def rehearse(
    exercise: Exercise, recording: Recording, session: Session, budget: Budget
) -> Rehearsal:
    """Replay the whole suite. Unless it passes, the process is ended: it was sent requests that
    no live run would have made, and some of them hold the reference's answers."""
    transcript = recording.transcript
    seconds = min(budget.seconds, exercise.seconds, _SPARE_SECONDS + _SLOWER * transcript.seconds)
    if any(test.norm.is_timed for test in recording.tests):
        seconds = min(seconds, FLOOR)  # within it, the clock reads as it did for the reference
    if seconds <= 0:
        return Rehearsal(False)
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
    if _with_known_answers(exercise, recording, got) == transcript.replies:
        budget.seconds -= seconds - trial.seconds
        return Rehearsal(True)
    session.close()
    imports = got[: recording.importing.messages]
    if not recording.independent or imports != transcript.replies[: len(imports)]:
        return Rehearsal(False, imports=imports)
    alike = (
        test.id
        for test in recording.tests
        if got[test.start : test.stop] == transcript.replies[test.start : test.stop]
        if not test.norm.is_timed
    )
    return Rehearsal(False, frozenset(alike), imports)
