"""What a report may say of a failed hidden check: the group's title, the test's name and the
author's hint. It never shows an input, an answer or an exception's message.

`findings/hidden.py` may later add the type and the line of a built-in exception.
"""

from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.core.results import Feedback, Verdict
from grader.kinds.function import pytest as suites
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.diagnosis import hint

_ = Catalogue("function")


def group_failure(
    check_run: CheckRun, own: CheckRun, id: str, with_hint: bool
) -> tuple[Feedback, ...]:
    """A public test is explained in full. For that it is run again on the student's `own` code,
    because `check_run` may be a retry that holds a reference."""
    group = next(group for group in check_run.exercise.groups if group.id == id)
    name = check_run.failed_tests.get(id)
    test = Text.same(f" (`{name}`)") if name else NO_TEXT
    if check_run.failed[id] is Verdict.TIMEOUT:
        text = _(
            "The code is too slow on a hidden check, or never ends: {title}{test}.",
            title=group.title,
            test=test,
        )
    elif group.public and name and (recording := check_run.checker.prepared.recording):
        cause = suites.explain(check_run.exercise, recording, id, name, own.session)
        text = _("A public test fails: {title}{test}.", title=group.title, test=test)
        text = Text(*(f"{line}\n{cause}".strip() for line in (text.en, text.fr)))
    else:
        text = _("A hidden check fails: {title}{test}.", title=group.title, test=test)
    return (Feedback("error", text), *hint(group.hint if with_hint else NO_TEXT))
