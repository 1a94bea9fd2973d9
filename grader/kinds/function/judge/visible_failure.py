"""The one failure that a report shows. It comes from the student's own code on a visible input."""

from msgspec.structs import replace

from grader.core.i18n import LANGUAGES, NO_TEXT, Catalogue, Text
from grader.core.results import Failure, Feedback
from grader.course.modules import resolve
from grader.course.records import Exercise
from grader.kinds.function import measured
from grader.kinds.function.checks.calls import Answer, Case, read_answer
from grader.kinds.function.checks.comparer import Agreement, Comparer
from grader.kinds.function.checks.same_value import difference
from grader.kinds.function.checks.text_difference import compared, excerpt
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.diagnosis import hint
from grader.kinds.function.judge.obstacles import absent_module, why_undefined
from grader.kinds.function.prepare.records import WrongSolution
from grader.kinds.function.sequences.shorten import shortest
from grader.kinds.loaded.work import Work
from grader.python.exceptions import stopped, what_happened, what_it_means
from grader.reports.show import show_block

_ = Catalogue("function")


def visible_failure(
    check_run: CheckRun, work: Work, match: WrongSolution | None
) -> tuple[Failure | None, tuple[Feedback, ...]]:
    oracle, comparer = check_run.checker.visible, check_run.checker.comparer
    feedback: tuple[Feedback, ...]
    if stop := check_run.stop:
        feedback = (Feedback("error", stopped(stop.reason), work.checked(stop.line)),)
        if stop.index is None:
            return None, feedback
        case = oracle.cases[stop.index]
        expected = _shown(comparer, case, oracle.expected(stop.index))
        call = comparer.show_case(case)
        return Failure(call, None, expected, replay=comparer.replay(case)), feedback
    if not check_run.first_failure:
        return _measured_failure(check_run, work)
    index, mark = check_run.first_failure
    # A wrong helper may fail every call, so prefer one that shows this exercise's own mistake.
    for telling in match.wrong[:1] if match else ():
        if not oracle.is_right(telling, check_run.lines[telling]):
            index, mark = telling, oracle.mark(telling, check_run.lines[telling])
    line = check_run.lines[index]
    if check_run.checker.prepared.sequences:
        oracle, index, line = shortest(check_run, index)
        mark = oracle.mark(index, line)
    case, answer, due = oracle.cases[index], read_answer(line), oracle.expected(index)
    failure, feedback = _wrong_answer(comparer, work, case, answer, due, mark)
    return replace(failure, replay=comparer.replay(case)), feedback


def _measured_failure(
    check_run: CheckRun, work: Work
) -> tuple[Failure | None, tuple[Feedback, ...]]:
    if (index := check_run.measured_failure) is None:
        return None, ()
    exercise, oracle = check_run.exercise, check_run.checker.measured
    case, line = oracle.cases[index], check_run.measured_lines[index]
    feedback = hint(next(group.hint for group in exercise.groups if group.id == case.group))
    if error := (answer := read_answer(line)).error:
        is_slow = measured.speed.ran_out(answer)
        text = measured.speed.too_slow(exercise, case) if is_slow else what_happened(error)
        feedback = (Feedback("error", text, work.checked(error.line)), *feedback)
    return measured.failure(oracle, index, line), feedback


def _wrong_answer(
    comparer: Comparer, work: Work, case: Case, answer: Answer, due: Answer, mark: Agreement
) -> tuple[Failure, tuple[Feedback, ...]]:
    exercise = comparer.exercise
    call, expected = comparer.show_case(case), _shown(comparer, case, due)
    if due.error:
        text = _("This call must raise `{kind}`.", kind=comparer.asked_for(due.error))
        if error := answer.error:
            said = Feedback("error", what_happened(error), work.checked(error.line))
            return Failure(call, None, expected, text, answer.printed), (said,)
        return Failure(call, _shown(comparer, case, answer), expected, text, answer.printed), ()
    if error := answer.error:
        feedback = (Feedback("error", what_happened(error), work.checked(error.line)),)
        cause = why_undefined(work, error.subject) if error.kind == "NameError" else None
        absent = absent_module(work, error.subject) if error.kind == "NameError" else NO_TEXT
        more = cause.feedback if cause else hint(absent or what_it_means(error))
        return Failure(call, None, expected, printed=answer.printed), (*feedback, *more)
    if not comparer.prints_alike(answer, due):
        return Failure(
            call, *compared(answer.output, due.output, exercise.tolerance, exercise.output)
        ), ()
    if mark is Agreement.CHANGED:
        got, printed = (
            _shown(comparer, case, answer),
            "" if case.judged == "output" else answer.printed,
        )
        return Failure(call, got, expected, _change(exercise, case, answer, due), printed), ()
    figure = _figure(comparer, case, answer.value, due.value)
    return Failure(call, *comparer.contrast(answer.value, due.value), answer.printed, figure), ()


def _shown(comparer: Comparer, case: Case, answer: Answer) -> str:
    if answer.error:
        return f"raise {comparer.asked_for(answer.error)}"
    return excerpt(answer.output) if case.judged == "output" else comparer.show_result(answer.value)


def _change(exercise: Exercise, case: Case, answer: Answer, due: Answer) -> Text:
    after, wanted = (a.arguments or case.arguments for a in (answer, due))
    callee = case.function or (exercise.entry if len(exercise.definitions) == 1 else "")
    names = next((d.parameters for d in exercise.definitions if d.name == callee), ())
    match after:
        case (tuple(values), dict()):
            for name, value, original in zip(names, values, wanted[0], strict=False):
                if show_block(value) != show_block(original):
                    where = difference(value, original, exercise.tolerance, name)
                    return _("After the call: {where}", where=where)
    return NO_TEXT


def _figure(comparer: Comparer, case: Case, got: object, expected: object) -> Text:
    exercise = comparer.exercise
    if not exercise.failure_figure or case.function != exercise.entry:
        return NO_TEXT
    args, kwargs = case.arguments
    try:
        draw = resolve(exercise, exercise.failure_figure)
        got = comparer.plain(got)
        en, fr = (draw(got, expected, *args, **kwargs, lang=lang) or "" for lang in LANGUAGES)
    except Exception:  # The author's code may fail on an odd answer. The mark must survive.
        return NO_TEXT
    return Text(str(en), str(fr))
