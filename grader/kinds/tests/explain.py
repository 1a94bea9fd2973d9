"""Why tests fail on a right solution. The process that ran them has never held a solution, so what
it says can be shown."""

from contextlib import suppress
from reprlib import Repr

from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.core.results import Feedback, Verdict
from grader.kinds.tests.bench import MAX_CALLS, Ran
from grader.python.exceptions import what_happened, what_it_means
from grader.sandbox.guest import wire
from grader.sandbox.interface import verdict_of

_ = Catalogue("tests")

FAILURES = ("AssertionError", "Failed")  # pytest raises the second one.

_SHORT = Repr()
_SHORT.maxlist = _SHORT.maxtuple = 12
_SHORT.maxstring = 60


def refusal(ran: Ran, is_reference: bool) -> tuple[Verdict, list[Feedback]]:
    """Lines are those of the file of tests."""
    if ran.stopped == "calls":
        text = _("The tests make more than {most} calls, or pass too much data.", most=MAX_CALLS)
        return Verdict.TIMEOUT, [Feedback("error", text)]
    if ran.stopped == "endless":
        text = _("A right solution takes too long on these tests. Use smaller arguments.")
        return Verdict.TIMEOUT, [Feedback("error", text)]
    if not (raised := ran.raised):
        return verdict_of(ran.stopped), [Feedback("error", unfinished())]
    line = raised.line or None
    # An error that a solution raised is not quoted: its message is a piece of that solution.
    if raised.kind in FAILURES or any(map(_error_in, ran.answers)):
        text = _("This test fails on a right solution.")
        if is_reference:
            hint = _("Check it against the statement. Points need every test to pass.")
        else:
            hint = _("It passes on another one: it asks for more than the statement promises.")
        feedback = [Feedback("error", text, line), *_last_call(ran), Feedback("hint", hint)]
        return Verdict.WRONG, feedback
    hints = [Feedback("hint", hint) for hint in [what_it_means(raised)] if hint]
    return Verdict.ERROR, [Feedback("error", what_happened(raised), line), *hints]


def unfinished() -> Text:
    return _("The tests do not finish: they loop, use too much memory or end the program.")


def _error_in(answer: bytes) -> str:
    with suppress(wire.WireError):
        return str((wire.decode(answer)[1] or [""])[0])
    return ""


def _last_call(ran: Ran) -> list[Feedback]:
    text = _described(ran.calls[-1], ran.answers[-1]) if ran.calls else NO_TEXT
    return [Feedback("remark", text)] if text else []


def _described(call: bytes, answer: bytes) -> Text:
    # The call comes from the student's process, so it may have any shape.
    with suppress(ValueError, TypeError, AttributeError):
        name, args, kwargs = wire.decode(call)
        parts = [*map(_SHORT.repr, args), *(f"{k}={_SHORT.repr(v)}" for k, v in kwargs.items())]
        shown = f"{name}({', '.join(parts)})"[:300].replace("`", "'")
        if error := _error_in(answer):
            return _("The last call, `{call}`, raises `{error}`.", call=shown, error=error)
        value = _SHORT.repr(wire.decode(answer)[0])[:300].replace("`", "'")
        return _("The last call, `{call}`, returns `{value}`.", call=shown, value=value)
    return NO_TEXT
