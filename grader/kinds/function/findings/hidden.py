"""The exception behind a hidden failure.

Its message could quote a hidden value, and so could the name of a class that the student's code
makes up. Only the name of a built-in exception and a line of the file are taken from the sandbox.
"""

import builtins

from grader.core.i18n import Catalogue, Text
from grader.core.results import ExerciseResult, Feedback
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.diagnosis import Diagnosis, hint
from grader.kinds.loaded.work import Work
from grader.python.exceptions import what_it_means
from grader.sandbox.session import Raised

_ = Catalogue("findings")


def explain(check_run: CheckRun, work: Work, result: ExerciseResult) -> list[Diagnosis]:
    public = {group.id for group in check_run.exercise.groups if group.public}
    for group in result.groups:
        # The report already shows a public test's failure in full.
        error = None if group.id in public else check_run.raised.get(group.id)
        if error and not group.score and _is_built_in(error.kind):
            line = work.checked(error.line)
            text = _("On a hidden check, Python stops with `{error}`.", error=error.kind)
            feedback = Feedback("error", text, line), *hint(_meaning(error.kind, line, work))
            title = _("`{error}` on a hidden check", error=error.kind)
            return [Diagnosis("hidden_exception", title, feedback)]
    return []


def _is_built_in(name: str) -> bool:
    kind = vars(builtins).get(name)
    return isinstance(kind, type) and issubclass(kind, Exception)


def _meaning(kind: str, line: int | None, work: Work) -> Text:
    usual = what_it_means(Raised(kind, "", 0, ""))
    if line is None:
        # It was raised by the check itself, as it used what the student wrote.
        text = _(
            "Compare the names and the parameters of the functions, methods and attributes with "
            "those of the statement, and check what each function returns."
        )
        return text if kind in ("TypeError", "AttributeError", "NameError") else usual
    before = [s for s in work.submission.statements if s.line <= line]
    is_in_class = before and "\nclass " in "\n" + before[-1].source
    if is_in_class and kind in ("NameError", "UnboundLocalError"):
        return _(
            "{usual} In a method, an attribute needs `self.` or the class's name before it.",
            usual=usual,
        )
    return usual
