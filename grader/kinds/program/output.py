"""What a program prints, compared without regard to prompts.

A program's output is a list of texts: what was printed before each line was read, then what came
after the last. The prompt given to `input()` is not in it. Stubs get a copy of `same_output`:
see `python/extract.py`.
"""

from collections.abc import Iterator
from typing import Any

from grader.course.records import Layout, ValueRules
from grader.kinds.function.checks.same_text import BY_WORDS, differing_line, rows_of, tokens_of
from grader.kinds.function.checks.same_value import same
from grader.kinds.program.prompts import are_prompts
from grader.kinds.program.values import same_values, values_of


def is_output(value: Any) -> bool:
    return type(value) is list and bool(value) and all(type(part) is str for part in value)


def with_prompts(got: list[str], prompts: dict[int, str]) -> list[str]:
    """The first prompt is left out: nothing has been typed yet, so it holds no result."""
    return [f"{part}{prompts[n]}\n" if n and prompts.get(n) else part for n, part in enumerate(got)]


def same_output(
    got: Any,
    expected: list[str],
    tolerance: float,
    layout: Layout = "words",
    typed: str = "",
    examples: str = "",
    rules: ValueRules | None = None,
) -> bool:
    """`examples` is what the reference prints in the statement. With `expected`, it tells which
    lines are results, and so cannot be prompts. With `rules`, only values count, unless
    `expected` has none."""
    if not is_output(got):
        return False
    if rules and values_of("".join(expected), rules[0]):
        return same_values(got, "".join(expected), tolerance, typed, rules)
    split = _prompts
    if layout not in BY_WORDS:
        split = _laid_out_prompts
    results = "".join(expected) + "\n" + examples
    # A final pause adds a part, and what is printed just before it may be its prompt.
    padded = expected + [""] * (len(got) - len(expected))
    extras = split(got, padded, tolerance, layout)
    return any(are_prompts(extra, results, typed) for extra in extras)


def readings(got: list[str], expected: list[str], typed: str) -> Iterator[str]:
    """The output as one text, for an author's `accept`: whole, then without printed prompts if the
    reference prints nothing until it has read everything."""
    yield "".join(got)
    last = len(expected) - 1
    if (
        not any(expected[:last])
        and any(got[:last])
        and are_prompts(got[:last], expected[last], typed)
    ):
        yield "".join(got[last:])


def _prompts(
    got: list[str], expected: list[str], tolerance: float, layout: Layout
) -> Iterator[list[str]]:
    """For each way of finding the expected words in the output, the texts that are left over."""

    def equal(one: list[Any], other: list[Any]) -> bool:
        return same(one, other, tolerance)

    ours, theirs = ([tokens_of(part, layout) for part in parts] for parts in (expected, got))
    whole = [token for part in ours for token in part]
    if equal([token for part in theirs for token in part], whole):
        yield []
    if equal(theirs[last := _last_printed(got)], whole):
        yield got[:last]
    # A drawing may be printed at once, or a row after each `input()`.
    if equal(tokens_of("\n".join(got), layout), tokens_of("\n".join(expected), layout)):
        yield []
    if len(theirs) != len(ours) or not equal(theirs[-1], ours[-1]):
        return
    # What is printed just before an `input()`, after what was due, may be a prompt. One such as `>`
    # is no row of the drawing above it.
    extra = []
    for text, part, due in zip(got, theirs, ours, strict=True):
        above, _end, line = text.rstrip().rpartition("\n")
        if equal(part[: len(due)], due):
            extra.append(_after(text, len(due), layout))
        elif equal(tokens_of(above, layout), due):
            extra.append(line)
        else:
            return
    yield extra


def _last_printed(got: list[str]) -> int:
    """The last part, unless it is the silence after a final pause."""
    return max((index for index, part in enumerate(got) if part), default=0)


def _after(text: str, count: int, layout: Layout) -> str:
    """What follows the first `count` tokens."""
    lines = text.splitlines()
    for index, line in enumerate(lines):
        if count < len(tokens := tokens_of(line, layout)):
            start = " ".join(map(str, tokens[count:])) if count else line
            return "\n".join([start, *lines[index + 1 :]])
        count -= len(tokens)
    return ""


def _laid_out_prompts(
    got: list[str], expected: list[str], tolerance: float, layout: Layout
) -> Iterator[list[str]]:
    def equal(text: str, due: str) -> bool:
        return differing_line(text, due, tolerance, layout) is None

    whole = "".join(expected)
    if equal("".join(got), whole):
        yield []
    if equal(got[last := _last_printed(got)], whole):
        yield got[:last]
    if len(got) != len(expected) or not equal(got[-1], expected[-1]):
        return
    extra = []
    for text, due in zip(got, expected, strict=True):
        rows, count = rows_of(text, layout), len(rows_of(due, layout))
        if not equal("\n".join(rows[:count]), due):
            return
        extra += rows[count:]
    yield extra
