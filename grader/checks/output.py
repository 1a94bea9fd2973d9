"""A program's output, compared without regard to white space and prompts.

An output is a list of texts: what was printed before each `input()`, then what came after the
last. The prompt given to `input()` is not in it. A line with no letter or digit is a row of a
drawing, so where it starts and ends does count.
"""

import re
import unicodedata
from typing import Any

from grader.checks.compare import same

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
    # What is printed just before an `input()`, after what was due, is a prompt.
    return (
        len(theirs) == len(ours)
        and equal(theirs[-1], ours[-1])
        and all(equal(part[: len(due)], due) for part, due in zip(theirs, ours, strict=True))
    )


def _tokens(text: str) -> list[Any]:
    tokens: list[Any] = []
    for line in _SIGN_OF_ZERO.sub("", unicodedata.normalize("NFC", text)).splitlines():
        found = _TOKEN.findall(line)
        if found and not any(token[0].isalnum() for token in found):
            found = ["".join(found)]
        tokens += (_number(token) if token[0].isdecimal() else token for token in found)
    return tokens


def _number(token: str) -> float | str:
    if not token.isdecimal():
        return float(token)
    # "05" stays a text: minutes and codes are written so on purpose.
    return int(token) if len(token) < 1000 and (token == "0" or token[0] != "0") else token
