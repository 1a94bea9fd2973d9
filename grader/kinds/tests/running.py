"""The workspace's Run: whether the tests pass on the student's own version of the functions. Like
every run, it has none of the author's solutions."""

from contextlib import closing

from grader.core.i18n import Catalogue, Text
from grader.kinds.running.records import EditorLine, Message, Outcome, Run
from grader.kinds.tests.bench import Bench
from grader.kinds.tests.explain import FAILURES, unfinished
from grader.kinds.tests.reading import read_suite, unwritten
from grader.python.exceptions import what_happened
from grader.python.explain import explain

_ = Catalogue("tests")


def try_tests(run: Run) -> Outcome:
    exercise = run.exercise
    source = run.request.answers.get(exercise.id, "")

    def failure(text: Text, line: int | None = None) -> Outcome:
        places = (EditorLine(exercise.id, line),) if line else ()
        return Outcome(state="failed", messages=[Message("error", text, places)])

    try:
        suite = read_suite(source, exercise, own_version=True)
    except SyntaxError as error:
        said = explain(error, source.split("\n"), 0)
        return failure(said.text, said.line)
    if names := unwritten(source, exercise):
        text = _(
            "To try your tests, write your own version of {names} above them. You may also hand "
            "them in without it.",
            names=", ".join(f"`{name}`" for name in names),
        )
        return Outcome(messages=[Message("remark", text)])
    with closing(Bench(exercise, suite, run.sandbox)) as bench:
        ran = bench.alone(run.allowance)
    if ran.stopped == "timeout":
        return Outcome(state="timeout", messages=[Message("error", unfinished())])
    if ran.stopped:
        return failure(unfinished())
    if ran.raised and ran.raised.kind in FAILURES:
        return failure(_("This test fails on your version. One of them is wrong."), ran.raised.line)
    if ran.raised:
        return failure(what_happened(ran.raised), ran.raised.line)
    text = _("Your tests pass on your version. Hand them in to try them on ours.")
    return Outcome(messages=[Message("remark", text)])
