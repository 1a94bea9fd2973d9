"""An answer as a student writes it becomes a number, a label or a tuple of labels.

Everything here is untrusted, and nothing is run. None means that it cannot be read.
"""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from grader.core.names import fold
from grader.kinds.calculation.records import AnswerKind
from grader.sandbox.guest.wire import Opaque

Value = float | str | tuple[str, ...]
Spellings = Mapping[str, str]  # For each `label_key`, the label as the author spells it.

MAX_LENGTH = 1000  # The most characters in a text, or items in a list.
_LARGEST = 1e300
_WRAPPING = "'\"`‘’“”«»()[]{}"
_AROUND_A_NUMBER = _WRAPPING.replace("()", "")
_UNWRAP = str.maketrans(dict.fromkeys(_WRAPPING, " "))
_DIGITS = re.compile(r"(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "^": "**"})
_TIMES = re.compile(r"(?<!^0)x")  # `0x10` is no product.
_EXPONENT = re.compile("⁻?[⁰¹²³⁴-⁹]+")
_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
# Spaces may surround a sign or a comma, or group digits by three; `1 2` is not twelve.
_SPACING = re.compile(r"(?<![0-9])\s|\s(?![0-9])|\s(?=[0-9]{3}(?![0-9]))")
_DOTS = re.compile(r"\.\.\.|…")  # These are often left over from the stub.
_EQUALS = re.compile("[=≈≃~]")
_SEPARATOR = re.compile(r"[-=]+>|<=|[,;<>≤→\n]")
# In `3 -1`, unlike `3-1` or `3 - 1`, the dash is a minus sign.
_LOOSE_SEPARATOR = re.compile(r"[\s/–—]|(?<=\S)-|-(?![0-9])")
# To Python, `'A' or 'B'` is just 'A', and `'A' and 'B'` just 'B'.
_JOINED_TEXTS = re.compile(r"""(['"])[^'"]*\1(?:\s*(?:or|and|,)\s*(['"])[^'"]*\2)++""")
_JOINING_WORDS = frozenset({"et", "puis", "and", "then"})


@lru_cache(maxsize=1024)
def label_key(label: str) -> str:
    return "".join(fold(label).translate(_UNWRAP).split()).strip(".")


def is_blank(value: object, written: str) -> bool:
    """Left as the stub had it, empty, or absent."""
    if written.strip(_WRAPPING + " .…?") not in ("", "None"):
        return False
    if isinstance(value, Opaque):
        return value.kind == "ellipsis"
    if isinstance(value, str):
        return not value.strip(" .…?")
    return value is None or value == []


def as_meant(value: object, written: str) -> object:
    """The typed text, where running it would keep only a part of what it says."""
    return written if _JOINED_TEXTS.fullmatch(written) and isinstance(value, str) else value


def read(kind: AnswerKind, value: object, written: str, spellings: Spellings) -> Value | None:
    """From the variable's value, or else from what was typed, which need not be Python."""
    if kind == "number":
        # To Python `0,304` is a tuple, `-0,5` loses its sign and `0,05` is a syntax error.
        # `10^3` is 9.
        attempts = (written, value) if re.search("[,^]", written) else (value, written)
        return next((n for n in map(_number, attempts) if n is not None), None)
    if kind == "label":
        return _label(value, spellings) or _label(written, spellings)
    if kind == "ranking" and isinstance(value, set | frozenset):
        return None
    labels = _labels(value, spellings) or _labels(written, spellings)
    return tuple(sorted(labels)) if labels and kind == "set" else labels


def _number(value: object) -> float | None:
    match value:
        case bool():
            return None
        case int() | float():
            return value if abs(value) < _LARGEST else None
        case [int() | float() | str() as only]:
            return _number(only)
        case tuple([int(whole), int(part)]) if abs(whole) + abs(part) < _LARGEST:
            return _number(f"{whole},{part}")
        case str() if len(value) <= MAX_LENGTH:
            return _number_in(value)
    return None


@lru_cache(maxsize=1024)
def _number_in(text: str) -> float | None:
    if text.rstrip().endswith(")") and "=" in text:
        return None  # `round(x, ndigits=3)` is not 3
    # Of `sqrt(2) = 1,414...`, only the result is marked.
    bare = _DOTS.sub("", _EQUALS.split(text)[-1]).strip().strip(_AROUND_A_NUMBER)
    bare = _EXPONENT.sub(lambda found: "^" + unicodedata.normalize("NFKC", found[0]), bare)
    bare = _SPACING.sub("", _TIMES.sub("*", bare).translate(_SIGNS)).rstrip(".,;")
    if ".10**" in bare:
        return None  # In France, `4.10^7` is 4 × 10^7. Elsewhere it is a power of 4.1.
    if not re.fullmatch(r"[-+*/()]*", _DIGITS.sub("", bare)):
        return None
    # Each number gets brackets, so that `1,2,3` becomes `(1.2)(0.3)` and is refused.
    code = _DIGITS.sub(lambda found: f"({float(found[0].replace(',', '.'))})", bare)
    try:
        number = _worked_out(ast.parse(code, mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError, RecursionError, MemoryError):
        return None
    if not abs(number) < _LARGEST:
        return None
    return int(number) if number.is_integer() else number


def _worked_out(node: ast.expr) -> float:
    match node:
        case ast.Constant(float(number)):
            return number
        case ast.UnaryOp(sign, operand):
            return _worked_out(operand) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_worked_out(left), _worked_out(right))
    raise ValueError


def _label(value: object, spellings: Spellings) -> str | None:
    if isinstance(value, list | tuple | set | frozenset):
        # `['D']`, or a row such as `('D', 0.112)`
        texts = [item for item in value if isinstance(item, str)]
        value = texts[0] if len(texts) == 1 else None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) in (int, bool) and abs(value) < _LARGEST:  # type: ignore[arg-type]
        value = str(value)
    if not isinstance(value, str) or len(value) > MAX_LENGTH:
        return None
    key = label_key(value)
    return spellings.get(key, key) or None


def _labels(value: object, spellings: Spellings) -> tuple[str, ...] | None:
    if isinstance(value, list | tuple | set | frozenset) and len(value) == 1:
        (only,) = value
        value = only if isinstance(only, str) else value  # `['D, C, A']`
    if not isinstance(value, str | list | tuple | set | frozenset) or len(value) > MAX_LENGTH:
        return None
    items = _split(value, spellings) if isinstance(value, str) else value
    labels = [_label(item, spellings) for item in items]
    return tuple(filter(None, labels)) if labels and all(labels) else None


def _split(text: str, spellings: Spellings) -> Iterator[str]:
    """`D, C, A`, `D < C < A`, `D C et A` or `DCA`. A known label is never cut at its spaces."""
    for piece in _SEPARATOR.split(unicodedata.normalize("NFKC", text).translate(_UNWRAP)):
        if label_key(piece) in spellings:
            yield piece
            continue
        for key in map(label_key, _LOOSE_SEPARATOR.split(piece)):
            if key in spellings:
                yield key
            elif key not in _JOINING_WORDS:
                yield from key if all(letter in spellings for letter in key) else [key]
