"""Remarks that explain a mark: why some points were withheld, or why a fault cost nothing."""

from collections.abc import Iterator

from grader.core.i18n import Catalogue, Text
from grader.core.results import Feedback, Verdict
from grader.kinds.function.checks.comparer import Agreement
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.retries import Retry
from grader.kinds.loaded import imports

_ = Catalogue("function")


def remarks(own: CheckRun, best: Retry, with_helpers: Retry | None) -> tuple[Feedback, ...]:
    texts = (
        *_on_tests(best.check_run),
        *_on_earlier_mistakes(best, with_helpers),
        *_on_leniency(own.accepted | best.check_run.accepted),
    )
    return tuple(Feedback("remark", text) for text in texts)


def _on_tests(check_run: CheckRun) -> Iterator[Text]:
    for name in check_run.constants:
        yield _(
            "`{name}` gives the same answer to everything, so its tests earn nothing.", name=name
        )
    if test := check_run.unserved_test:
        yield _(
            "The hidden test `{test}` cannot be run on this code, and earns nothing.", test=test
        )


def _on_leniency(accepted: set[Agreement]) -> Iterator[Text]:
    if Agreement.TUPLES in accepted:
        yield _("The statement asks for lists. Tuples are accepted here, but mind the difference.")
    if Agreement.UNASKED in accepted:
        yield _("The function returns a result, which is not asked for. It costs nothing.")


def _on_earlier_mistakes(best: Retry, with_helpers: Retry | None) -> Iterator[Text]:
    told = with_helpers if with_helpers and best.kind == "own" else best
    # If the code still raises, the name may be a variable that was never set, and not an import.
    supplied = () if told.check_run.verdict is Verdict.ERROR else told.imports
    for item in supplied:
        yield imports.remark(item, not best.check_run.failed)
    for id, name in told.twins:
        yield _(
            "`{name}` does the work of `{earlier}`: its mistake is only counted there.",
            name=name,
            earlier=id,
        )
    if forgiven := [id for id in told.forgiven if id not in imports.payers(supplied)]:
        yield _forgiven(best, forgiven)


def _forgiven(best: Retry, forgiven: list[str]) -> Text:
    earlier = ", ".join(f"`{id}`" for id in forgiven)
    if best.check_run.failed:
        return _(
            "This was also tried with {earlier} put right, and still fails. Fix {earlier} first: "
            "the call shown may fail because of it.",
            earlier=earlier,
        )
    if best.kind != "helpers":
        return _(
            "This follows from the mistake in {earlier}, which is only counted once. When you fix "
            "it there, fix it here too.",
            earlier=earlier,
        )
    if len(forgiven) > 1:
        return _("This is right once {earlier} are fixed, so it gets its marks.", earlier=earlier)
    return _("This is right once {earlier} is fixed, so it gets its marks.", earlier=earlier)
