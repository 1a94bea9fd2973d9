"""Which of the author's known mistakes a student has made, going by behaviour alone."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from grader.checks.calls import Line
from grader.checks.oracle import Oracle
from grader.course.records import Mistake, Solution
from grader.judge.attempt import Attempt


class Match(Struct, frozen=True):
    mistake: Mistake
    solution: Solution
    wrong: tuple[int, ...]  # the visible cases that show it


def recognise(attempt: Attempt) -> Match | None:
    """The first wrong solution that answers like the student everywhere. No match, no guess."""
    if attempt.stop or attempt.looped or not attempt.failed:
        return None
    lines = attempt.lines
    for known, visible, hidden in attempt.checker.known:
        # Where it goes wrong first: most candidates are then dismissed by one comparison.
        if not _alike(visible, lines, (*known.wrong, *range(len(lines)))):
            continue
        if known.wrong:
            matches = any(not attempt.checker.visible.is_right(i, lines[i]) for i in known.wrong)
        else:
            count = len(hidden.cases)
            matches = (
                len(attempt.hidden_lines) == count
                and _alike(hidden, attempt.hidden_lines, range(count))
                and attempt.failing_tests == known.answers.failing_tests
            )
        if matches:
            mistake = next(m for m in attempt.exercise.mistakes if m.id == known.mistake)
            return Match(mistake, mistake.solutions[known.way], known.wrong)
    return None


def _alike(oracle: Oracle, lines: Sequence[Line], indices: Iterable[int]) -> bool:
    return all(oracle.is_right(index, lines[index]) for index in indices)
