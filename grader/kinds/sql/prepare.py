"""What the reference and the wrong solutions do on each database."""

from msgspec import Struct

from grader.core.cache import cached, digest
from grader.core.errors import CourseError, Problem
from grader.core.i18n import Catalogue, Text
from grader.course.records import Course, Exercise, Solution
from grader.kinds.sql.compare import Expected, tie_bounds
from grader.kinds.sql.engine import MAX_ROWS, MAX_STEPS, Engine
from grader.kinds.sql.explain import what_happened
from grader.kinds.sql.records import Reply, SqlDetails
from grader.kinds.sql.text import clause, statements, with_ties_broken
from grader.sandbox.interface import Sandbox

_ = Catalogue("sql")

FEWEST_STEPS = 20_000_000  # A student's SQL may always take this many steps.
# It may take this many times the reference's steps, since a right query can be much slower.
MARGIN = 200
SPARE_ROWS = 1000


class PreparedSql(Struct, frozen=True):
    expected: tuple[Expected, ...]  # The reference's answer on each database.
    mistakes: tuple[tuple[str, tuple[Expected, ...]], ...]  # each wrong solution, with its id
    steps: int  # limits for a student's SQL
    rows: int


def prepare(course: Course, exercise: Exercise, sandbox: Sandbox) -> PreparedSql:
    key = digest(exercise.version, sandbox.name)
    return cached("sql", key, lambda: work_out(exercise, sandbox))


def work_out(exercise: Exercise, sandbox: Sandbox) -> PreparedSql:
    details: SqlDetails = exercise.details
    with Engine(sandbox) as engine:
        expected = tuple(_reference(exercise, engine, n) for n in range(len(details.databases)))
        replies = [one.reply for one in expected]
        steps = min(max(FEWEST_STEPS, MARGIN * max(r.steps for r in replies)), MAX_STEPS)
        tables = (table for r in replies for table in (r.result, *r.tables) if table)
        rows = max((len(table.rows) for table in tables), default=0) + SPARE_ROWS

        def outcome(solution: Solution, database: bytes) -> Expected:
            texts = [statement.text for statement in statements(solution.source)]
            reply = engine.run(database, texts, dump=not details.is_query, steps=steps, rows=rows)
            count = len(reply.result.rows) if reply.result and details.ordered else -1
            return Expected(reply, tuple(range(count + 1)))

        mistakes = tuple(
            (mistake.id, tuple(outcome(solution, database) for database in details.databases))
            for mistake in exercise.mistakes
            for solution in mistake.solutions
        )
    return PreparedSql(expected, mistakes, steps, rows)


def _reference(exercise: Exercise, engine: Engine, number: int) -> Expected:
    details: SqlDetails = exercise.details
    written = statements(exercise.reference.source)
    *setup, last = (statement.text for statement in written)

    def fault(text: Text, index: int = -1) -> CourseError:
        where = _("hidden database {number}", number=number) if number else details.name
        text = _("On {database}: {what}", database=where, what=text)
        return CourseError([Problem(exercise.reference.path, written[index].line, text)])

    def run(text: str) -> Reply:
        reply = engine.run(details.databases[number], [*setup, text], dump=not details.is_query)
        if reply.error:
            raise fault(what_happened(reply.error), reply.error.statement)
        if any(table and table.is_cut for table in (reply.result, *reply.tables)):
            raise fault(_("There are more than {most} rows. Use less data.", most=MAX_ROWS))
        return reply

    reply = run(last)
    if not (details.is_query and reply.result and (details.ordered or clause(last, "LIMIT"))):
        return Expected(reply)
    width = len(reply.result.columns)
    rising, falling = (run(with_ties_broken(last, width, way)).result for way in ("ASC", "DESC"))
    assert rising
    assert falling
    bounds = tie_bounds(rising.rows, falling.rows)
    if bounds[-1] != len(rising.rows):
        raise fault(
            _(
                "`LIMIT` cuts through rows that are tied, so several results are right. Say in "
                "the statement and in `ORDER BY` which comes first, or change the data."
            )
        )
    return Expected(Reply(None, rising, [], reply.steps), bounds if details.ordered else ())
