"""A notebook's code cells, read leniently: only their source matters."""

import json
import re
from contextlib import suppress
from typing import Any

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.core.syntax import DEFINITIONS, IMPORTS
from grader.python.pieces import parse

_ = Catalogue("python")

_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_PYTHON_CELLS = {"time", "timeit", "capture", "writefile", "file", "prun", "tutor", "python"}
_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
# `%magic`, `!command`, `name = !command`, `?name` and `name?`
_MAGIC = re.compile(
    r"^([ \t]*)((?:\w+ ?= ?)?(?:%%?[A-Za-z]|!(?!=)).*|\?.*|[\w.]+\?\??[ \t]*)$", re.MULTILINE
)


_OTTER = re.compile(
    r"^(?:import otter|grader = otter\.Notebook\(.*\)|grader\.(?:check|export)\w*\(.*\))[ \t]*$",
    re.MULTILINE,
)
_PYLAB = re.compile(r"^%pylab\b.*", re.MULTILINE)
_DEFINED = re.compile(r"^[ \t]*(?:def|class) +(\w+)[^\n]*\n\s+\S", re.MULTILINE)


def read_cells(name: str, text: str) -> tuple[list[tuple[int, str]], dict[str, int]]:
    """Each cell that holds code, with its rank among all the cells. Then the functions and classes
    that are written in other cells, each with that rank."""
    try:
        cells, has_otter = _cells(json.loads(text, strict=False)), "otter.Notebook(" in text
        sources = [
            (number, cell.get("cell_type"), _source(cell, has_otter))
            for number, cell in enumerate(cells, 1)
        ]
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        raise InputError(
            _("`{name}` is a damaged notebook. Download it again, or save it as `.py`.", name=name)
        ) from None
    code = [(number, source) for number, kind, source in sources if kind == "code"]
    prose = [(number, source) for number, kind, source in sources if kind != "code"]
    misplaced = {found: number for number, source in prose for found in _DEFINED.findall(source)}
    return [(number, source) for number, source in code if source.strip()], misplaced


def _source(cell: Any, has_otter: bool) -> str:
    """The checks of nbgrader and Otter are left out. They are not the student's work, and a test
    that deletes a function, then stops, would cost its marks."""
    source = "".join(cell.get("source") or cell.get("input") or "")
    metadata = cell.get("metadata")
    role = metadata.get("nbgrader") if isinstance(metadata, dict) else None
    rows = (_OTTER.sub("", source) if has_otter else source).split("\n")
    if isinstance(role, dict) and role.get("grade") and not role.get("solution"):
        with suppress(SyntaxError):
            for node in parse("\n".join(rows)).body:
                if not isinstance(node, (*DEFINITIONS, *IMPORTS)):
                    for line in range(node.lineno - 1, node.end_lineno or 0):
                        rows[line] = ""
    return "\n".join(rows)


def _cells(notebook: Any) -> Any:
    if "worksheets" in notebook:  # This is version 3 of the notebook format.
        return [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]]
    return notebook["cells"]


def without_magics(code: str) -> str:
    """Plain Python, line for line."""
    first = next((line for line in code.split("\n") if line.strip()), "")
    if margin := first[: len(first) - len(first.lstrip(" \t"))]:  # Jupyter forgives this
        code = "\n".join(line.removeprefix(margin) for line in code.split("\n"))
    if (magic := _CELL_MAGIC.match(code)) and magic[1] not in _PYTHON_CELLS:
        return "\n".join(f"# {line}" for line in code.split("\n"))
    plain = _MAGIC.sub(r"\1pass  # \2", _TIMED.sub(r"\1", _PYLAB.sub("from pylab import *", code)))
    if plain != code:
        try:
            parse(code)
        except SyntaxError:
            return plain
    return code  # What looked like a magic was in a string, or continued a line.
