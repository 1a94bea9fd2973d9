"""The student's file once it is loaded: what it defines, and what had to be skipped."""

from grader.core.i18n import Catalogue
from grader.core.results import Feedback
from grader.course.records import Exercise
from grader.python import Submission
from grader.python.exceptions import stopped, what_happened
from grader.python.records import reachable
from grader.sandbox.interface import Budget, Stopped
from grader.sandbox.session import STATEMENT_SECONDS, Raised, Session, order
from grader.sandbox.statement import Statement

_ = Catalogue("kinds")

MAX_NOTES = 10


class Work:
    """Made before any check is run, so nothing in it can come from a hidden one."""

    def __init__(self, submission: Submission, session: Session) -> None:
        self.submission = submission
        try:
            self.names = set(session.ask_for(list[str], order("names"), Budget(STATEMENT_SECONDS)))
            self.load_failure: Stopped | None = None
        except Stopped as stop:
            self.names, self.load_failure = set(), stop
        statements = submission.statements
        self.skipped = [(statements[i], stop) for i, stop in session.lost.items()]
        self.raised = [(statements[i], error) for i, error in session.failed.items()]

    def notes(self) -> tuple[Feedback, ...]:
        causes = [(s.line, stopped(stop.reason)) for s, stop in self.skipped]
        causes += [(line_at_fault(s, error), what_happened(error)) for s, error in self.raised]
        return tuple(
            Feedback("remark", _("This code was skipped. {why}", why=why), line)
            for line, why in sorted(causes, key=lambda cause: cause[0])[:MAX_NOTES]
        )

    def own_names(self, exercise: Exercise) -> set[str]:
        """The names that this exercise's code needs, leaving out the exercises that it uses."""
        submission = self.submission
        theirs = {name for id in exercise.uses for name in submission.names.get(id, ())}
        uses = {name: used for name, used in submission.uses.items() if name not in theirs}
        return reachable(uses, exercise.names) - theirs

    def private_functions(self, exercise: Exercise) -> set[str]:
        """The helpers that the student added for this exercise, even with a syntax error."""
        submission = self.submission
        asked = {name for names in submission.names.values() for name in names}
        defined = {n for s in submission.statements if s.source[:4] == "def " for n in s.binds}
        return (self.own_names(exercise) - asked) & {*defined, *submission.broken}

    def line_of(self, name: str) -> int | None:
        return next(
            (s.line for s in reversed(self.submission.statements) if s.binds == (name,)), None
        )

    def checked(self, line: int) -> int | None:
        """A line number from the sandbox, if the file has it."""
        return line if 0 < line <= self.submission.source.text.count("\n") + 1 else None


def line_at_fault(statement: Statement, error: Raised) -> int:
    inside = 0 <= error.line - statement.line <= statement.source.count("\n")
    return error.line if inside else statement.line
