"""Compares printed texts. In every layout, a line with no letter or digit is a row of a drawing,
whose shape counts. Stubs get a copy of `same_text`: see `python/extract.py`.
"""

import re
import unicodedata
from itertools import dropwhile, groupby, islice, takewhile
from operator import itemgetter, not_
from typing import Any, NamedTuple

from grader.course.records import Layout
from grader.kinds.function.checks.drawing import is_prose, is_text
from grader.kinds.function.checks.same_value import same
from grader.sandbox.guest.console import MAX_OUTPUT

_TOKEN = re.compile(r"\d+(?:\.\d+)?(?:e[+-]?\d+)?|[^\W\d]+|\S")
_SIGN_OF_ZERO = re.compile(r"- *(?=0\.0+(?!\d))")  # Rounding leaves "-0.0".
_FINAL = re.compile(r"(?<![.!?…])[.!?…]+(?!\S)")  # It ends a sentence.
_LOOSE = ("values", "loose")
BY_WORDS = ("values", "loose", "words")  # In these layouts, line breaks do not count.


def same_text(got: str, expected: str, tolerance: float, layout: Layout) -> bool:
    """A text that filled the screen has lost its end, so it is never right."""
    if len(got) >= MAX_OUTPUT:
        return False
    if got == expected:
        return True
    if layout not in BY_WORDS:
        return differing_line(got, expected, tolerance, layout) is None
    return same(tokens_of(got, layout), tokens_of(expected, layout), tolerance)


def rows_of(text: str, layout: Layout) -> list[str]:
    """Without what nobody can see: spaces that end a line, and empty lines round the text."""
    rows = [row.rstrip() for row in unicodedata.normalize("NFC", text).rstrip().splitlines()]
    return rows if layout == "exact" else list(dropwhile(not_, rows))


def drawn_rows(expected: str, layout: Layout) -> list[bool]:
    """For each row, whether its shape counts rather than its words."""
    has_words = is_prose if layout == "drawing" else is_text
    return [not (is_text(row) and has_words(row)) for row in rows_of(expected, layout)]


def differing_line(got: str, expected: str, tolerance: float, layout: Layout) -> int | None:
    """The first of `rows_of` that differs, or that only one of the texts has."""
    theirs, ours = rows_of(got, layout), rows_of(expected, layout)
    drawn = [] if layout == "exact" else drawn_rows(expected, layout)
    pairs = zip(_shaped(theirs, drawn), _shaped(ours, drawn), strict=False)
    for index, (one, other) in enumerate(pairs):
        strict = layout == "exact" or drawn[index]
        if one != other and (strict or not same(tokens_of(one), tokens_of(other), tolerance)):
            return index
    return None if len(theirs) == len(ours) else min(len(theirs), len(ours))


def _shaped(rows: list[str], drawn: list[bool]) -> list[str]:
    shaped: list[str] = []
    for is_drawn, pairs in groupby(zip(rows, drawn, strict=False), itemgetter(1)):
        block = [row for row, _drawn in pairs]
        shaped += _shape([row.expandtabs() for row in block]) if is_drawn else block
    return shaped + rows[len(shaped) :]


class Place(NamedTuple):
    line: int  # It is counted from 0.
    token: str


def first_difference(
    got: str, expected: str, tolerance: float, layout: Layout = "words"
) -> tuple[Place | None, Place | None]:
    """The place in each text where they first differ. It is None in one that has ended by then."""
    theirs, ours = tokens_of(got, layout), tokens_of(expected, layout)
    alike = (same(one, other, tolerance) for one, other in zip(theirs, ours, strict=False))
    count = sum(takewhile(bool, alike))
    return _place(got, count, layout), _place(expected, count, layout)


def _place(text: str, count: int, layout: Layout) -> Place | None:
    lines = enumerate(text.splitlines())
    places = (Place(n, str(token)) for n, line in lines for token in tokens_of(line, layout))
    return next(islice(places, count, None), None)


def as_read(text: str) -> str:
    """Without a terminal's codes for colours, and with each accent joined to its letter."""
    return re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", unicodedata.normalize("NFC", text))


def tokens_of(text: str, layout: Layout = "words") -> list[Any]:
    tokens: list[Any] = []
    lines = _SIGN_OF_ZERO.sub("", as_read(text)).splitlines()
    if layout in _LOOSE:
        lines = [_FINAL.sub("", line).casefold() if is_text(line) else line for line in lines]
    for has_words, block in groupby(filter(str.strip, lines), is_text):
        if has_words:
            found = _TOKEN.findall("\n".join(block))
            tokens += (_number(token) if token[0].isdecimal() else token for token in found)
        else:
            tokens += _shape([row.expandtabs() for row in block])
    return tokens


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
