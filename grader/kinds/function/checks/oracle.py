"""Holds the expected answers, and asks a `Comparer` about those that are not the same bytes."""

from collections.abc import Sequence

from grader.kinds.function.checks.calls import Answer, Case, Line, read_answer, silent
from grader.kinds.function.checks.comparer import ACCEPTED, Agreement, Comparer

MAX_REMEMBERED = 1 << 20  # One oracle keeps the marks of this many bytes of answers.


class Oracle:
    """Marks answers to some cases against one solution's answers."""

    def __init__(self, comparer: Comparer, cases: Sequence[Case], lines: Sequence[Line]) -> None:
        self.comparer, self.cases, self.lines = comparer, cases, lines
        # A class gives few different answers, and a mark depends on nothing else.
        self._marks: dict[tuple[int, Line], Agreement] = {}
        self._room = MAX_REMEMBERED

    def expected(self, index: int) -> Answer:
        return read_answer(self.lines[index])

    def mark(self, index: int, line: Line) -> Agreement:
        if line == self.lines[index] or (quiet := silent(line)) == self.lines[index]:
            return Agreement.RIGHT
        if not self.comparer.reads_prompts:
            line = quiet
        mark = self._marks.get((index, line))
        if mark is None:
            mark = self.comparer.mark(read_answer(line), self.expected(index), self.cases[index])
            self._room -= len(line) + 100
            if self._room < 0:
                self._marks, self._room = {}, MAX_REMEMBERED
            else:
                self._marks[index, line] = mark
        return mark

    def is_right(self, index: int, line: Line) -> bool:
        return self.mark(index, line) in ACCEPTED

    def wrong(self, lines: Sequence[Line]) -> tuple[int, ...]:
        """The indices of the wrong answers."""
        return tuple(index for index, line in enumerate(lines) if not self.is_right(index, line))
