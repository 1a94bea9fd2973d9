"""A teacher's file, whatever its format, as the parts that a student meets from top to bottom."""

import math
import re
from pathlib import Path

from msgspec import Struct

from grader.core.i18n import Text
from grader.course.drafting import Keys

TestBlock = tuple[str, bool]  # A piece of a test's code, and whether students see it.


class Passage(Struct, eq=False):
    text: str  # Markdown
    opens: bool = False  # A question starts here, even without a heading.


class Given(Struct, eq=False):
    """Code that students do not write."""

    code: str
    is_unseen: bool = False  # It runs before their code, but is not in their file.


class AnswerCell(Struct, eq=False):
    code: str  # The teacher's own code.
    starter: str  # what students get in its place
    name: str = ""
    cell: str | Keys = ""  # the YAML key that finds it in a student's notebook
    points: float = 0  # Those that the teacher gives. Tests have their own.
    is_text: bool = False
    scheme: str = ""  # how the teacher marks it
    has_data: bool = False  # Its variables are data, and only its definitions are asked for.


class Check(Struct, eq=False):
    """Tests that earn their points together."""

    blocks: list[TestBlock]
    points: float = 1
    name: str = ""
    hint: str = ""


MaterialPart = Passage | Given | AnswerCell | Check


class Material(Struct):
    path: Path
    parts: list[MaterialPart] = []
    title: str = ""
    forbid: list[str] = []
    images: dict[str, bytes] = {}  # those that are inside the file, by the name that it gives them
    page: Path | None = None  # where the statement comes from, if that is another file
    solved: list[str] = []  # The code cells of a notebook, as a perfect student would hand them in.
    notes: list[Text] = []  # what the teacher is told


def split_regions(text: str, begin: str, end: str) -> list[tuple[str, bool]]:
    """The runs of lines, each with whether it lies between a line that holds `begin` and one that
    holds `end`. Those two lines are left out."""
    runs: list[tuple[list[str], bool]] = [([], False)]
    for line in text.split("\n"):
        if begin in line or end in line:
            runs.append(([], begin in line))
        else:
            runs[-1][0].append(line)
    return [("\n".join(lines), inside) for lines, inside in runs if lines]


def points_of(value: object) -> float:
    """Raises ValueError, also for NaN and infinity."""
    if not math.isfinite(points := float(str(value))):
        raise ValueError(value)
    return points


def margin_of(text: str) -> str:
    """The indentation of the first line of code."""
    found = re.search(r"^([ \t]*)[^\s#]", text, re.MULTILINE)
    return found[1] if found else ""
