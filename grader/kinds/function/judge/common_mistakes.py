"""Mistakes that any exercise can have, recognised from the student's run."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from grader.core.i18n import Catalogue, Text
from grader.core.results import Feedback
from grader.kinds.function.checks.calls import (
    Answer,
    Batch,
    Interrupted,
    read_answer,
    run_batch,
    silent,
)
from grader.kinds.function.checks.comparer import Agreement
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.diagnosis import Diagnosis
from grader.kinds.loaded.work import Work
from grader.python import names_used
from grader.sandbox.interface import Budget
from grader.sandbox.session import Raised

_ = Catalogue("function")

_WRONG_COUNT = re.compile(r"\(\) (takes|missing \d+ required) .*argument")


def diagnose(check_run: CheckRun, work: Work, own: bool) -> Diagnosis | None:
    """A run that is not the student's `own` may hold a reference. The mistake is then named, but
    no value from that run is quoted."""
    if not check_run.first_failure:
        return None
    index, mark = check_run.first_failure
    answer = read_answer(check_run.lines[index])
    if mark is Agreement.CHANGED:
        return _changed(check_run)
    checker = check_run.checker
    due = checker.visible.expected(index)
    if due.error and not answer.error:
        text = _(
            "For such arguments the function must stop with `raise`. Returning or printing a "
            "message is not enough."
        )
        return _named("no_exception", _("Raises no exception"), text)
    if answer.error:
        return _from_error(check_run, answer.error, index, work, own)
    if not checker.comparer.prints_alike(answer, due):
        if found := _from_silence(answer, due):
            return found
    elif answer.value is None:
        return _from_none(check_run, answer, work)
    if own and _keeps_state(check_run, index):
        return _named(
            "keeps_state",
            _("Keeps values from one call to the next"),
            _(
                "Called again with the same arguments, the function answers differently. Does it "
                "fill a global variable, or a default argument? Each call must start afresh."
            ),
        )
    return None


def _named(id: str, title: Text, text: Text, line: int | None = None) -> Diagnosis:
    return Diagnosis(id, title, (Feedback("hint", text, line),))


def _changed(check_run: CheckRun) -> Diagnosis:
    text = _(
        "The answer is right, but the function changes one of its arguments. Work on a new list "
        "or a copy: the caller still needs the original."
    )
    if check_run.exercise.arguments == "compared":
        text = _("After the call, the arguments are not as the statement asks.")
    return _named("changed_argument", _("Changes an argument"), text)


def _from_error(
    check_run: CheckRun, error: Raised, index: int, work: Work, own: bool
) -> Diagnosis | None:
    case = check_run.checker.visible.cases[index]
    called = next((d for d in check_run.exercise.definitions if d.name == case.function), None)
    if (
        called
        and not error.line
        and error.kind == "TypeError"
        and _WRONG_COUNT.search(error.message)
    ):
        text = _(
            "The number of parameters is wrong. "
            "The first line must be `def {name}({parameters}):`.",
            name=called.name,
            parameters=", ".join(called.parameters),
        )
        title = _("Wrong number of parameters")
        return _named("wrong_parameters", title, text, work.line_of(called.name))
    if error.kind == "KeyError" and error.subject:
        keys = {key.lower(): key for key in _keys(case.arguments)}
        close = get_close_matches(error.subject.lower(), keys, 1, 0.7)
        if close and error.subject not in keys.values():
            text = _("The key is spelt exactly `{key}`.", key=repr(keys[close[0]]))
            if not own:
                text = _("The dictionary has no such key. Capitals, accents and spaces all count.")
            return _named("misspelt_key", _("Misspelt key"), text)
    return _sort_gives_none(check_run, work) if "NoneType" in error.message else None


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (key for key in value if isinstance(key, str))
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _keys(item)


def _from_none(check_run: CheckRun, answer: Answer, work: Work) -> Diagnosis | None:
    if found := _sort_gives_none(check_run, work):
        return found
    never = all(line.startswith((b"null\t", b"null\r")) for line in check_run.lines)
    if never and answer.printed:
        text = _(
            "The function prints, but returns nothing. `print` shows a value on the screen; only "
            "`return` hands it to the caller."
        )
        return _named("print_for_return", _("Prints instead of returning"), text)
    text = _("The function gives `None`. Does every path through it end with a `return`?")
    return _named("no_return", _("Returns nothing"), text)


def _from_silence(answer: Answer, due: Answer) -> Diagnosis | None:
    """For a call that should have printed something."""
    if answer.output.strip() or answer.value is None:
        return None
    if due.value is None:
        text = _(
            "The function returns something, but prints nothing. `return` hands a value to the "
            "caller; only `print` shows it on the screen, which is what is asked here."
        )
    else:
        text = _("The function returns something, but prints nothing. Here it must do both.")
    return _named("return_for_print", _("Returns instead of printing"), text)


def _sort_gives_none(check_run: CheckRun, work: Work) -> Diagnosis | None:
    submission = work.submission
    others = {
        n for id, names in submission.names.items() if id != check_run.exercise.id for n in names
    }
    reached = names_used(submission, check_run.exercise.names) - others
    for statement in submission.statements:
        if ".sort" not in statement.source or reached.isdisjoint(statement.binds):
            continue
        for top in ast.parse(statement.source).body:
            for node in ast.walk(top) if getattr(top, "name", None) in reached else ():
                match node:
                    case ast.Return(value=value) | ast.Assign(value=value) if _is_sort(value):
                        text = _(
                            "`.sort()` sorts a list in place and gives `None`, so its result can "
                            "be neither returned nor stored. Where is the sorted list afterwards?"
                        )
                        title = _("Uses the result of `.sort()`")
                        return _named(
                            "sort_returns_none", title, text, statement.line + node.lineno - 1
                        )
    return None


def _is_sort(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "sort"


def _keeps_state(check_run: CheckRun, index: int) -> bool:
    """Whether earlier calls changed this call's answer. They did if, once the file is loaded
    afresh, the call is right or gives two different answers in a row."""
    if check_run.checker.restart or not check_run.checker.kind.keeps_state:
        return False
    oracle, session = check_run.checker.visible, check_run.session
    call, budget = Batch.of([oracle.cases[index]]), Budget(check_run.exercise.seconds)
    try:
        session.forget()
        (first,), (second,) = run_batch(session, call, budget), run_batch(session, call, budget)
    except Interrupted:
        return False
    uses_chance = any("random" in statement.source for statement in session.code.statements)
    return silent(first) != silent(second) or (oracle.is_right(index, first) and not uses_chance)
