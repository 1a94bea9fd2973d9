"""An exercise from a reference with type hints, and nothing else."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from grader.authoring.draft import Draft, Keys
from grader.authoring.scaffold import Files
from grader.authoring.trial import Trial
from grader.course.expressions import read_value
from grader.errors import CourseError, InputError
from grader.i18n import Catalogue

_ = Catalogue("authoring")

SHORT = 60  # characters in an example's call, and in its result


def derive(draft: Draft) -> Files:
    function = _main_function(draft)
    draft.ask_for([function.name])
    for keys in _domains(function):
        with suppress(CourseError), draft.tried(keys) as trial:
            return draft.finished(_example(trial) | keys)
    return draft.finished({"generate": {}})  # `verify` shows the input that the reference fails on


def _main_function(draft: Draft) -> ast.FunctionDef:
    """The one named after the exercise, or else the last that no other calls."""
    functions = {n.name: n for n in draft.tree.body if isinstance(n, ast.FunctionDef)}
    called = {
        node.id
        for name, function in functions.items()
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and node.id != name
    }
    takers = [name for name, f in functions.items() if f.args.args or f.args.posonlyargs]
    if not takers:
        raise InputError(
            _(
                "`{path}` has no function with parameters. For a class, add `--tests FILE`; for "
                "a program, start from `--kind program`.",
                path=draft.solution,
            )
        )
    best = max(reversed(takers), key=lambda n: (n == draft.id, n[0] != "_", n not in called))
    arguments = functions[best].args
    parameters = [*arguments.posonlyargs, *arguments.args]
    for parameter in parameters[: len(parameters) - len(arguments.defaults)]:
        if not parameter.annotation:
            raise InputError(
                _(
                    "The parameter `{name}` of `{function}` has no type hint. Add one, such as "
                    "`{name}: list[int]`, or add `--tests FILE`.",
                    name=parameter.arg,
                    function=best,
                )
            )
    return functions[best]


def _domains(function: ast.FunctionDef) -> Iterator[Keys]:
    """The widest inputs first; then without the empty, negative and large ones that references
    commonly leave out."""
    parameters = [*function.args.posonlyargs, *function.args.args]
    hints = {p.arg: ast.unparse(p.annotation).lower() for p in parameters if p.annotation}
    numbers: list[Keys] = [{}, {"min": 0}, {"min": 1}, {"min": 0, "max": 12}]
    seen = []
    for bounds, filled, changes in product(numbers, (False, True), (False, True)):
        generate = {
            name: (bounds if "int" in hint or "float" in hint else {})
            | ({"min_size": 1} if filled and ("[" in hint or hint == "str") else {})
            for name, hint in hints.items()
        }
        keys: Keys = {"generate": {name: way for name, way in generate.items() if way}}
        if changes and any("[" in hint for hint in hints.values()):
            keys["arguments"] = "compared"
        if keys not in seen:
            seen.append(keys)
            yield keys


def _example(trial: Trial) -> Keys:
    """A drawn input of middling size, with what the reference returns."""
    oracle = trial.checker.visible
    examples = []
    for index, case in enumerate(oracle.cases):
        arguments, result = ", ".join(map(repr, case.arguments[0])), oracle.expected(index).value
        with suppress(InputError):  # not every value can be written as a literal
            read_value(f"[{arguments}, {result!r}]", {})
            if max(len(arguments), len(repr(result))) <= SHORT:
                examples.append({"call": f"{case.function}({arguments})", "returns": repr(result)})
    return {"examples": [examples[len(examples) // 3]]} if examples else {}
