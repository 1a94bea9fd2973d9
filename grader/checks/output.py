"""What a program or a function prints, compared without regard to white space and prompts.

A program's output is a list of texts: what was printed before each `input()`, then what came
after the last. The prompt given to `input()` is not in it. A line with no letter or digit is a row
of a drawing, whose shape does count. The stub's self-check has a copy of `_tokens`.
"""

import re
import unicodedata
from itertools import groupby, islice, takewhile
from typing import Any, NamedTuple

from grader.checks.compare import same
from grader.guest.console import MAX_OUTPUT

_TOKEN = re.compile(r"\d+(?:\.\d+)?(?:e[+-]?\d+)?|[^\W\d]+|\S")
_SIGN_OF_ZERO = re.compile(r"- *(?=0\.0+(?!\d))")  # rounding leaves "-0.0"


def is_output(value: Any) -> bool:
    return type(value) is list and bool(value) and all(type(part) is str for part in value)


def same_output(got: Any, expected: list[str], tolerance: float) -> bool:
    if not is_output(got):
        return False

    def equal(one: list[Any], other: list[Any]) -> bool:
        return same(one, other, tolerance)

    ours, theirs = [_tokens(part) for part in expected], [_tokens(part) for part in got]
    whole = [token for part in ours for token in part]
    if equal([token for part in theirs for token in part], whole) or equal(theirs[-1], whole):
        return True
    # A drawing may be printed at once, or a row after each `input()`.
    if equal(_tokens("\n".join(got)), _tokens("\n".join(expected))):
        return True
    # What is printed just before an `input()`, after what was due, is a prompt. One such as `>`
    # is no row of the drawing above it.
    return (
        len(theirs) == len(ours)
        and equal(theirs[-1], ours[-1])
        and all(
            equal(part[: len(due)], due) or equal(_tokens(text.rstrip().rpartition("\n")[0]), due)
            for text, part, due in zip(got, theirs, ours, strict=True)
        )
    )


def same_text(got: str, expected: str, tolerance: float) -> bool:
    """For a function. A text that filled the screen has lost its end, so it is never right."""
    return len(got) < MAX_OUTPUT and same(_tokens(got), _tokens(expected), tolerance)


class Place(NamedTuple):
    line: int  # from 0
    token: str


def first_difference(
    got: str, expected: str, tolerance: float
) -> tuple[Place | None, Place | None]:
    """Where two texts part, in each of them. None for one that has ended by then."""
    theirs, ours = _tokens(got), _tokens(expected)
    alike = (same(one, other, tolerance) for one, other in zip(theirs, ours, strict=False))
    count = sum(takewhile(bool, alike))
    return _place(got, count), _place(expected, count)


def _place(text: str, count: int) -> Place | None:
    lines = enumerate(text.splitlines())
    places = (Place(index, str(token)) for index, line in lines for token in _tokens(line))
    return next(islice(places, count, None), None)


def _tokens(text: str) -> list[Any]:
    tokens: list[Any] = []
    lines = _SIGN_OF_ZERO.sub("", unicodedata.normalize("NFC", text)).splitlines()
    for is_text, block in groupby(filter(str.strip, lines), _is_text):
        if is_text:
            found = _TOKEN.findall("\n".join(block))
            tokens += (_number(token) if token[0].isdecimal() else token for token in found)
        else:
            tokens += _shape([row.expandtabs() for row in block])
    return tokens


def _is_text(line: str) -> bool:
    return any(map(str.isalnum, line))


def _shape(rows: list[str]) -> list[str]:
    """Without the columns that are blank in every row: a margin, or a space after each sign."""
    used = {i for row in rows for i, sign in enumerate(row) if not sign.isspace()}
    return [
        "".join(" " if sign.isspace() else sign for i, sign in enumerate(row) if i in used).rstrip()
        for row in rows
    ]


def _number(token: str) -> float | str:
    if not token.isdecimal():
        return float(token)
    # "05" stays a text: minutes and codes are written so on purpose.
    return int(token) if len(token) < 1000 and (token == "0" or token[0] != "0") else token
