"""The host's side of running SQL in a sandbox."""

from collections.abc import Sequence

import msgspec

from grader.kinds.sql.records import Error, Reply
from grader.sandbox.interface import Budget, Sandbox, Stopped
from grader.sandbox.session import Code, Session, order

MAX_ROWS = 100_000  # The most rows in one table or result.
MAX_STEPS = 1_000_000_000  # The most instructions that SQLite may run for an author's solution.
# Slow SQL is stopped by its count of steps, which no load changes. The clock is for the few steps
# that take long.
SECONDS = 20.0

_REPLY = msgspec.json.Decoder(Reply)


class Engine(Session):
    """SQL keeps nothing from one run to the next, so one process serves a whole hand-in."""

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox, Code(statements=()))

    def __enter__(self) -> "Engine":
        return self

    def run(
        self,
        database: bytes,
        statements: Sequence[str],
        *,
        dump: bool,
        steps: int = MAX_STEPS,
        rows: int = MAX_ROWS,
        budget: Budget | None = None,
    ) -> Reply:
        """With `dump`, the reply holds every table as the statements left it."""
        request = order("suites", "sql", database, list(statements), steps, rows, dump)
        try:
            return _REPLY.decode(self.ask(request, budget or Budget(SECONDS)))
        except Stopped as stop:
            return Reply(Error("timeout" if stop.reason == "timeout" else "memory"))
        except (msgspec.DecodeError, UnicodeError):
            return Reply(Error("sql"))
