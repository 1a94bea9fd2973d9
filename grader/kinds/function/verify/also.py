"""Grading accepts each result that an example lists under `also`.

An example such as `f(x)[0]` states only a part of the answer, while `accept` judges whole answers.
For such an example, a whole answer that has the stated part is searched for.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain
from operator import getitem
from typing import Any

from grader.core.errors import Problem
from grader.core.i18n import Catalogue
from grader.course.document import Key
from grader.kinds.function.checks.calls import Batch, Case, Interrupted, read_answer
from grader.kinds.function.checks.same_value import same
from grader.kinds.function.prepare.checker import Checker
from grader.kinds.function.verify import checker_of
from grader.kinds.verifier import Verifier
from grader.reports.show import show

_ = Catalogue("authoring")


def whole_answers(verifier: Verifier) -> Iterator[Problem]:
    comparer = checker_of(verifier).comparer
    for key, subscripts, stated, case, expected in _stated(verifier):
        if not (
            verifier.exercise.accept if subscripts else comparer.agrees(stated, expected, case)
        ):
            text = _(
                "The example calls `{value}` valid, but grading refuses it. Remove it, or "
                "have an `accept` function take it.",
                value=show(stated, 200),
            )
            yield verifier.problem(text, *key)


def parts(verifier: Verifier) -> Iterator[Problem]:
    checker, tolerance = checker_of(verifier), verifier.exercise.tolerance
    for key, subscripts, stated, case, expected in _stated(verifier):
        wholes = chain(
            _edits(expected, subscripts, stated, tolerance), _alternatives(checker, case)
        )
        if subscripts and not any(
            _has(whole, subscripts, stated, tolerance)
            and checker.comparer.agrees(whole, expected, case)
            for whole in wholes
        ):
            text = _(
                "The example calls `{value}` valid, but no answer with this part was found "
                "that `accept` takes. Remove it, correct `accept`, or add to "
                "`solutions/alternatives/{id}/` a solution that gives it.",
                value=show(stated, 200),
                id=verifier.exercise.id,
            )
            yield verifier.problem(text, *key)


def _stated(verifier: Verifier) -> Iterator[tuple[Key, Sequence[Any], Any, Case, Any]]:
    """For each value of `also`: its key, the example's subscripts, the value itself, the example's
    case, and the reference's whole answer."""
    for index, (case, line) in enumerate(checker_of(verifier).prepared.examples):
        example, expected = verifier.exercise.examples[index], read_answer(line).value
        for place, stated in enumerate(example.returns[1:]):
            key = "examples", index, "also", place
            yield key, example.call.subscripts, stated, case, expected


def _alternatives(checker: Checker, case: Case) -> Iterator[Any]:
    for solution in checker.exercise.alternatives:
        with suppress(Interrupted):
            yield read_answer(checker.run_alone(solution, Batch.of([case]))[0]).value


def _has(whole: Any, keys: Sequence[Any], part: Any, tolerance: float) -> bool:
    try:
        return same(reduce(getitem, keys, whole), part, tolerance)
    except (LookupError, TypeError):
        return False


def _edits(whole: Any, keys: Sequence[Any], part: Any, tolerance: float) -> Iterator[Any]:
    """Copies of `whole` in which the part is written at `keys`, or is swapped into that place."""
    if not keys:
        yield part
        return
    key, rest = keys[0], keys[1:]
    for inner in _edits(whole[key], rest, part, tolerance):
        with suppress(TypeError, ValueError):  # A slice takes only a sequence that fits.
            yield _with(whole, key, inner)
            if isinstance(key, slice):
                yield _swapped_in(whole, range(len(whole))[key], inner, tolerance)
    others = whole if type(whole) is dict else range(len(whole))
    for other in () if isinstance(key, slice) else others:
        if _has(whole[other], rest, part, tolerance):
            yield _with(_with(whole, key, whole[other]), other, whole[key])


def _swapped_in(whole: Any, places: range, items: Any, tolerance: float) -> Any:
    """Puts each item at its place, by a swap if it is already elsewhere in `whole`."""
    free = list(range(len(whole)))
    for place, item in zip(places, items, strict=True):
        source = next((i for i in free if same(whole[i], item, tolerance)), place)
        whole = _with(_with(whole, source, whole[place]), place, item)
        free.remove(place)
    return whole


def _with(whole: Any, key: Any, item: Any) -> Any:
    edited: Any = dict(whole) if type(whole) is dict else list(whole)
    edited[key] = item
    if type(whole) is str:
        return "".join(edited)
    return tuple(edited) if type(whole) is tuple else edited
