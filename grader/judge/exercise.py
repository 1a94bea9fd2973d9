"""One exercise's mark and feedback, from the student's own run and any retries."""

from hashlib import sha256

from grader.checks.calls import silent
from grader.i18n import NO_TEXT, Catalogue, Text
from grader.judge import builtin
from grader.judge.attempt import Attempt
from grader.judge.carry import Earlier, Retries, Retry
from grader.judge.failure import visible_failure
from grader.judge.known import Match, recognise
from grader.judge.work import NO_DIAGNOSIS, Diagnosis, Work, hint
from grader.prepare.checker import Checker
from grader.results import ExerciseResult, Feedback, GroupResult, Verdict

_ = Catalogue("judge")


def without_checks(
    checker: Checker, verdict: Verdict, diagnosis: Diagnosis, retries: Retries
) -> ExerciseResult:
    """Missing, unreadable or against the rules."""
    exercise = checker.exercise
    retries.earlier[exercise.id] = Earlier(exercise, (exercise.id,), None, looped=False)
    return ExerciseResult(
        id=exercise.id,
        title=exercise.title,
        verdict=verdict,
        score=0,
        max_score=exercise.points,
        mistake=diagnosis.id,
        mistake_title=diagnosis.title,
        feedback=diagnosis.feedback,
        groups=_groups(checker, {}),
        behaviour=verdict.value,
    )


def conclude(own: Attempt, work: Work, retries: Retries) -> ExerciseResult:
    exercise = own.exercise
    best = Retry(own, ())
    with_helpers: Retry | None = None
    match, diagnosis = None, NO_DIAGNOSIS
    if own.failed:
        for retry in retries.of(own.checker):
            if retry.attempt.score > best.attempt.score:
                best = retry
            if not retry.attempt.failed:
                break
            if retry.as_stated:  # now, while its session still holds the helpers
                with_helpers = retry
                match, diagnosis = _diagnose(retry.attempt, work, own=False)
        if not best.attempt.failed:
            match, diagnosis = None, NO_DIAGNOSIS
        elif not diagnosis.id:
            match, diagnosis = _diagnose(own, work, own=True)
        causes = (exercise.id,) if best.attempt.failed else best.forgiven
        retries.earlier[exercise.id] = Earlier(exercise, causes, match, own.looped)
    failure, feedback = visible_failure(own, work, match) if best.attempt.failed else (None, ())
    if diagnosis.id:  # a precise hint replaces the general one
        feedback = tuple(item for item in feedback if item.kind != "hint")
    feedback += diagnosis.feedback
    if best.attempt.failed and not (failure or own.stop):
        feedback = _hidden_failure(best.attempt, hinted=bool(diagnosis.id)) + feedback
    feedback += _carry_remarks(best, with_helpers)
    if own.gave_tuples or best.attempt.gave_tuples:
        text = _("The statement asks for lists. Tuples are accepted here, but mind the difference.")
        feedback += (Feedback("remark", text),)
    # With a broken helper, the student's own run says little about this exercise.
    telling = with_helpers if with_helpers and best.attempt is own else best
    return ExerciseResult(
        id=exercise.id,
        title=exercise.title,
        verdict=telling.attempt.verdict,
        score=best.attempt.score,
        max_score=exercise.points,
        mistake=diagnosis.id,
        mistake_title=diagnosis.title,
        feedback=feedback,
        failure=failure,
        groups=_groups(own.checker, best.attempt.scores),
        carried=best.forgiven,
        behaviour=_behaviour(own) if best.attempt.failed else "",
    )


def _diagnose(attempt: Attempt, work: Work, own: bool) -> tuple[Match | None, Diagnosis]:
    if match := recognise(attempt):
        return match, Diagnosis(match.mistake.id, match.mistake.title, hint(match.mistake.hint))
    return None, builtin.diagnose(attempt, work, own) or NO_DIAGNOSIS


def _hidden_failure(attempt: Attempt, hinted: bool) -> tuple[Feedback, ...]:
    """A hidden check shows its name and the author's hint, and nothing else."""
    group = next(g for g in attempt.exercise.groups if g.id == next(iter(attempt.failed)))
    test = Text.same(f" (`{attempt.failed_test}`)") if attempt.failed_test else NO_TEXT
    text = _("A hidden check fails: {title}{test}.", title=group.title, test=test)
    return (Feedback("error", text), *hint(NO_TEXT if hinted else group.hint))


def _carry_remarks(best: Retry, with_helpers: Retry | None) -> tuple[Feedback, ...]:
    forgiven = best.forgiven or (with_helpers.forgiven if with_helpers else ())
    if not forgiven:
        return ()
    earlier = ", ".join(f"`{id}`" for id in forgiven)
    if not best.attempt.failed and best.as_stated:
        text = _("This is right once {earlier} is fixed, so it gets its marks.", earlier=earlier)
    elif not best.attempt.failed:
        text = _(
            "This follows from the mistake in {earlier}, which is only counted once. When you fix "
            "it there, fix it here too.",
            earlier=earlier,
        )
    else:
        text = _(
            "What is wrong in {earlier} is not counted again, but there is another mistake here. "
            "Fix {earlier} first: the call shown may fail because of it.",
            earlier=earlier,
        )
    return (Feedback("remark", text),)


def _groups(checker: Checker, scores: dict[str, float]) -> tuple[GroupResult, ...]:
    exercise = checker.exercise
    points = checker.prepared.points
    return tuple(
        GroupResult(g.id, g.title, round(scores.get(g.id, 0), 6), round(points[g.id], 6))
        for g in exercise.groups
        if g.id in points
    )


def _behaviour(own: Attempt) -> str:
    """Errors count by their type, since their wording and line vary with the code."""
    answers = [line.partition(b",")[0] if line[:1] == b"!" else silent(line) for line in own.lines]
    return sha256(b"\n".join([repr(own.failed).encode(), *answers])).hexdigest()[:16]
