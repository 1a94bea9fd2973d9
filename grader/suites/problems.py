"""What an author is told about a suite that does not work with the reference."""

from pathlib import Path
from traceback import walk_tb

import pytest

from grader.course.records import Exercise, Group
from grader.errors import Problem
from grader.guest.mirrors import is_mirror
from grader.i18n import Catalogue, Text, printable
from grader.results import Verdict
from grader.suites.collection import Collection
from grader.suites.operators import EQUALS_DATA
from grader.suites.outside import ALTERS

_ = Catalogue("suites")


def no_match(exercise: Exercise, group: Group, wanted: str) -> Problem:
    text = _(
        "`{test}` matches no test. Give a pytest file under `exercises/`, or "
        "`file.py::test_name`; the names of tests start with `test`.",
        test=wanted,
    )
    return exercise.problem(group.line, text)


def not_collected(collection: Collection, file: str, error: BaseException) -> Problem:
    text = _(
        "This file cannot be imported: {error}. Correct it; it must import the student's code "
        "from `{module}`.",
        error=_cause(collection, error),
        module=collection.exercise.id,
    )
    return _at(collection, error, collection.folder / file, 1, text)


def failed(collection: Collection, item: pytest.Function, error: BaseException) -> Problem:
    name, cause = item.originalname, _cause(collection, error)
    meter = collection.bridge.meter
    if meter.verdict is Verdict.TIMEOUT:
        text = _(
            "`{test}` takes too long with the reference. Make it shorter, or raise `seconds`.",
            test=name,
        )
    elif meter.reason.startswith(ALTERS):
        text = _(
            "`{test}` would change `{file}`, for every later student. If an earlier run left that "
            "file, delete it. Otherwise work on a copy in `tmp_path`.",
            test=name,
            file=printable(meter.reason.removeprefix(ALTERS)),
        )
    elif meter.verdict or meter.refused or isinstance(error, OSError):
        text = _(
            "`{test}` cannot be served from the sandbox: {error}. Rewrite it with what the "
            "guide to pytest suites allows, or mark it with `@pytest.mark.skip`.",
            test=name,
            error=cause,
        )
    else:
        text = _(
            "`{test}` fails with the reference: {error}. Correct the test or the reference. If it "
            "passes under plain pytest, it needs something that cannot reach the sandbox: see the "
            "guide to pytest suites.",
            test=name,
            error=cause,
        )
    return _in_test(collection, item, text, error)


def compares_durations(collection: Collection, item: pytest.Function) -> Problem:
    text = _(
        "`{test}` cannot be served from the sandbox: it compares durations, which depend on the "
        "machine's load. Count the calls to a callback, or set a limit of a second or more.",
        test=item.originalname,
    )
    return _in_test(collection, item, text)


def listens_to_import(collection: Collection, item: pytest.Function) -> Problem:
    text = _(
        "`{test}` cannot be served from the sandbox: it reads what is printed and calls nothing. "
        "Tests do not see what the student's file prints as it loads. Use `kind: program`.",
        test=item.originalname,
    )
    return _in_test(collection, item, text)


def under_a_second(collection: Collection, item: pytest.Function) -> Problem:
    text = _(
        "`{test}` sets a time limit under a second. Students get a second of computing, since "
        "less depends on the machine. Make sure that a slow solution needs more.",
        test=item.originalname,
    )
    return _in_test(collection, item, text)


def _cause(collection: Collection, error: BaseException) -> Text:
    meter = collection.bridge.meter
    if meter.reason == "too large or too deep" or meter.verdict is Verdict.MEMORY:
        return _("a value is too large or too deeply nested")
    if meter.reason == "too many calls":
        return _("it takes too many exchanges with the sandbox")
    if meter.reason == EQUALS_DATA:
        return _("an object of the student's cannot be equal to plain data, nor to everything")
    if meter.reason.startswith(ALTERS):
        return _("it would change `{file}`", file=printable(meter.reason.removeprefix(ALTERS)))
    if meter.reason == "NoInput":
        return _("`input()` is called, and the test has not replaced it")
    if meter.verdict is Verdict.NOT_GRADED:
        return _("`{what}` would act on the grader, not on the student's code", what=meter.reason)
    if meter.verdict:
        return Text.same(f"`{meter.reason}`") if meter.reason else _("the reference was stopped")
    if isinstance(error, pytest.FixtureLookupError):
        return _("there is no fixture `{name}`", name=error.argname)
    message = " ".join(str(error.args if is_mirror(error) else error).split())[:200]
    shown = f"{type(error).__name__}: {message}".removesuffix(": ").replace("`", "'")
    return Text.same(f"`{printable(shown)}`")


def _in_test(
    collection: Collection, item: pytest.Function, text: Text, error: BaseException | None = None
) -> Problem:
    line = (item.location[1] or 0) + 1
    return _at(collection, Exception() if error is None else error, item.path, line, text)


def _at(collection: Collection, error: BaseException, path: Path, line: int, text: Text) -> Problem:
    """A problem at the innermost line of the suite that the error went through."""
    places = [(frame.f_code.co_filename, n) for frame, n in walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and not is_mirror(error):
        places.append((error.filename or "", error.lineno or 1))
    for file, number in places:
        if file.endswith(".py") and Path(file).is_relative_to(collection.folder):
            path, line = Path(file), number
    return Problem(path.relative_to(collection.folder.parent).as_posix(), line, text)
