"""Why an answer gets 0 without being checked: it is missing, unreadable or against the rules."""

from difflib import get_close_matches

from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.core.results import Feedback, Verdict
from grader.course.records import Definition, Exercise
from grader.kinds.function.judge.diagnosis import Diagnosis, hint
from grader.kinds.loaded.work import Work, line_at_fault
from grader.python.exceptions import stopped, what_happened, what_it_means
from grader.python.forbid_and_must_use import forbidden_uses, omissions

_ = Catalogue("function")


def obstacle(work: Work, exercise: Exercise) -> tuple[Verdict, Diagnosis] | None:
    submission = work.submission
    if work.load_failure:
        return Verdict.ERROR, Diagnosis(
            feedback=(Feedback("error", stopped(work.load_failure.reason)),)
        )
    names = exercise.names or ("",)  # The empty name stands for a whole program.
    absent = [n for n in names if n in submission.untouched or (n and n not in work.names)]
    # If one of several names is written, the checks run and may give partial credit. A class
    # without methods does not count as written, since the stub may already hold all of it.
    whole = [d.name for d in exercise.definitions[1:] if d.kind == "class" and not _methods(d)]
    if {*absent, *whole} >= set(names):
        return absence(work, names[0], exercise)
    used = forbidden_uses(submission, exercise)
    if found := used + omissions(submission, exercise):
        title = _("Uses what is forbidden") if used else _("Leaves out what must be used")
        return Verdict.FORBIDDEN, Diagnosis("forbidden", title, found)
    return None


def absence(work: Work, name: str, exercise: Exercise) -> tuple[Verdict, Diagnosis]:
    """Why the file does not give this name."""
    if cause := why_undefined(work, name):
        return Verdict.ERROR, cause
    if cell := work.submission.in_text_cells.get(name):
        text = _(
            "Cell {cell} holds `{name}`, but is not a code cell. Change its type to Code.",
            cell=cell,
            name=name,
        )
        feedback = _undefined(name), Feedback("hint", text)
        return Verdict.MISSING, Diagnosis(feedback=feedback)
    if name in work.submission.untouched:
        shown = name or work.submission.source.name
        text = _("`{name}` is still as in the stub: it remains to be written.", name=shown)
        return Verdict.MISSING, Diagnosis("untouched", _("Not started"), (Feedback("error", text),))
    absent = _undefined(name)
    asked = {n for names in work.submission.names.values() for n in names}
    given = {*exercise.given, *exercise.provided_names}
    own = {n.lower(): n for n in sorted(work.names - asked - given)}
    if close := get_close_matches(name.lower(), own, 1, 0.75):
        text = _(
            "It defines `{close}`. The name must be exactly `{name}`.",
            close=own[close[0]],
            name=name,
        )
        feedback = (absent, Feedback("hint", text, work.line_of(own[close[0]])))
        return Verdict.MISSING, Diagnosis(
            "misspelt_name", _("Misspelt name"), feedback, own[close[0]]
        )
    return Verdict.MISSING, Diagnosis(feedback=(absent,))


def why_undefined(work: Work, name: str) -> Diagnosis | None:
    """If the student wrote this name, the error that kept it from being defined."""
    if name in work.submission.broken:
        return Diagnosis("syntax_error", _("Syntax error"), (work.submission.broken[name],))
    for statement, error in work.raised:
        if name in statement.binds:
            text = _("`{name}` could not be defined. {why}", name=name, why=what_happened(error))
            feedback = Feedback("error", text, line_at_fault(statement, error))
            return Diagnosis(feedback=(feedback, *hint(what_it_means(error))))
    return None


def absent_module(work: Work, name: str) -> Text:
    """A hint for a name that a failed `from module import *` may have been meant to give."""
    for statement, error in work.raised:
        if "*" in statement.binds and error.kind == "ModuleNotFoundError":
            return _(
                "`{name}` may be meant to come from `{module}`, which is not available here. "
                "Import it from the standard library, or from what the statement names.",
                name=name,
                module=error.subject,
            )
    return NO_TEXT


def _undefined(name: str) -> Feedback:
    return Feedback("error", _("The file does not define `{name}`.", name=name))


def _methods(definition: Definition) -> bool:
    return any(member.kind == "function" for member in definition.members)
