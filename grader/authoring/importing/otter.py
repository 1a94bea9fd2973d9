"""Otter Assign's master notebooks. Raw cells open and close the blocks of each question."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from grader.authoring.importing.material import (
    AnswerCell,
    Check,
    Given,
    Material,
    Passage,
    points_of,
)
from grader.authoring.importing.notebook import words_of
from grader.authoring.importing.testing import asserted
from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.course.drafting import Keys
from grader.python.cells import NotebookCell
from grader.python.pieces import parse

_ = Catalogue("authoring")

_BOUNDARY = re.compile(
    r"#\s+(begin|end|assignment)\s+(question|solution|tests|prompt|config)", re.I
)
_OLDER_QUESTION = re.compile(r"```\s*BEGIN QUESTION(.*?)```", re.DOTALL)
_OLDER_TEST = re.compile(r"\W*#\s*(?:hidden\s*|begin\s*)?test\b", re.IGNORECASE)
# Otter's other way to write a raw cell, for editors that have none.
_FENCED = re.compile(r"\s*```otter\n(.*)\n```\s*", re.DOTALL)
_IGNORED_CELL = re.compile(r"##\s*ignore\s*##", re.IGNORECASE)
_TEST_CONFIG = re.compile(
    r"\A\s*(?:\"{3}|'{3})\s*#\s*BEGIN TEST CONFIG(.*?)\n(?:\"{3}|'{3});?\s*#\s*END TEST CONFIG",
    re.DOTALL | re.IGNORECASE,
)
_IGNORED = re.compile(r"^.*# BEGIN IGNORE(?s:.*?)# END IGNORE.*\n?|^.*# IGNORE *$\n?", re.M)
_PROMPT = re.compile(r"^.*# BEGIN PROMPT *\n((?s:.*?))^.*# END PROMPT *$\n?", re.M)
_REGION = re.compile(r"^([ \t]*)# BEGIN SOLUTION( NO PROMPT)?(?s:.*?)# END SOLUTION *$\n?", re.M)
_REMOVED = re.compile(r"^.*# SOLUTION NO PROMPT *$\n?", re.M)
_SEED = re.compile(r"^.*# SEED *$\n?", re.M)
_BLANKED = re.compile(r"^(?=.*# ?SOLUTION)([ \t]*)([\w.,\[\]'\" ]+=(?!=))?.*$", re.M)
_MARKERS = re.compile(r"^ *# (?:BEGIN|END) SOLUTION.*\n?| *# ?SOLUTION.*$", re.M)


def recognises(cells: list[NotebookCell]) -> bool:
    return any(_boundary(cell)[0] == "begin question" for cell in _in_blocks(cells))


def _in_blocks(cells: list[NotebookCell]) -> Iterator[NotebookCell]:
    """Otter's older format has no raw cells. A question is one text cell with its settings, then
    one cell with its solution, then cells that start with a comment such as `## Test ##`."""

    def raw(*texts: str) -> list[NotebookCell]:
        return [NotebookCell("raw", source=text) for text in texts]

    block = ""
    for cell in cells:
        if block == "tests" and not (cell.is_code and _OLDER_TEST.match(cell.text)):
            yield from raw("# END QUESTION")
            block = ""
        if found := None if cell.is_code else _OLDER_QUESTION.search(cell.text):
            yield from raw(f"# BEGIN QUESTION\n{found[1]}")
            yield NotebookCell("markdown", source=cell.text.replace(found[0], ""))
            block = "solution"
        elif block == "solution":
            yield from (*raw("# BEGIN SOLUTION"), cell, *raw("# BEGIN TESTS"))
            block = "tests"
        elif cell.is_code or not re.search(r"```\s*BEGIN ASSIGNMENT", cell.text):
            yield cell
    yield from raw("# END QUESTION") if block else ()


def read(path: Path, cells: list[NotebookCell]) -> Material:
    material, block, seed = Material(path), "", None
    config: dict[str, Any] = {}
    # The cells of the question being read, by block.
    blocks: dict[str, list[NotebookCell]] | None = None
    for cell in _in_blocks(cells):
        boundary, text = _boundary(cell)
        if boundary == "begin question":
            config, blocks = _config(text), {"": [], "prompt": [], "solution": [], "tests": []}
        elif boundary == "end question" and blocks:
            _add_question(material, config, blocks)
            blocks, block = None, ""
        elif boundary == "assignment config":
            seed = _config(text).get("seed")
        elif boundary:
            block = boundary.removeprefix("begin ") if boundary.startswith("begin") else ""
        elif not _IGNORED_CELL.match(cell.text):
            if blocks:
                blocks.get(block, blocks[""]).append(cell)
            else:
                _add_cell(material, cell)
    if blocks:
        raise InputError(_("`{name}` has no `# END QUESTION`. Add it.", name=config.get("name")))
    if isinstance(seed, dict) and str(seed.get("variable")).isidentifier():
        _provide_seed(material, seed)
    if any(_SEED.search(cell.text) for cell in cells):
        text_ = _("Lines marked `# SEED` were left out, since students' notebooks lack them.")
        material.notes.append(text_)
    return material


def _provide_seed(material: Material, seed: dict[str, Any]) -> None:
    """Otter grades with another seed than the one in students' notebooks. So does `provided`."""
    name = seed["variable"]
    assignment = re.compile(rf"^{name} *=.*$", re.MULTILINE)
    for part in material.parts:
        if isinstance(part, Given):
            part.code = assignment.sub("", part.code)
    material.parts.insert(0, Given(f"{name} = {seed.get('autograder_value')!r}", is_unseen=True))


def _boundary(cell: NotebookCell) -> tuple[str, str]:
    fenced = _FENCED.fullmatch(cell.text)
    text = fenced[1] if fenced else cell.text if cell.cell_type == "raw" else ""
    found = _BOUNDARY.match(text)
    return f"{found[1]} {found[2]}".lower() if found else "", text


def _config(text: str) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(text) or {})
    except (yaml.YAMLError, ValueError, TypeError):
        raise InputError(_("This is not valid YAML: `{text}`", text=text.strip()[:80])) from None


def _add_cell(material: Material, cell: NotebookCell, /, **answer: Any) -> None:
    if not cell.is_code:
        material.parts.append(Passage(cell.text))
        return
    text = _SEED.sub("", _IGNORED.sub("", cell.text))
    code, starter = _MARKERS.sub("", _PROMPT.sub("", text)), _for_students(text)
    material.solved.append(code)
    if starter.split() == code.split():
        material.parts.append(Given(code))
    else:
        material.parts.append(AnswerCell(code, starter, **answer))


def _for_students(code: str) -> str:
    code = _REGION.sub(lambda m: "" if m[2] else f"{m[1]}...\n", _PROMPT.sub(r"\1", code))
    return _BLANKED.sub(lambda m: f"{m[1]}{m[2] + ' ' if m[2] else ''}...", _REMOVED.sub("", code))


def _add_question(
    material: Material, config: dict[str, Any], blocks: dict[str, list[NotebookCell]]
) -> None:
    name, start = str(config.get("name", "")), len(material.parts)
    prompts = [cell.text for cell in blocks[""] if not cell.is_code and cell.text.strip()]
    place: Keys = {"after": words_of(prompts[-1]), "until": "END QUESTION"} if prompts else {}
    for cell in (*blocks[""], *blocks["prompt"]):
        _add_cell(material, cell)
    if material.parts[start:] and isinstance(first := material.parts[start], Passage):
        first.opens = True
    for cell in filter(lambda cell: cell.is_code, blocks["solution"]):
        _add_cell(material, cell, name=name, cell=place)
    tests = [cell for cell in blocks["tests"] if cell.is_code and cell.text.strip()]
    try:
        if tests:
            material.parts += _checks(config, tests)
        elif config.get("manual"):
            codes = [part.code for part in material.parts[start:] if isinstance(part, AnswerCell)]
            texts = [cell.text for cell in blocks["solution"] if not cell.is_code]
            model = "\n\n".join([*texts, *(f"```python\n{code}\n```" for code in codes)])
            points = points_of(1 if config.get("points") is None else config["points"])
            material.parts.append(AnswerCell(model, "", name, place, points, is_text=True))
    except (ValueError, TypeError):
        raise InputError(_("The points of `{name}` are not a number.", name=name)) from None
    if tests and config.get("manual"):
        text = _("`{name}` was also read by the teacher. Its points go to its tests.", name=name)
        material.notes.append(text)


def _checks(config: dict[str, Any], cells: list[NotebookCell]) -> list[Check]:
    checks, stated = [], []
    for cell in cells:
        found = _TEST_CONFIG.match(cell.text)
        own = _config(found[1]) if found else {}
        is_hidden = own.get("hidden", bool(re.match(r"\s*#.*\bhidden\b", cell.text, re.I)))
        code = _test_code(cell.text[found.end() :] if found else cell.text, cell)
        checks.append(Check([(code, not is_hidden)], hint=str(own.get("failure_message") or "")))
        stated.append(own.get("points"))
    for check, points in zip(checks, _shares(config.get("points"), stated), strict=True):
        check.points = points_of(points)
    if config.get("all_or_nothing"):
        blocks = [block for check in checks for block in check.blocks]
        return [Check(blocks, sum(check.points for check in checks))]
    return checks


def _shares(total: Any, stated: list[Any]) -> list[Any]:
    """Tests that state no points share what is left of the question's."""
    if isinstance(total, list):
        return total
    if isinstance(total, dict):
        total = total.get("each", 1) * len(stated)
    used = sum(points or 0 for points in stated)
    left = (0 if used else 1) if total is None else total - used
    return [left / stated.count(None) if points is None else points for points in stated]


def _test_code(code: str, cell: NotebookCell) -> str:
    """A test is a function that raises, or else code that must show the cell's stored output."""
    try:
        body = parse(code).body
    except SyntaxError:
        return code  # It is reported with the other tests that are not Python.
    match body:
        case [ast.FunctionDef(name=name, args=arguments) as test, *call] if not call or (
            len(call) == 1 and ast.unparse(call[0]).startswith(f"{name}(") and not cell.printed
        ):
            names = ["globals()" if a.arg == "env" else a.arg for a in arguments.args]
            if "globals()" in names or any(isinstance(n, ast.Return) for n in ast.walk(test)):
                return f"{ast.unparse(test)}\n{name}({', '.join(names)})"
            return "\n".join(map(ast.unparse, test.body))
    prints = any(output.text for output in cell.outputs)
    return asserted(code, cell.printed, prints=prints)
