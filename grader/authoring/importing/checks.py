"""A question's examples, groups and pytest files."""

import ast

from msgspec import Struct

from grader.authoring.importing.code import Excerpt, joined
from grader.authoring.importing.flow import Instruction
from grader.authoring.importing.material import Check
from grader.authoring.importing.names import identifier, unique
from grader.authoring.importing.testing import (
    PytestFile,
    as_example,
    can_fail,
    compared,
    needs_namespace,
)
from grader.authoring.scaffold import Files
from grader.course.drafting import Keys, title_of


class Checks(Struct):
    groups: dict[str, Keys] = {}
    examples: list[Keys] = []
    stated: list[Keys] = []  # every plain call, with the result that the teacher gave it
    files: Files = {}  # The keys are paths, relative to the YAML file.
    shown: list[str] = []  # Students saw these tests, and would not find them anywhere else.


def checks_of(code: Excerpt, *, with_calls: bool) -> Checks:
    """Without `with_calls`, every test stays as it was written."""
    question, found = code.question, Checks()
    definitions = [step for step in code.own if isinstance(step.node, ast.FunctionDef)]
    has_state = any(step.changes for step in (*code.own, *code.provided) if not step.is_action)
    functions = {name for step in definitions for name in step.binds if name in question.names}
    files = {kind: PytestFile(question.id) for kind in ("public", "hidden", "beside")}
    counted = [check for check in question.checks if check.points]
    for check in question.checks:
        steps = code.outline.steps[check]
        if not check.points:
            found.shown.append(joined(step for step in steps if step.is_seen))
            continue
        number = counted.index(check) + 1
        is_named = check.name and not check.name.startswith("cell-")  # Jupyter makes those up.
        id = unique(identifier(check.name) if is_named else f"test_{number}", found.groups)
        title = title_of(id)
        group = found.groups[id] = {"title": title, "points": check.points, "hint": check.hint}
        group["public"] = all(step.is_seen for step in steps)
        set_up, taken = code.set_up(check, steps)
        variables = {name for step in code.own if step.is_action for name in step.binds}
        inside = needs_namespace([*steps, *(s for s in set_up if s.is_test)], taken - variables)
        group["hidden"] = _like_reference(code, check)
        steps = [step for step in steps if not compared(step)]
        if with_calls and not (inside or has_state):
            steps = _take_calls(found, group, steps, functions, is_last=check is counted[-1])
        has_calls = group["hidden"] or (found.examples and check is counted[-1])
        if has_calls and not any(map(can_fail, steps)):
            continue
        set_up, taken = code.set_up(check, steps)
        kind = "public" if group["public"] else "beside" if inside else "hidden"
        files[kind].add(id.removeprefix("test_"), [*set_up, *steps], taken, inside)
        path = f"tests/{question.id}/test_{question.id}_{kind}.py"
        found.files[path] = files[kind].text()
        group |= {"tests": [f"{path}::test_{id.removeprefix('test_')}"], "beside": inside}
        if not group["public"] and any(s.is_seen and can_fail(s) for s in steps):
            found.shown.append(joined(step for step in steps if step.is_seen))
    return found


def _take_calls(
    found: Checks, group: Keys, steps: list[Instruction], functions: set[str], *, is_last: bool
) -> list[Instruction]:
    """Gives the steps that are left. Examples count with the last group, so only that one's tests
    can become examples without moving any points."""
    left = []
    for step in steps:
        example = as_example(step.node, functions)
        if example and step.is_seen and is_last:
            found.examples += [] if example in found.examples else [example]
        elif example and "returns" in example and (group["public"] or not step.is_seen):
            if example["call"] not in (*group["hidden"], *(e["call"] for e in found.examples)):
                group["hidden"].append(example["call"])
        else:
            left.append(step)
            continue
        found.stated.append(example)
    return left


def _like_reference(code: Excerpt, check: Check) -> list[str]:
    """A hidden call for each expression that is compared with the reference's."""
    calls, steps = [], code.outline.steps[check]
    for index, step in enumerate(steps):
        if expression := compared(step):
            before = [s for s in steps[:index] if not (compared(s) or s.only_shows)]
            before = [s for s in before if s.binds or s.changes]
            set_up, _taken = code.set_up(check, [*before, step])
            calls.append("\n".join([*(s.source for s in (*set_up, *before)), expression]))
    return calls
