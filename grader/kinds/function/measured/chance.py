"""Chance: the results of many calls must be spread like those of the reference.

The risk of refusing a right answer is bounded whatever the distribution. Put the two samples
together. If both come from one distribution, every way of dealing them back into two halves is
equally likely. Of the `t` results that are in some event, the halves then get numbers that differ
by `d` or more with a probability of at most `2 exp(-d² / 2t)`: this is Hoeffding's inequality for
draws without replacement. The events depend only on the joined samples, and share the risk equally.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import accumulate
from math import isfinite, log
from typing import Any, NamedTuple

from grader.core.i18n import Catalogue, Text, number
from grader.course.records import Exercise
from grader.kinds.function.checks.calls import Case
from grader.kinds.function.checks.comparer import Comparer
from grader.reports.show import show
from grader.sandbox.guest import REPEAT, wire

_ = Catalogue("function")

RISK = 1e-9  # For one call. Half goes to the single results, and half to the pairs.
RARE = 100  # A result that comes less often than this says little by itself.


def cases_of(exercise: Exercise) -> Iterator[Case]:
    for group in exercise.groups:
        if chance := group.chance:
            for call in chance.calls:
                yield Case.of(group.id, REPEAT, (call.source, chance.repeats), {})


class _Event(NamedTuple):
    sort: str  # "is", "at most" or "rare"
    value: Any
    got: int
    due: int

    @property
    def surprise(self) -> float:
        return (self.got - self.due) ** 2 / (2 * (self.got + self.due) or 1)


def contrast(
    comparer: Comparer, case: Case, got: Any, expected: Any
) -> tuple[str | None, str | None, Text] | None:
    times = case.arguments[0][1]
    own, due = (_results(comparer, answer) for answer in (got, expected))
    if len(own) != times:
        return None, None, _("The results cannot be read.")
    if event := _unlikely(own, due):
        return None, None, _told(event, times)
    # A function that goes through the results in turn has the right share of each.
    if _unlikely(*(list(zip(one[::2], one[1::2], strict=False)) for one in (own, due))):
        return None, None, _("The results depend on each other: each call must draw afresh.")
    return None


def _results(comparer: Comparer, answer: Any) -> list[Hashable]:
    try:
        values = [_key(comparer.plain(value)) for value in different(answer)]
        return [values[rank] for rank in answer[1]]
    except (TypeError, ValueError, LookupError, AttributeError):  # The student's code wrote it.
        return []


def _key(value: Any) -> Hashable:
    """A number, or else the value's text. As everywhere, 7.0 is 7, and True is not 1."""
    plain = _rounded(value)
    is_number = type(plain) is int or (type(plain) is float and isfinite(plain))
    return plain if is_number else show(plain)


def _rounded(value: Any) -> Any:
    if type(value) is float:
        return round(value) if round(value, 9).is_integer() else float(f"{value:.9g}")
    if type(value) in (list, tuple):
        return type(value)(map(_rounded, value))
    if type(value) is dict:
        return {key: _rounded(value[key]) for key in sorted(value, key=show)}
    return value


def _unlikely(own: list[Any], due: list[Any]) -> _Event | None:
    """An event whose two counts chance cannot explain, and the simplest to tell."""
    got, wanted = Counter(own), Counter(due)
    both = got + wanted
    events = [_Event("is", v, got[v], wanted[v]) for v in both if both[v] >= RARE // 2]
    numbers = sorted(value for value in both if type(value) in (int, float))
    sums = [accumulate([counts[value] for value in numbers]) for counts in (got, wanted)]
    events += (_Event("at most", *row) for row in zip(numbers, *sums, strict=True))
    rare = [value for value in both if both[value] < RARE // 2]
    events.append(_Event("rare", None, sum(got[v] for v in rare), sum(wanted[v] for v in rare)))
    threshold = log(2 * len(events) / (RISK / 2))
    found = (event for event in events if event.surprise >= threshold)
    return max(found, key=lambda e: (e.sort == "is", not e.due, e.surprise), default=None)


def _told(event: _Event, times: int) -> Text:
    got, due = (number(round(100 * count / times, 1)) for count in (event.got, event.due))
    value = event.value if type(event.value) is str else show(event.value)
    what = {
        "is": _("the result is `{value}`", value=value[:80]),
        "at most": _("the result is at most `{value}`", value=value[:80]),
        "rare": _("the result is an unusual one"),
    }[event.sort]
    if not event.due:
        return _(
            "In {got}% of {times} calls, {what}. That should not happen.",
            got=got,
            times=times,
            what=what,
        )
    return _(
        "In {got}% of {times} calls, {what}. It should be about {due}%.",
        got=got,
        times=times,
        what=what,
        due=due,
    )


def different(answer: Any) -> list[Any]:
    return [wire.decode(text.encode()) for text in answer[0]]


def flaw(answer: Any) -> Text | None:
    values, ranks = different(answer), answer[1]
    counts = Counter(ranks)
    scattered = (n for rank, n in counts.items() if n < RARE and type(_key(values[rank])) is str)
    if sum(scattered) > len(ranks) / 10:
        return _(
            "the reference gives too many different results to compare their frequencies. Use a "
            "smaller input, or a part of the result, such as `f(8)[0]` or `len(f(8))`."
        )
    return None
