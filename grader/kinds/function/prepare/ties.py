"""Inputs on which two right answers may round different ways are left out."""

import ast

from grader.core.syntax import called
from grader.kinds.function.checks.calls import Batch, Case, Interrupted
from grader.kinds.function.checks.code import SolutionRunner
from grader.kinds.function.checks.oracle import Oracle
from grader.kinds.function.prepare.repeatability import rewritten

# Only rounding sees the moved number. A format such as `>8` or `%d` must see the original one.
_NUDGED = """
class _Nudged(float):
    def __repr__(self):
        return repr(self.original)
    def __int__(self):
        return int(self.original)
    def __format__(self, spec):
        rounds = "." in spec or spec.endswith(tuple("efgEFG%"))
        return format(float(self) if rounds else self.original, spec)
def _nudged(value):
    if type(value) is tuple:
        return tuple(map(_nudged, value))
    if not isinstance(value, float):
        return value
    near = _Nudged(value * {factor})
    near.original = float(value)
    return near
"""
_NUDGE = 1e-13  # This is more than the error of a school calculation, and far less than a cent.


def without_ties(runner: SolutionRunner, cases: list[Case], times: int) -> list[Case]:
    """Leaves out the inputs on which the reference rounds a number such as 1.055 to two decimals.
    There, `x * 1.055` and `x + x * 0.055` may round different ways, and both are right."""
    reference, batch = runner.exercise.reference, Batch.of(cases)
    low, high = (
        rewritten(reference, _Nudger(), _NUDGED.format(factor=1 + nudge))
        for nudge in (-_NUDGE, _NUDGE)
    )
    if not (low and high):
        return cases
    try:
        below, above = (runner.run_alone(solution, batch, 2 * times) for solution in (low, high))
    except Interrupted:
        return cases
    ties = set(Oracle(runner.comparer, cases, below).wrong(above))
    # A group that draws nothing but ties is about them, and it must not be left without checks.
    others = {case.group for index, case in enumerate(cases) if index not in ties}
    return [c for index, c in enumerate(cases) if index not in ties or c.group not in others]


class _Nudger(ast.NodeTransformer):
    """Moves each float a little just before it is rounded or formatted."""

    def visit(self, node: ast.AST) -> ast.AST:
        def nudged(value: ast.expr) -> ast.expr:
            if isinstance(value, ast.Starred):
                return value
            return ast.Call(ast.Name("_nudged"), [value], [])

        match self.generic_visit(node):
            case ast.Call() as call if called(call) in ("round", "format"):
                call.args = list(map(nudged, call.args))
            case ast.FormattedValue(format_spec=ast.JoinedStr()) as field:
                field.value = nudged(field.value)
            case ast.BinOp(ast.Constant(str()), ast.Mod()) as formatting:
                formatting.right = nudged(formatting.right)
        return node
