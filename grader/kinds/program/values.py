"""`output: values`: a program may word its output as it likes, if it holds the right values.

The values of a text are its numbers and the exercise's keywords, in order. Any other value than the
expected ones is refused, or a program could print every possible answer. Only what was typed may be
repeated. Stubs get a copy of `same_values`: see `python/extract.py`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from grader.course.records import ValueRules
from grader.kinds.function.checks.same_text import as_read
from grader.kinds.function.checks.same_value import same
from grader.kinds.program.prompts import are_prompts

# The `-` of `7-3` is no sign. `m2` is a word, but `2h05` holds two numbers.
_ITEM = re.compile(r"((?:(?<![\w)])-)?\d+(?:\.\d+)?(?:e[+-]?\d+)?)|(?<!\d)[^\W\d]\w*|[^\W\d]+")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_THOUSANDS = re.compile(r"(?<=\d)[,_ \xa0\u202f](?=\d{3}(?!\d))")
_JOINED = re.compile(r"(?<=[^\W\d])(?=-?\d)")


def values_of(text: str, keywords: Sequence[str]) -> list[Any]:
    """The longest keyword wins, so `not prime` does not count as `prime`."""
    items, found, index = _items(text), [], 0
    phrases = sorted(((_items(word), word) for word in keywords), key=lambda one: -len(one[0]))
    while index < len(items):
        matches = (one for one in phrases if items[index : index + len(one[0])] == one[0])
        words, value = next(matches, ([], items[index]))
        if words or not isinstance(value, str):
            found.append(value)
        index += len(words) or 1
    return found


def _items(text: str) -> list[Any]:
    """Its words in lower case, and its numbers."""
    items: list[Any] = []
    for found in _ITEM.finditer(as_read(text).casefold()):
        is_whole = found[0].lstrip("-").isdecimal() and len(found[0]) < 1000
        items.append(int(found[0]) if is_whole else float(found[0]) if found[1] else found[0])
    return items


def same_values(
    got: list[str], expected: str, tolerance: float, typed: str, rules: ValueRules
) -> bool:
    keywords, may_print, picks = rules
    due, known = values_of(expected, keywords), values_of(typed, keywords)
    is_picked = picks and any(_is_among(value, known, tolerance) for value in due)
    for text in _without_prompts(got, expected, typed):
        for reading in _readings(text):
            values = values_of(reading, keywords)
            if is_picked:
                if _is_picked(values, due, known, may_print, tolerance):
                    return True
            elif _holds_only(values, due, [*known, *may_print], tolerance):
                return True
    return False


def _readings(text: str) -> set[str]:
    """`1,500` may be one number or two, and `"It is" + str(n)` joins a number to a word."""
    texts = {text, _THOUSANDS.sub("", text)}
    texts |= {_DECIMAL_COMMA.sub(".", one) for one in texts}
    return texts | {_JOINED.sub(" ", one) for one in texts}


def _without_prompts(got: list[str], expected: str, typed: str) -> Iterator[str]:
    """A printed prompt may hold a value, as `Mark 2?` does. What comes before an `input()` may be
    no prompt, end with one, or be nothing but prompts. The lines before the first `input()` may
    also be a greeting, or a menu that comes back after each result."""
    *before, last = got
    if before and not last.strip():  # The program ends with a pause.
        *before, last = before
    yield "".join(got)
    results = expected + "\n" + last
    if before and (menu := set(before[0].splitlines())) and are_prompts(menu, results, typed):
        rest = ("\n".join(x for x in part.splitlines() if x not in menu) for part in before)
        yield from _without_prompts(
            [*(part and part + "\n" for part in rest), last], expected, typed
        )
    cut = [part.rstrip().rpartition("\n") for part in before]
    if are_prompts([line for _above, _end, line in cut], results, typed):
        yield "\n".join([*(above for above, _end, _line in cut), last])
    if are_prompts(before, results, typed):
        yield last


def _holds_only(values: list[Any], due: list[Any], free: Sequence[Any], tolerance: float) -> bool:
    """Whether the values are those that are due, in order, with only free ones among them."""
    count = 0
    for value in values:
        if count < len(due) and same(value, due[count], tolerance):
            count += 1
        elif not _is_among(value, free, tolerance):
            return False
    return count == len(due)


def _is_picked(
    values: list[Any], due: list[Any], typed: list[Any], free: Sequence[Any], tolerance: float
) -> bool:
    """The answer is one of the typed values, as the largest of three is. Printing them all is then
    no answer: they may only be listed once, before or after it, and that list must hold it too."""
    if _holds_only(values, due, free, tolerance):
        return True
    unfree = [value for value in free if not _is_among(value, typed + due, tolerance)]
    values = [value for value in values if not _is_among(value, unfree, tolerance)]
    picked, count = [value for value in due if _is_among(value, typed, tolerance)], len(due)
    return any(
        same(answer, due, tolerance)
        and _holds_only(typed, listed, typed, tolerance)
        and all(_is_among(value, listed, tolerance) for value in picked)
        for answer, listed in [(values[:count], values[count:]), (values[-count:], values[:-count])]
    )


def _is_among(value: Any, values: Sequence[Any], tolerance: float) -> bool:
    return any(same(value, other, tolerance) for other in values)
