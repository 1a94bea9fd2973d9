"""What all of a function's wrong answers have in common."""

from collections.abc import Iterator, Sequence
from typing import Any

from grader.core.i18n import Catalogue
from grader.kinds.function.checks.calls import Line, read_answer
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.diagnosis import Diagnosis, hint

_ = Catalogue("findings")

MIN_WRONG = 3  # Fewer wrong answers could have anything in common.
_PLAIN = (bool, int, float, str, list, tuple, set, dict)


def always_amiss(check_run: CheckRun) -> Diagnosis | None:
    """The function always gives the same answer, or always one of another type."""
    oracle = check_run.checker.visible
    first = read_answer(check_run.lines[0])
    answers = first.value is not None or first.output
    if answers and len(_results(check_run.lines)) == 1 < len(_results(oracle.lines)):
        text = _("The function gives the same answer to every input that was tried.")
        return Diagnosis("answer_constant", _("Always gives the same answer"), hint(text))
    types: set[tuple[type, type]] = set()
    for count, (got, due) in enumerate(_wrong_answers(check_run), 1):
        types.add((type(got), type(due)))
        if len(types) > 1 or type(got) is type(due) or {type(got), type(due)} == {int, float}:
            break
        if type(got) not in _PLAIN or type(due) not in _PLAIN:
            break
        if count == len(oracle.lines):
            names = {"got": type(got).__name__, "due": type(due).__name__}
            text = _("The result is always of type `{got}`, and must be of type `{due}`.", **names)
            return Diagnosis("answer_type", _("Returns `{got}` for `{due}`", **names), hint(text))
    return None


def out_of_order(check_run: CheckRun) -> Diagnosis | None:
    count = 0
    for got, due in _wrong_answers(check_run):
        is_sequence = type(got) is type(due) and isinstance(got, list | tuple)
        if not is_sequence or got == due or sorted(map(repr, got)) != sorted(map(repr, due)):
            return None
        count += 1
    text = _("The result always has the right items, but not always in the right order.")
    title = _("The right items in the wrong order")
    return Diagnosis("answer_order", title, hint(text)) if count >= MIN_WRONG else None


def _results(lines: Sequence[Line]) -> set[bytes]:
    """With the arguments that a call changed, since those may be its result."""
    return {line.rpartition(b"\t")[0] for line in lines}


def _wrong_answers(check_run: CheckRun) -> Iterator[tuple[Any, Any]]:
    """Each with the expected one. A call that raised has the value None."""
    for index, line in enumerate(check_run.lines):
        if not check_run.is_right(index, line):
            yield read_answer(line).value, check_run.checker.visible.expected(index).value
