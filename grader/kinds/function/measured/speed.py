"""Efficiency: a large call must give the right answer within a number of steps."""

import ast
from collections.abc import Callable, Iterator
from math import ceil, log2, sqrt
from typing import Any

from grader.core.i18n import Catalogue, Text
from grader.course.records import Call, Exercise, Speed
from grader.kinds.function.checks.calls import Answer, Case
from grader.kinds.function.checks.comparer import Comparer
from grader.kinds.function.checks.same_value import same
from grader.reports.show import show
from grader.sandbox.guest import COUNT

_ = Catalogue("function")

# For each growth, the usual `n` and the steps allowed. At that `n`, a clumsy answer of that growth
# is well under the limit, and the best answer of the usual slower method is well over it.
GROWTHS: dict[str, tuple[int, Callable[[int], float]]] = {
    "log n": (20_000, lambda n: 50 * log2(n)),
    "sqrt n": (1_000_000, lambda n: 20 * sqrt(n)),
    "n": (4_000, lambda n: 100 * n),
    "n log n": (4_000, lambda n: 20 * n * log2(n)),
    "n^2": (300, lambda n: 10 * n * n),
}
MAX_STEPS = 1_000_000  # More could not be counted in the time allowed.


def limit_for(growth: str, n: int) -> int:
    return ceil(GROWTHS[growth][1](n))


def cases_of(exercise: Exercise, share: float = 1) -> Iterator[Case]:
    """Each may take this `share` of its limit."""
    with_arguments = bool(exercise.accept) or exercise.arguments == "compared"
    for group in exercise.groups:
        if speed := group.speed:
            for call in speed.calls:
                order = _counted(call.source), speed.n, int(speed.steps * share), with_arguments
                yield Case.of(
                    group.id, COUNT, order, {}, "value", exercise.is_procedure(call.callee)
                )


def _counted(source: str) -> str:
    """Only the last call is counted: what comes before it, and its arguments, set it up."""
    *before, last = ast.parse(source).body
    assert isinstance(last, ast.Expr)
    call = last.value
    if not isinstance(call, ast.Call):
        call = ast.Call(ast.parse(f"lambda: ({ast.unparse(call)})", mode="eval").body, [], [])
    counted = ast.Call(ast.Name("__counted__"), [call.func, *call.args], call.keywords)
    return "\n".join(map(ast.unparse, [*before, counted]))


def origin(exercise: Exercise, case: Case) -> tuple[Speed, Call]:
    speed = next(g.speed for g in exercise.groups if g.id == case.group and g.speed)
    return speed, next(c for c in speed.calls if _counted(c.source) == case.arguments[0][0])


def shown(exercise: Exercise, case: Case) -> str:
    speed, call = origin(exercise, case)
    return f"n = {speed.n}\n{call.source}"


def ran_out(answer: Answer) -> bool:
    return answer.error is not None and answer.error.kind == "TooManySteps"


def too_slow(exercise: Exercise, case: Case) -> Text:
    speed, _call = origin(exercise, case)
    return _(
        "The code takes more than {steps} steps on a large input. Its work must not grow faster "
        "than `{growth}`. Each turn of a loop is a step, and so is each item that `in`, `index`, "
        "a slice, a copy or a sort goes through.",
        steps=speed.steps,
        growth=speed.growth,
    )


def contrast(
    comparer: Comparer, case: Case, got: Any, expected: Any
) -> tuple[str | None, str | None, Text] | None:
    """Each answer is the call's result, then its arguments if they matter."""
    exercise, (due, arguments) = comparer.exercise, expected
    result, after = got if type(got) is list and len(got) == 2 else (got, None)
    called = Case.of(case.group, origin(exercise, case)[1].callee, arguments, {})
    if not (case.procedure or comparer.agrees(result, due, called)):
        return show(result, 200), show(due, 200), comparer.contrast(result, due)[2]
    if exercise.arguments == "compared" and not same(after, arguments, exercise.tolerance):
        return None, None, _("After the call, the arguments are not as the statement asks.")
    return None
