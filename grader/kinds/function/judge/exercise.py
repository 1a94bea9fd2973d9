"""One exercise's mark and feedback, from the student's own run and any retries."""

from hashlib import sha256

from msgspec import Struct

from grader.core.i18n import Catalogue
from grader.core.results import ExerciseResult, Failure, Feedback, GroupResult, Verdict
from grader.course.ungraded import not_graded
from grader.kinds.function.checks.calls import silent
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.common_mistakes import diagnose
from grader.kinds.function.judge.diagnosis import Diagnosis, hint
from grader.kinds.function.judge.hidden_failure import group_failure
from grader.kinds.function.judge.known_mistakes import convention, recognise
from grader.kinds.function.judge.remarks import remarks
from grader.kinds.function.judge.retries import Earlier, Retries, Retry
from grader.kinds.function.judge.visible_failure import visible_failure
from grader.kinds.function.measured import countable
from grader.kinds.function.prepare.checker import Checker
from grader.kinds.function.prepare.records import WrongSolution
from grader.kinds.loaded.work import Work

_ = Catalogue("function")


def without_checks(
    checker: Checker, verdict: Verdict, diagnosis: Diagnosis, retries: Retries
) -> ExerciseResult:
    """The result of an answer that is missing, unreadable or against the rules."""
    exercise = checker.exercise
    retries.earlier[exercise.id] = Earlier(
        exercise=exercise, causes=(exercise.id,), earned_nothing=True, misspelt=diagnosis.misspelt
    )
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


class _Search(Struct):
    """What all the runs of one exercise have shown."""

    best: Retry
    with_helpers: Retry | None = None  # the last run that had the reference's helpers
    match: WrongSolution | None = None
    convention: WrongSolution | None = None
    diagnosis: Diagnosis = Diagnosis()

    def name_mistake(self, retry: Retry, work: Work) -> None:
        """Call it before the next retry starts, since it may run more code in this one's session.
        The author's own hints replace the general ones."""
        check_run = retry.check_run
        if not self.match and (match := recognise(check_run)):
            self.match, self.diagnosis = match, _named(match)
        if not self.diagnosis.id and retry.kind != "adapted":
            self.diagnosis = diagnose(check_run, work, retry.kind == "own") or Diagnosis()
        self.convention = self.convention or convention(check_run)


def _named(match: WrongSolution) -> Diagnosis:
    return Diagnosis(match.mistake.id, match.mistake.title, hint(match.mistake.hint))


def _search(own: CheckRun, work: Work, retries: Retries) -> _Search:
    """Keep the best of the runs, and name the mistake if one remains."""
    first = Retry(own, (), "own")
    found = _Search(first)
    if not own.failed:
        return found
    for retry in retries.of(own):
        if not retry.check_run.failed:
            return _Search(retry)
        if retry.check_run.score > found.best.check_run.score:
            found.best = retry
        if retry.kind == "helpers":
            found.with_helpers = retry
        if retry.kind != "repeated":
            found.name_mistake(retry, work)
    if not found.diagnosis.id:
        found.name_mistake(first, work)
    if found.convention and not found.diagnosis.id:
        found.diagnosis = _named(found.convention)
    return found


def conclude(own: CheckRun, work: Work, retries: Retries) -> ExerciseResult:
    exercise, found = own.exercise, _search(own, work, retries)
    best, match = found.best.check_run, found.match
    if own.failed:
        retries.earlier[exercise.id] = Earlier(
            exercise=exercise,
            causes=(exercise.id,) if best.failed else found.best.carried,
            earned_nothing=not best.score,
            match=match,
            convention=match if match and match.mistake.adapter else found.convention,
            looped=own.never_ends,
            checker=own.checker,
        )
    # A test that cannot be run leaves the exercise ungraded, unless a visible call proves it wrong.
    if best.unserved_test and not (best.first_failure or best.stop):
        return _unserved(best)
    if uncounted := _uncounted(best, work):
        return uncounted
    if best.failed and (error := own.first_name_error()):
        retries.imports.charge(exercise, error)
    failure, feedback = _explained(own, found, work) if best.failed else (None, ())
    # With a broken helper, the student's own run says little about this exercise.
    telling = found.with_helpers.check_run if found.with_helpers and best is own else best
    return ExerciseResult(
        id=exercise.id,
        title=exercise.title,
        verdict=telling.verdict,
        score=best.score,
        max_score=exercise.points,
        mistake=found.diagnosis.id,
        mistake_title=found.diagnosis.title,
        feedback=feedback + remarks(own, found.best, found.with_helpers),
        failure=failure,
        groups=_groups(own.checker, best.scores),
        carried=found.best.carried,
        behaviour=_behaviour(own) if best.failed else "",
    )


def _explained(
    own: CheckRun, found: _Search, work: Work
) -> tuple[Failure | None, tuple[Feedback, ...]]:
    """A failing visible call, or else the first group that fails. Slow groups are always named."""
    best, diagnosis = found.best.check_run, found.diagnosis
    failure, feedback = visible_failure(own, work, found.match)
    if diagnosis.id:  # A precise hint replaces the general one.
        feedback = tuple(item for item in feedback if item.kind != "hint")
    feedback += diagnosis.feedback
    hidden = {group.id for group in own.exercise.groups if not group.public}
    unexplained = [] if own.stop else sorted(best.failed, key=hidden.__contains__)
    if unexplained and not failure:
        first = unexplained.pop(0)
        feedback = group_failure(best, own, first, with_hint=not diagnosis.id) + feedback
    for id in unexplained:
        if best.failed[id] is Verdict.TIMEOUT:
            feedback += group_failure(best, own, id, with_hint=True)
    return failure, feedback


def _unserved(check_run: CheckRun) -> ExerciseResult:
    text = _(
        "The hidden test `{test}` cannot be run on this code, which may be right. It does "
        "something that the grader does not support: the teacher has to mark it.",
        test=check_run.unserved_test,
    )
    return not_graded(check_run.exercise, "exercise", text)


def _uncounted(check_run: CheckRun, work: Work) -> ExerciseResult | None:
    """No mark, if points for speed would rest on a count that the code could have changed."""
    exercise, modules = check_run.exercise, work.submission.module_statements
    earned = any(group.speed and group.id not in check_run.failed for group in exercise.groups)
    if not (found := earned and countable.obstacle(exercise, check_run.session, modules)):
        return None
    text = _(
        "The steps of this code cannot be counted, because of `{name}` on line {line}. Do without "
        "it, or the teacher has to mark this exercise.",
        name=found[0],
        line=found[1],
    )
    return not_graded(exercise, "exercise", text)


def _groups(checker: Checker, scores: dict[str, float]) -> tuple[GroupResult, ...]:
    return tuple(
        GroupResult(g.id, g.title, round(scores.get(g.id, 0), 6), round(checker.points[g.id], 6))
        for g in checker.exercise.groups
    )


def _behaviour(own: CheckRun) -> str:
    """A digest of the answers, by which students who fail alike are grouped. Errors count by their
    type, since their wording and line vary with the code."""
    answers = [line.partition(b",")[0] if line[:1] == b"!" else silent(line) for line in own.lines]
    return sha256(b"\n".join([repr(own.failed).encode(), *answers])).hexdigest()[:16]
