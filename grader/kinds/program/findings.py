"""Looking for the line at fault in a whole program."""

import ast

from grader.kinds.function.findings.changes import Change, changes_to
from grader.kinds.function.findings.visible import Finder
from grader.python.mutation import altered
from grader.sandbox.statement import Statement


class ProgramFinder(Finder):
    def searched(self) -> list[Statement]:
        """All but its final pause, and what had to be skipped."""
        submission = self.work.submission
        left_out = {*submission.pauses, *(statement.line for statement, _error in self.work.raised)}
        return [s for s in submission.statements if s.line not in left_out]

    def changes(self, body: list[ast.stmt]) -> list[Change]:
        """A program is changed like the body of a function, but no `return` can be added."""
        whole = altered(ast.parse("def program(): ...").body[0], body=body)
        changes = changes_to(whole, self.work.names, prints_count=True)
        return [one for one in changes if one.new is one.node or type(one.new) is not ast.Return]

    def pattern(self) -> None:
        """The patterns are about arguments and results, and a program has neither."""
