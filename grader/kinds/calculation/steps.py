"""Which of a student's answers earn their marks, and which known mistakes explain the others.

An answer earns its marks when it is right, or when it follows from the student's own earlier
values. Those values are followed only when one of them is right or a known mistake.
"""

import math
from collections.abc import Iterator
from itertools import islice, permutations, product

from msgspec import Struct

from grader.course.records import Mistake
from grader.kinds.calculation.reading import Value
from grader.kinds.calculation.records import Step
from grader.kinds.calculation.running_solutions import AnswerKey, AnswerValues, Working

# Bounds the work on one step, whatever the student wrote: enough for six equal numbers.
_MAX_READINGS = 720


class MarkedStep(Struct, frozen=True):
    step: Step
    right: frozenset[str]
    # Answers that are wrong, but follow from the student's earlier values.
    followed: frozenset[str] = frozenset()
    mistake: Mistake | None = None
    too_rounded: bool = False

    @property
    def earned(self) -> frozenset[str]:
        return self.right | self.followed


def agrees(step: Step, value: Value | None, expected: Value) -> bool:
    if isinstance(value, int | float) and isinstance(expected, int | float):
        # In floats, 0.251 - 0.25 is a little over 0.001.
        slack = step.tolerance + 1e-12 * max(abs(expected), step.tolerance)
        rounded = expected if step.decimals is None else _half_up(expected, step.decimals)
        return min(abs(value - expected), abs(value - rounded)) <= slack
    return value == expected


def rounded_as_asked(step: Step, value: object) -> object:
    if isinstance(value, float) and step.decimals is not None:
        return _half_up(value, step.decimals)
    return value


def _half_up(number: float, decimals: int) -> float:
    """As at school: `round` sends 2.5 to 2, and 2.675 (a little less, in binary) to 2.67."""
    return round(number * (1 + 1e-14), decimals)


def _best(step: Step, own: AnswerValues, ways: list[AnswerValues]) -> frozenset[str]:
    """A step may have several valid sets of answers, or `ways`. The student gets the one that
    fits best, and cannot take some answers from each."""
    found = ([n for n, value in way.items() if agrees(step, own.get(n), value)] for way in ways)
    return max(map(frozenset, found), key=len, default=frozenset())


def constant_names(key: AnswerKey, given: AnswerValues) -> set[str]:
    """Answers of a kind that all have one value, where the right ones differ."""
    kinds: dict[str, list[str]] = {}
    for step in key.right.steps.values():
        for answer in step.answers:
            if answer.name in given:
                kinds.setdefault(answer.kind, []).append(answer.name)
    return {
        name
        for names in kinds.values()
        if len({given[n] for n in names}) == 1 < len({key.right.answers[n] for n in names})
        for name in names
    }


class _Marker:
    """Marks the steps in order, and remembers which values a later step may be worked from."""

    def __init__(self, key: AnswerKey, given: AnswerValues) -> None:
        self.key = key
        self.given = given
        self.constant = constant_names(key, given)
        self.sound: set[str] = set()  # steps with a value that is right or a known mistake
        # By step, what a later one may be worked from. The right values come first.
        self.bases: dict[str, list[AnswerValues]] = {}
        self.charged: list[Working] = []  # known mistakes that have already cost their marks

    def mark(self, step: Step) -> MarkedStep:
        own = {a.name: self.given[a.name] for a in step.answers if a.name in self.given}
        ways = self.key.right.ways[step.id]
        right = _best(step, own, ways)
        if len(right) == len(step.answers):
            self.sound.add(step.id)
            self.bases[step.id] = _distinct([ways[0], own])
            return MarkedStep(step, right)

        starts = list(islice(self._starts(step), _MAX_READINGS))
        derived = self._derive(step, starts)
        earned = max(right, _best(step, own, derived), key=len)
        mistake, known = self._diagnose(step, own, starts, len(earned))
        too_rounded = not mistake and _too_rounded(step, own, ways[0], earned)

        flat = len(own) > 1 and own.keys() <= self.constant
        if (right or known or too_rounded) and not flat:
            self.sound.add(step.id)
        bases = [ways[0]]
        if not flat and self.sound.intersection((step.id, *step.needs)):
            gaps = self.charged[-1].ways[step.id][0] if mistake else ways[0]
            bases.append(
                gaps | {n: v for n, v in own.items() if mistake or _fits(step, v, gaps[n])}
            )
        if len(earned) < len(step.answers):
            bases += derived  # The next step may skip this one, and go back to earlier values.
        self.bases[step.id] = _distinct(bases)
        return MarkedStep(step, earned & right, earned - right, mistake, too_rounded)

    def _starts(self, step: Step) -> Iterator[AnswerValues]:
        """Each set of earlier values that the student may have started from. Then the same with
        each way of breaking a tie between equal numbers."""
        inputs = self.key.right.inputs(step)
        for parts in product(*(self.bases[id] for id in inputs)):
            yield self.key.right.answers | {n: value for part in parts for n, value in part.items()}
        # Breaking a tie among the right values may be the very question, so such a tie is
        # broken freely only for a list of labels.
        first = 0 if step.kind in ("ranking", "set") else 1
        for id in inputs:
            for base in self.bases[id][first:]:
                yield from (self.key.right.answers | untied for untied in _untied(base))

    def _derive(self, step: Step, starts: list[AnswerValues]) -> list[AnswerValues]:
        """The step's results from these earlier values, with the right method or with a mistake
        that has already cost its marks."""
        ways = _ways(self.key.right, step, starts)
        if self.charged:
            for _, working in self.key.mistakes_at[step.id]:
                if working in self.charged:
                    ways += _ways(working, step, starts)
        return _distinct(ways)

    def _diagnose(
        self, step: Step, own: AnswerValues, starts: list[AnswerValues], earned: int
    ) -> tuple[Mistake | None, bool]:
        """The mistake that explains most of the step, and whether any explains one value."""
        if earned == len(own):
            return None, False
        found = [
            (len(_best(step, own, _ways(working, step, starts))), mistake, working)
            for mistake, working in self.key.mistakes_at[step.id]
        ]
        if not found:
            return None, False
        explained, mistake, working = max(found, key=lambda item: item[0])
        if explained <= max(earned, len(own) // 2):
            return None, explained > 0
        self.charged.append(working)
        return mistake, True


def mark_steps(key: AnswerKey, given: AnswerValues) -> list[MarkedStep]:
    marker = _Marker(key, given)
    return [marker.mark(step) for step in key.right.steps.values()]


def _ways(working: Working, step: Step, starts: list[AnswerValues]) -> list[AnswerValues]:
    if not step.needs:
        return list(working.ways[step.id])
    return [way for start in starts for way in working.work(step, start)]


def _distinct(ways: list[AnswerValues]) -> list[AnswerValues]:
    return list({tuple(way.items()): way for way in ways}.values())


def _fits(step: Step, value: Value, right: Value) -> bool:
    """Whether a wrong value has the right shape, so that the next steps can start from it."""
    if not (isinstance(value, tuple) and isinstance(right, tuple)):
        return True
    if step.kind == "ranking":
        return sorted(value) == sorted(right)
    return len(set(value)) == len(set(right)) and len(value) == len(right)


def _untied(base: AnswerValues) -> Iterator[AnswerValues]:
    """Equal numbers, moved apart by a hair in every order: any tie-break is then accepted."""
    equal: dict[float, list[str]] = {}
    for name, value in base.items():
        if isinstance(value, int | float):
            equal.setdefault(value, []).append(name)
    ties = {value: names for value, names in equal.items() if len(names) > 1}
    if not ties:
        return
    for orders in product(*(islice(permutations(n), _MAX_READINGS) for n in ties.values())):
        yield base | {
            name: value + rank * math.ulp(value)
            for value, order in zip(ties, orders, strict=True)
            for rank, name in enumerate(order)
        }


def _too_rounded(
    step: Step, own: AnswerValues, right: AnswerValues, earned: frozenset[str]
) -> bool:
    """Every wrong value is the right one, rounded or cut to fewer decimals than were asked."""

    def is_short(value: Value, exact: Value) -> bool:
        return isinstance(exact, float) and any(
            value in (round(exact, n), _half_up(exact, n), math.trunc(exact * 10**n) / 10**n)
            for n in range(1, step.decimals or 0)
        )

    wrong = own.keys() - earned
    return bool(wrong) and all(is_short(own[name], right[name]) for name in wrong)
