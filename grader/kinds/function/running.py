"""The workspace tries the public examples. As in the stub, only what one states is right."""

from collections.abc import Sequence
from functools import reduce
from operator import getitem

from msgspec.structs import replace

from grader.core.i18n import Catalogue
from grader.core.results import Failure
from grader.course.records import Example
from grader.kinds.function import function_kind
from grader.kinds.function.checks.calls import Answer, Batch, Case, read_answer, with_values
from grader.kinds.function.checks.comparer import ACCEPTED, Agreement, Comparer
from grader.kinds.function.checks.text_difference import compared, excerpt
from grader.kinds.function.public import public_cases
from grader.kinds.running import python
from grader.kinds.running.records import Message, Outcome, Run, Tried
from grader.kinds.running.script import PageScript
from grader.kinds.running.watched import explained, why_stopped
from grader.sandbox.interface import Stopped
from grader.sandbox.session import Code, Session, order
from grader.sandbox.statement import Statement

_ = Catalogue("function")


def run(run: Run) -> Outcome:
    return python.run(run, _examples)


def _examples(run: Run, script: PageScript, code: Code) -> Outcome:
    return try_examples(run, script, code, script.needed(run.exercise.names, own=True))


def try_examples(run: Run, script: PageScript, code: Code, needed: Sequence[Statement]) -> Outcome:
    """The first example that never ends is the last to be tried."""
    outcome, exercise = Outcome(), run.exercise
    # The author's `accept` may call the reference, and the stub does without it.
    comparer = function_kind(exercise).comparer(replace(exercise, accept=None), {})
    examples = (*exercise.examples, *public_cases(run.course, exercise))
    load = order("run", [(statement.source, statement.line) for statement in needed], [])
    with Session(run.sandbox, code) as session:
        for index, example in enumerate(examples):
            case = comparer.case_of("", example.call)
            try:
                if not index:
                    session.ask(load, run.allowance)
                answer = read_answer(session.ask(Batch.of([case]).request, run.allowance))
            except Stopped as stop:
                shown = _shown(comparer, example, case, None)
                outcome.examples.append(Tried(False, shown, (why_stopped(script, stop),)))
                outcome.state = "timeout" if stop.reason == "timeout" else "failed"
                break
            tried = _tried(script, comparer, with_values(example, session), case, answer)
            # An example of the statement lists all its right answers. A public case has only one.
            if exercise.accept and index >= len(exercise.examples) and tried.shown.difference:
                note = _(
                    "There may be several right answers. Handing in will tell if yours is one."
                )
                tried = replace(tried, messages=(Message("remark", note),), unsure=True)
            outcome.examples.append(tried)
    return outcome


def _tried(
    script: PageScript, comparer: Comparer, example: Example, case: Case, answer: Answer
) -> Tried:
    exercise = comparer.exercise
    stated = comparer.stated(example)
    if exercise.arguments != "unchanged":  # An example does not state what becomes of them.
        answer = replace(answer, arguments=None)
    try:
        if not answer.error:
            answer = replace(answer, value=reduce(getitem, example.call.subscripts, answer.value))
    except (LookupError, TypeError):
        pass  # The whole answer is then compared, and shown.
    marks = [comparer.mark(answer, due, case) for due in stated]
    shown = _shown(comparer, example, case, answer)
    if any(mark in ACCEPTED for mark in marks):
        return Tried(True, replace(shown, expected=None))
    if error := answer.error:
        return Tried(False, shown, tuple(explained(script, error, [error.line])))
    if example.raises:
        text = _("The call must raise `{name}`.", name=example.raises)
        return Tried(False, replace(shown, difference=text))
    if Agreement.CHANGED in marks:
        return Tried(False, replace(shown, difference=_("The call changes one of its arguments.")))
    if comparer.prints_alike(answer, stated[0]) or case.judged == "value":
        got, expected, where = comparer.contrast(answer.value, stated[0].value)
    else:
        layout = exercise.tolerance, exercise.output
        got, expected, where = compared(answer.output, stated[0].output, *layout)
        shown = replace(shown, printed="")
    return Tried(False, replace(shown, got=got, expected=expected, difference=where))


def _shown(comparer: Comparer, example: Example, case: Case, answer: Answer | None) -> Failure:
    def text(of: Answer) -> str:
        if of.error:
            return f"raise {of.error.kind}"
        return excerpt(of.output) if case.judged == "output" else comparer.show_result(of.value)

    due = comparer.stated(example)[0]
    return Failure(
        comparer.show_example(example),
        text(answer) if answer and (example.raises or not answer.error) else None,
        text(due),
        printed=answer.printed if answer and case.judged != "output" else "",
        replay=comparer.replay(case),
    )
