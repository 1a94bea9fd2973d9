"""Findings about a failure on public or generated inputs."""

import ast

from grader.core.i18n import Catalogue
from grader.core.results import Feedback
from grader.kinds.function.findings import answers
from grader.kinds.function.findings.changes import Change, changes_to
from grader.kinds.function.findings.repair import find_repair
from grader.kinds.function.findings.traits import failing_inputs
from grader.kinds.function.findings.wording import about
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.diagnosis import Diagnosis, hint
from grader.kinds.loaded.work import Work
from grader.sandbox.statement import Statement

_ = Catalogue("findings")

MIN_CALLS = 8  # With fewer, a change may well pass them all by luck.


class Finder:
    def __init__(self, check_run: CheckRun, work: Work) -> None:
        self.check_run, self.work = check_run, work

    def explain(self) -> list[Diagnosis]:
        """The most precise comes first."""
        if len({case.data for case in self.check_run.checker.visible.cases}) < MIN_CALLS:
            return []
        return [found for found in (self._line(), self.pattern()) if found]

    def searched(self) -> list[Statement]:
        """The last definition of each function and class that belongs to this exercise."""
        exercise, statements = self.check_run.exercise, self.work.submission.statements
        names = self.work.own_names(exercise) - exercise.provided_names
        last = {name: s for s in statements for name in s.binds if name in names}
        kept = {s for s in last.values() if s.source.startswith(("def", "class", "@"))}
        return sorted(kept, key=lambda statement: (statement.line, statement.source))

    def changes(self, body: list[ast.stmt]) -> list[Change]:
        prints_count = bool(self.check_run.exercise.printing)
        return [one for node in body for one in changes_to(node, self.work.names, prints_count)]

    def pattern(self) -> Diagnosis | None:
        """What the wrong answers, or their inputs, have in common."""
        check_run = self.check_run
        if check_run.stop:  # The calls after one that was stopped have no answer.
            return None
        # When every answer is amiss, a trait would only describe the inputs that are right by luck.
        return answers.always_amiss(check_run) or self._inputs() or answers.out_of_order(check_run)

    def _line(self) -> Diagnosis | None:
        if not (repair := find_repair(self.check_run, self.searched(), self.changes)):
            return None
        title, where = about(repair.subject)
        text = _("{where} One small change there may be enough.", where=where)
        feedback = Feedback("hint", text, repair.line)
        return Diagnosis(f"line_{repair.subject.name.lower()}", title, (feedback,))

    def _inputs(self) -> Diagnosis | None:
        if not (inputs := failing_inputs(self.check_run)):
            return None
        text = _("Hidden checks aside, the function fails only when {when}.", when=inputs.when)
        title = _("Fails only when {when}", when=inputs.when)
        return Diagnosis(f"input_{inputs.id}", title, hint(text))
