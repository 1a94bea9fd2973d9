"""An exercise whose reference fails, or contradicts its examples, must not give marks."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import getitem

from grader.core.errors import CourseError, Problem
from grader.core.i18n import Catalogue, Text
from grader.course.records import Example, Exercise
from grader.kinds.function import measured
from grader.kinds.function.checks.calls import Answer, Case, Line, read_answer
from grader.kinds.function.checks.comparer import Comparer
from grader.kinds.function.checks.same_text import same_text
from grader.kinds.function.checks.same_value import same
from grader.kinds.function.prepare.records import Answers
from grader.reports.show import show
from grader.sandbox.guest.console import MAX_OUTPUT
from grader.sandbox.session import Session

_ = Catalogue("function")

# The most characters that a reference may print. A right answer may print five times as much white
# space, one character at a time, and must still fit within the sandbox's limits of size and time.
MOST_BY_CALL = MAX_OUTPUT // 5
MOST_BY_SECOND = 100_000
MOST_IN_ALL = 500_000


def check_loaded(exercise: Exercise, session: Session) -> None:
    if error := session.setup_error:
        text = _(
            "The provided code, or a module of the reference, raises {kind}: {message}. "
            "Correct it. While it loads, it cannot use what the student writes.",
            kind=error.kind,
            message=error.message,
        )
        raise CourseError([exercise.problem("provided", text)])
    for error in session.failed.values():
        text = _(
            "The reference cannot be loaded: {kind}: {message}. Correct it; other exercises are "
            "declared in `uses`, and packages in `libraries`.",
            kind=error.kind,
            message=error.message,
        )
        raise CourseError([Problem(exercise.reference.path, error.line or 1, text)])


def check_reference(comparer: Comparer, cases: Sequence[Case], lines: Sequence[Line]) -> None:
    for case, answer in zip(cases, map(read_answer, lines), strict=True):
        if fault := _fault(comparer, case, answer):
            shown = show(case.arguments[0], 200)
            text = _("With the arguments `{arguments}`, {fault}", arguments=shown, fault=fault)
            at = (answer.error and answer.error.line) or 1
            raise CourseError([Problem(comparer.exercise.reference.path, at, text)])


def check_measured(exercise: Exercise, cases: Sequence[Case], lines: Sequence[Line]) -> None:
    for case, line in zip(cases, lines, strict=True):
        if fault := measured.flaw(case, read_answer(line)):
            call = measured.shown(exercise, case).replace("\n", "; ")
            text = _("With `{call}`, {fault}", call=call, fault=fault)
            group = next(group for group in exercise.groups if group.id == case.group)
            raise CourseError([exercise.problem(group.line, text)])


def _fault(comparer: Comparer, case: Case, answer: Answer) -> Text | None:
    exercise = comparer.exercise
    if error := answer.error:
        if comparer.asked_for(error):
            return None
        return _(
            "the reference raises {kind}: {message}. Correct it, or rule this input out with "
            "`requires`. If students must raise it too, give an example with `raises`.",
            kind=error.kind,
            message=error.message,
        )
    if not same(answer.value, answer.value):
        return _("the reference returns an object that is not data. Check it in a pytest file.")
    if len(answer.output) > MOST_BY_CALL:
        return _(
            "the reference prints more than {most} characters. Use smaller inputs.",
            most=MOST_BY_CALL,
        )
    if case.judged == "output" and answer.value is not None:
        return _(
            "the reference prints, but also returns `{value}`. Show that with `returns` in an "
            "example, or remove its `return`.",
            value=show(answer.value, 60),
        )
    changed = answer.arguments is not None and not same(answer.arguments, case.arguments)
    if changed and case.function and exercise.arguments == "unchanged":
        return _("the reference changes an argument. Correct it, or write `arguments: compared`.")
    if comparer.accept and case.function == exercise.entry:
        args, kwargs = case.arguments
        value = comparer.plain(answer.value)
        try:
            if not comparer.accept(value, value, *args, **kwargs):
                return _("`accept` refuses the reference's own answer. Correct it.")
        except Exception as error:
            return _("`accept` raises {error}. Correct it.", error=repr(error))
    return None


def check_volume(exercise: Exercise, expected: Answers) -> None:
    lines = expected.visible + expected.hidden if exercise.printing else ()
    count = sum(len(read_answer(line).output) for line in lines)
    if count > (most := min(MOST_IN_ALL, int(MOST_BY_SECOND * exercise.seconds))):
        text = _(
            "Over all the checks, the reference prints {count} characters; the most is {most}. "
            "Use smaller inputs, or lower `draws`.",
            count=count,
            most=most,
        )
        raise CourseError([exercise.problem("generate", text)])


def check_examples(comparer: Comparer, examples: Sequence[Example], lines: Sequence[Line]) -> None:
    problems = [
        comparer.exercise.problem(example.call.line, text)
        for example, line in zip(examples, lines, strict=True)
        for text in _contradictions(comparer, example, read_answer(line))
    ]
    if problems:
        raise CourseError(problems)


def _contradictions(comparer: Comparer, example: Example, answer: Answer) -> Iterator[Text]:
    exercise, error, got = comparer.exercise, answer.error, answer.value
    if example.raises or error:
        if not (error and example.raises in error.ancestry):
            yield _gives(example, f"raise {error.kind}" if error else show(got, 200))
        return
    try:
        got = reduce(getitem, example.call.subscripts, got)
    except (LookupError, TypeError) as no_such_part:
        got = no_such_part
    if not any(comparer.is_stated(got, stated) for stated in example.returns):
        yield _gives(example, show(comparer.plain(got), 200))
    if not same_text(answer.output, example.prints or "", exercise.tolerance, exercise.output):
        yield _(
            "This example states that `{stated}` is printed, but the reference prints "
            "`{got}`. Correct `prints`, or the reference.",
            stated=show(example.prints or "", 200),
            got=show(answer.output, 200),
        )


def _gives(example: Example, got: str) -> Text:
    return _(
        "This example states `{stated}`, but the reference gives `{got}`. Correct one of them.",
        stated=f"raise {example.raises}" if example.raises else show(example.returns[0], 200),
        got=got,
    )
