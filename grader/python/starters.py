"""What a student has done with an exercise's starter code.

It is compared one top-level block at a time, whatever its comments, empty lines and spacing.
"""

import re
from collections.abc import Iterator
from functools import cache

from grader.course.records import Exercise, Task
from grader.course.starter import Block, blank_lines, blocks, name_of
from grader.python import needs
from grader.python.records import reachable
from grader.python.versions import Parsed, really_defined


class Starters:
    def __init__(self, text: str, task: Task) -> None:
        self.task = task
        self.exercises = [exercise for exercise in task.everything if exercise.starter]
        self.blocks = dict(blocks(text)) if self.exercises else {}  # Each line leads to its block.
        self.blank_lines = blank_lines(text) if self.exercises else set()

    def drop_overruled(self, parsed: Parsed) -> None:
        """Like an empty stub, a starter gives way to the student's version, wherever that is."""
        if not (known := {b for e in self.exercises if e.names for b in _starter(e.starter)}):
            return
        own = [piece for piece in parsed.pieces if self.blocks.get(piece.line) not in known]
        written = really_defined(own, self.task.functions) & self.task.functions
        parsed.pieces = [
            p
            for p in parsed.pieces
            if written.isdisjoint(p.binds) or self.blocks.get(p.line) not in known
        ]
        parsed.faults = [
            f
            for f in parsed.faults
            if f.name not in written or self.blocks.get(f.line) not in known
        ]

    def untouched(self, parsed: Parsed) -> Iterator[str]:
        """The names of the exercises whose code is the starter's, with nothing added that it uses:
        the bug may be a missing import."""
        for exercise in self.exercises:
            starter, own = _starter(exercise.starter), self._blocks_of(exercise, parsed)
            given = _starter(
                "\n".join([*exercise.stub_imports, *(p.source for p in exercise.provided)])
            )
            removed = starter.difference(self.blocks.values())
            if own and own <= starter | given and all(_is_trial(b, exercise) for b in removed):
                yield from exercise.names or [""]

    def blanks(self, parsed: Parsed) -> dict[str, tuple[int, ...]]:
        """By exercise, the lines of its code that still have a blank."""
        found = {}
        for exercise in self.exercises:
            if blank_lines(exercise.starter):
                own = self._blocks_of(exercise, parsed)
                lines = (line for line, block in self.blocks.items() if block in own)
                found[exercise.id] = tuple(n for n in lines if n in self.blank_lines)
        return found

    def _blocks_of(self, exercise: Exercise, parsed: Parsed) -> set[Block]:
        others = {*exercise.given, *exercise.earlier_names}
        uses = {
            name: used for name, used in needs.uses(parsed.pieces).items() if name not in others
        }
        names = reachable(uses, exercise.names) - others
        for fault in parsed.faults:  # What a broken block uses is not known, so any word may be.
            if fault.name in names:
                names |= set(re.findall(r"\w+", " ".join(self.blocks.get(fault.line, ())))) - others
        lines = [f.line for f in parsed.faults if not exercise.names or f.name in names]
        for piece in parsed.pieces:
            if not exercise.names:  # The whole file is its answer.
                counts = not (piece.binds and piece.binds <= others)
            else:
                counts = "*" in piece.binds or not names.isdisjoint(piece.binds | piece.changes)
            lines += [piece.line] * counts
        return {self.blocks[line] for line in lines if line in self.blocks}


@cache
def _starter(text: str) -> frozenset[Block]:
    return frozenset(block for _line, block in blocks(text))


def _is_trial(block: Block, exercise: Exercise) -> bool:
    """A starter may end with calls of its function, which students change freely."""
    words = re.findall(r"\w+", " ".join(block))
    return name_of(block) not in exercise.names and not {*exercise.names}.isdisjoint(words)
