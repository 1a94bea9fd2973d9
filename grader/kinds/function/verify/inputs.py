"""Inputs vary, and stay inside the precondition."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from grader.core.errors import Problem
from grader.core.i18n import Catalogue
from grader.course.records import Bounds, Exercise, Group
from grader.kinds.function.checks.calls import Case
from grader.reports.show import show

if TYPE_CHECKING:
    from grader.kinds.function.verify.verifier import FunctionVerifier

_ = Catalogue("authoring")

FEWEST = 5  # A group needs this many different inputs, unless no more can exist.


def inputs(verifier: "FunctionVerifier") -> Iterator[Problem]:
    exercise = verifier.exercise
    yield from _variety(verifier)
    if exercise.requires:
        yield from _strategies_in_domain(verifier)
        yield from _calls_in_domain(verifier)


def _variety(verifier: "FunctionVerifier") -> Iterator[Problem]:
    exercise = verifier.exercise
    cases = list(verifier.checker.visible.cases)
    for case, _line in verifier.checker.prepared.examples:
        cases.remove(case)
    groups = [group for group in exercise.groups if group.generate is not None]
    cases = [case for case in cases if any(case.group == group.id for group in groups)]
    too_few = False
    for group in groups:
        own = [case for case in cases if case.group == group.id]
        count = len({repr(case.arguments) for case in own})
        if count < FEWEST and _free(exercise, [group], own):
            too_few = True
            text = _(
                "Too few different inputs are drawn: {count}. Widen `generate`, loosen `requires` "
                "or raise `draws`; if there are no others, list them as `choices`.",
                count=count,
            )
            yield exercise.problem(group.line, text)
    given = set(map(repr, exercise.given.values()))
    for name, values in [] if too_few else _free(exercise, groups, cases):
        if len(different := set(map(repr, values))) == 1 and not different <= given:
            text = _(
                "`{name}` is always `{value}`, so a solution may ignore it. Draw other values, "
                "or state this one with `choices`.",
                name=name,
                value=show(values[0], 80),
            )
            yield exercise.problem(groups[0].line, text)


def _free(
    exercise: Exercise, groups: list[Group], cases: list[Case]
) -> list[tuple[str, tuple[Any, ...]]]:
    """The parameters that should vary, each with its values."""
    names = exercise.parameters
    columns = zip(names, zip(*(case.arguments[0] for case in cases), strict=False), strict=False)
    return [(n, values) for n, values in columns if not any(_listed(g, n, values) for g in groups)]


def _listed(group: Group, name: str, values: tuple[Any, ...]) -> bool:
    """Whether the parameter has few values on purpose."""
    ways = group.generate if isinstance(group.generate, dict) else {}
    # A program's one parameter is made of all the lines that `generate` describes.
    own = [ways[name]] if name in ways else list(ways.values()) if name == "input" else []
    shown = set(map(repr, values))
    members = len(shown) > 1 and all(re.fullmatch(r"[^\W\d]\w*\.\w+", text) for text in shown)
    if members or shown == {"True", "False"}:  # An enumeration has no other values to draw.
        return True
    return bool(own) and all(isinstance(way, Bounds) and way.choices for way in own)


def _strategies_in_domain(verifier: "FunctionVerifier") -> Iterator[Problem]:
    """`requires` filters drawn inputs. Parameters that are drawn one by one rely on that. But a
    strategy that draws all the arguments should satisfy it already: if not, one is wrong."""
    ruled_out = verifier.checker.prepared.ruled_out
    for group in verifier.exercise.groups:
        if isinstance(group.generate, str) and group.id in ruled_out:
            text = _(
                "`{strategy}` draws `{arguments}`, which is outside `requires`. Correct one of "
                "them.",
                strategy=group.generate,
                arguments=ruled_out[group.id],
            )
            yield verifier.exercise.problem(group.line, text)


def _calls_in_domain(verifier: "FunctionVerifier") -> Iterator[Problem]:
    from grader.kinds.function.prepare.inputs import precondition

    exercise = verifier.exercise
    holds = precondition(exercise)
    # An example that raises says what happens outside the precondition.
    calls = [e.call for e in exercise.examples if not e.raises]
    calls += [call for group in exercise.groups for call in group.hidden]
    for call in calls:
        if (arguments := verifier.arguments_of(call)) is None:
            continue
        try:
            inside = holds(arguments)
        except Exception as error:
            text = _("`requires` fails on this call with `{error}`. Correct it.", error=repr(error))
            yield exercise.problem(call.line, text)
            continue
        if not inside:
            text = _(
                "This call is outside `requires`, so a right solution may fail it. Correct one "
                "of them."
            )
            yield exercise.problem(call.line, text)
