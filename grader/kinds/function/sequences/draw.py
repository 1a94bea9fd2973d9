"""Draws sequences of calls, from a seed that depends only on the group's name."""

from functools import partial
from inspect import isfunction, signature
from random import Random
from typing import Any

from grader.course.modules import run_solutions
from grader.course.records import Exercise, Group, Solution
from grader.kinds.function.prepare.inputs import as_data, draw, parameter_strategies
from grader.kinds.function.sequences import MethodCall, Steps, variable
from grader.reports.python_text import literal

POOL = 20  # This many values are drawn for each parameter.
# One sequence uses only this many of them, so a call often meets what an earlier one stored.
FEW = 4
_SYNTAX = {
    "__len__": "len({0})",
    "__str__": "str({0})",
    "__repr__": "repr({0})",
    "__bool__": "bool({0})",
    "__iter__": "list({0})",
    "__contains__": "{1} in {0}",
    "__getitem__": "{0}[{1}]",
}


def drawn_sequences(
    exercise: Exercise, group: Group, solutions: dict[str, Solution], count: int
) -> list[Steps]:
    assert group.sequences
    kind = getattr(run_solutions(exercise, solutions), exercise.entry)
    maker, *methods = (
        _Method(exercise, group, kind, name) for name in ("__init__", *group.sequences.methods)
    )
    random = Random(f"{exercise.id} {group.id}")
    length, fillers = group.sequences.length, [method for method in methods if method.pools]
    sequences = []
    for number in range(count):
        # Uneven weights give runs of one method, which fill or empty the object.
        weights = [random.choice((1, 2, 6)) for _ in methods]
        chosen = random.choices(methods, weights, k=random.randint(2, length))
        if number % 2 and fillers:
            # Many faults show only once the object holds several values, or one of them twice.
            chosen = [random.choice(fillers)] * random.randint(1, length // 2)
            chosen += random.choices(methods, k=length - len(chosen))
        few = random.sample(range(POOL), FEW)
        sequences.append(tuple(method.step(random, few) for method in (maker, *chosen)))
    return sequences


class _Method:
    def __init__(self, exercise: Exercise, group: Group, kind: type, name: str) -> None:
        assert group.sequences
        self.exercise, self.name = exercise, name
        self.condition = group.sequences.when.get(name, "").strip()
        function: Any = getattr(kind, name, None)
        self.is_attribute = not isfunction(function) and name != "__init__"
        self.parameters = []
        self.pools: list[list[tuple[Any, ...]]] = []
        if isfunction(function):
            _self, *rest = signature(function).parameters.values()
            self.parameters = [p.name for p in rest if p.kind is p.POSITIONAL_OR_KEYWORD]
            # Parameters that are described alike get the same values, in the same order.
            strategies = parameter_strategies(exercise, group, lambda: function, self.parameters)
            for strategy in strategies:
                values = strategy.map(lambda value: (value,)).map(partial(as_data, exercise))
                self.pools.append(draw(values, POOL, group.id))

    def step(self, random: Random, few: list[int]) -> MethodCall:
        values = (pool[random.choice(few) % len(pool)][0] for pool in self.pools)
        arguments = ", ".join(literal(value, width=10**6) for value in values)
        name, target = self.name, variable(self.exercise)
        if name == "__init__":
            source, target = f"{self.exercise.entry}({arguments})", "None"
        elif self.is_attribute:
            source = f"{target}.{name}"
        else:
            source = _SYNTAX.get(name, "{0}.{2}({1})").format(target, arguments, name)
        names = ", ".join(["self", *self.parameters])
        condition = f"(lambda {names}: ({self.condition}\n))({target}, {arguments})"
        return MethodCall(source, name, condition if self.condition else "")
