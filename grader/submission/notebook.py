"""A notebook's code cells, read leniently: only their source matters."""

import json
import re
from typing import Any

from grader.errors import InputError
from grader.i18n import Catalogue
from grader.submission.pieces import parse

_ = Catalogue("submission")

_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_PYTHON_CELLS = {"time", "timeit", "capture", "writefile", "file", "prun", "tutor", "python"}
_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
# `%magic`, `!command`, `name = !command`, `?name` and `name?`
_MAGIC = re.compile(
    r"^([ \t]*)((?:\w+ ?= ?)?(?:%%?[A-Za-z]|!(?!=)).*|\?.*|[\w.]+\?\??[ \t]*)$", re.MULTILINE
)


def code_cells(name: str, text: str) -> list[tuple[int, str]]:
    """Each cell that holds code, with its rank among all the cells."""
    try:
        cells = _cells(json.loads(text, strict=False))
        sources = [
            (number, "".join(cell.get("source") or cell.get("input") or ""))
            for number, cell in enumerate(cells, 1)
            if cell.get("cell_type") == "code"
        ]
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        raise InputError(
            _("`{name}` is a damaged notebook. Download it again, or save it as `.py`.", name=name)
        ) from None
    return [(number, code) for number, code in sources if code.strip()]


def _cells(notebook: Any) -> Any:
    if "worksheets" in notebook:  # format 3
        return [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]]
    return notebook["cells"]


def without_magics(code: str) -> str:
    """Plain Python, line for line."""
    first = next((line for line in code.split("\n") if line.strip()), "")
    if margin := first[: len(first) - len(first.lstrip(" \t"))]:  # Jupyter forgives this
        code = "\n".join(line.removeprefix(margin) for line in code.split("\n"))
    if (magic := _CELL_MAGIC.match(code)) and magic[1] not in _PYTHON_CELLS:
        return "\n".join(f"# {line}" for line in code.split("\n"))
    plain = _MAGIC.sub(r"\1pass  # \2", _TIMED.sub(r"\1", code))
    if plain != code:
        try:
            parse(code)
        except SyntaxError:
            return plain
    return code  # what looked like a magic was in a string, or continued a line
