"""An exercise from a reference with type hints, and nothing else."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.core.errors import CourseError, InputError
from grader.core.i18n import Catalogue
from grader.core.syntax import positional
from grader.course.drafting import Keys, trimmed
from grader.course.expressions import read_value
from grader.kinds.function.checks.calls import Answer, Batch, Interrupted, read_answer
from grader.kinds.function.verify import checker_of
from grader.kinds.verifier import Verifier

if TYPE_CHECKING:
    from grader.authoring.draft import Draft

_ = Catalogue("authoring")

SHORT = 60  # The most characters in an example's call, and in its result.


def keys_from_hints(draft: "Draft") -> Keys:
    function = _main_function(draft)
    draft.ask_for([function.name])
    for keys in _domains(function):
        with suppress(CourseError, Interrupted):
            with draft.tried(keys) as verifier:
                examples = _examples(verifier)
            keys = {"examples": examples} | keys if examples else keys
            if any("prints" in example for example in examples):
                with draft.tried(keys) as verifier:
                    # This raises if the reference prints too much.
                    verifier.grader.prepared(verifier.exercise)
            return keys
    return {"generate": {}}  # `verify` shows the input that the reference fails on


def _main_function(draft: "Draft") -> ast.FunctionDef:
    """The one named after the exercise, or else the last that no other calls."""
    functions = {n.name: n for n in draft.tree.body if isinstance(n, ast.FunctionDef)}
    called = {
        node.id
        for name, function in functions.items()
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and node.id != name
    }
    takers = [name for name, f in functions.items() if positional(f)]
    if not takers:
        raise InputError(
            _(
                "`{path}` has no function with parameters. For a class, add `--tests FILE`; for "
                "a program, start from `--kind program`.",
                path=draft.solution,
            )
        )
    best = max(reversed(takers), key=lambda n: (n == draft.id, n[0] != "_", n not in called))
    parameters = positional(functions[best])
    for parameter in parameters[: len(parameters) - len(functions[best].args.defaults)]:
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
    """Keys to try until the reference accepts every input. The first draw the widest inputs. Later
    ones leave out empty, negative or large inputs, which references often do not handle."""
    hints = {p.arg: ast.unparse(p.annotation).lower() for p in positional(function) if p.annotation}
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


def _examples(verifier: Verifier) -> list[Keys]:
    """One drawn input of middling size, with what the reference returns and prints."""
    stated = []
    for call, literal, answer in _drawn(verifier):
        with suppress(InputError):  # Not every value can be written as a literal.
            read_value(f"[{literal}, {answer.value!r}]", {})
            stated.append((call, max(len(literal), len(repr(answer.value))), answer))
    returns = any(answer.value is not None for _call, _size, answer in stated)
    examples: list[tuple[int, Keys]] = []
    for call, size, answer in stated:
        example = {"call": call}
        if answer.output.strip():
            example["prints"] = trimmed("\n".join(answer.output.expandtabs().splitlines())) + "\n"
        if returns or "prints" not in example:
            example["returns"] = repr(answer.value)
        examples.append((size, example))
    printing = [(size, example) for size, example in examples if "prints" in example]
    short = [example for size, example in printing or examples if size <= SHORT]
    if printing:  # Without such an example, the output would not be checked.
        return [_telling(short or [printing[0][1]])]
    return [short[len(short) // 3]] if short else []


def _drawn(verifier: Verifier) -> Iterator[tuple[str, str, Answer]]:
    """Each call, its arguments, and the reference's answer with all that it prints."""
    checker = checker_of(verifier)
    batch = Batch.of(replace(case, judged="both") for case in checker.visible.cases)
    lines = checker.run_alone(verifier.exercise.reference, batch)
    for case, line in zip(batch.cases, lines, strict=True):
        arguments = ", ".join(map(repr, case.arguments[0]))
        yield f"{case.function}({arguments})", arguments, read_answer(line)


def _telling(examples: list[Keys]) -> Keys:
    """The example that best shows the layout: about three lines, with no negative argument."""

    def lines(example: Keys) -> int:
        return int(example["prints"].count("\n"))

    best = min(abs(lines(example) - 3) for example in examples)
    alike = [example for example in examples if abs(lines(example) - 3) == best]
    alike = [example for example in alike if "-" not in example["call"]] or alike
    return alike[len(alike) // 3]
