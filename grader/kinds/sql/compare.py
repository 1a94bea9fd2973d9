"""Whether two results, or two states of a database, are the same, and where they first differ.

The names and the order of columns do not count. Duplicates do, and NULL equals only NULL.
The order of rows counts only with `ordered: true`.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise

from msgspec import Struct
from msgspec.structs import replace

from grader.core.i18n import Catalogue, Text
from grader.kinds.sql.records import Reply, SqlDetails, SqlRow, SqlValue, StoredTable
from grader.kinds.sql.show import row_text

_ = Catalogue("sql")

RELATIVE = 1e-9  # Sums of decimal numbers depend on the order of their terms.
MAX_ARRANGEMENTS = 720  # At most this many orders are tried for columns that hold the same values.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?[0-9]{1,18}\.[0-9]+")

Arrangement = tuple[int, ...]  # for each expected column, its place in the student's result


class Expected(Struct, frozen=True):
    """What a solution does on one database."""

    reply: Reply
    # The rows between two of these positions may come in any order.
    bounds: tuple[int, ...] = ()


class Difference(Struct, frozen=True):
    text: Text
    got: StoredTable | None = None
    expected: StoredTable | None = None


def tie_bounds(rising: Sequence[SqlRow], falling: Sequence[SqlRow]) -> tuple[int, ...]:
    """A query was run with its ties broken one way, then the other. A tie ends wherever both runs
    have given the same rows so far."""
    bounds, balance = [0], Counter[SqlRow]()
    for position, pair in enumerate(zip(rising, falling, strict=False), 1):
        for row, change in zip(pair, (1, -1), strict=True):
            balance[row] += change
            if not balance[row]:
                del balance[row]
        if not balance:
            bounds.append(position)
    return tuple(bounds)


class RowComparer:
    """Compares one answer on each database in turn. Its columns must match alike on all."""

    def __init__(self, details: SqlDetails) -> None:
        self.details = details
        self.earlier: list[Callable[[Arrangement], bool]] = []

    def difference(self, got: Reply, expected: Expected) -> Difference | None:
        if not self.details.is_query:
            return self._tables(got.tables, expected.reply.tables)
        ours = expected.reply.result
        assert ours
        if not got.result:
            return Difference(_("This gives no result. The exercise asks for a `SELECT`."))
        text = self._result(got.result, ours, expected.bounds)
        # SQLite names a column after its expression, which is a piece of the reference.
        numbered = replace(ours, columns=tuple(f"({n})" for n in range(1, len(ours.columns) + 1)))
        return None if text is None else Difference(text, got.result, numbered)

    def _result(
        self, got: StoredTable, expected: StoredTable, bounds: Sequence[int]
    ) -> Text | None:
        width = len(expected.columns)
        if len(got.columns) != width:
            return _(
                "The number of columns is {got}, and should be {expected}.",
                got=len(got.columns),
                expected=width,
            )
        theirs, ours = self._plain(got, expected)
        spans = list(pairwise(bounds or (0, len(ours))))

        def fits(places: Arrangement) -> bool:
            return len(theirs) == len(ours) and _misplaced(_as(theirs, places), ours, spans) is None

        arrangements = list(islice(_arrangements(theirs, ours, width), MAX_ARRANGEMENTS))
        if any(fits(a) and all(other(a) for other in self.earlier) for a in arrangements):
            self.earlier.append(fits)
            return None
        places = next(iter(arrangements), None) or _likeliest(theirs, ours, width)
        theirs = _as(theirs, places)
        if text := _unmatched(got, theirs, expected, ours):
            return text
        position = _misplaced(theirs, ours, spans) or 0
        return _(
            "The rows are right, but not their order. Row {number} is `{row}`, where `{ours}` "
            "is expected.",
            number=position + 1,
            row=row_text(got.rows[position]) if ours else "",
            ours=row_text(expected.rows[position]) if ours else "",
        )

    def _tables(
        self, got: Sequence[StoredTable], expected: Sequence[StoredTable]
    ) -> Difference | None:
        left = {table.name.casefold(): table for table in got}
        for ours in expected:
            if not (table := left.pop(ours.name.casefold(), None)):
                return Difference(_("There should be a table `{name}`.", name=ours.name))
            names, wanted = ([c.casefold() for c in t.columns] for t in (table, ours))
            if sorted(names) != sorted(wanted):
                text = _("The columns of `{name}` are not the expected ones.", name=ours.name)
                return Difference(text, table, ours)
            if lacking := [rule for rule in ours.rules if rule not in table.rules]:
                text = _(
                    "The definition of `{name}` lacks `{rule}`.", name=ours.name, rule=lacking[0]
                )
                return Difference(text)
            theirs, rows = self._plain(table, ours)
            if what := _unmatched(table, _as(theirs, tuple(map(names.index, wanted))), ours, rows):
                return Difference(_("In `{name}`: {what}", name=ours.name, what=what), table, ours)
        # A view that only helped to make the change does no harm.
        for table in (table for table in left.values() if "CREATE VIEW" not in table.rules):
            return Difference(_("There should be no table `{name}`.", name=table.name[:80]))
        return None

    def _plain(self, got: StoredTable, expected: StoredTable) -> tuple[list[SqlRow], list[SqlRow]]:
        """The rows of both, in which values that count as the same are equal."""
        if got.rows == expected.rows:
            return got.rows, got.rows
        values = {value for row in expected.rows for value in row}
        numbers = sorted(v for v in values if isinstance(v, int | float))
        # Two of our numbers become one if an answer could be near enough to both.
        tolerance, merged = self.details.tolerance, {number: number for number in numbers}
        for lower, higher in pairwise(numbers):
            if _near(lower, higher, 2 * tolerance):
                merged[higher] = merged[lower]

        def plain(value: SqlValue) -> SqlValue:
            # `strftime` gives '2024' where `CAST` gives 2024.
            if isinstance(value, str) and _INTEGER.fullmatch(value):
                value = int(value)
            # `printf` gives '9.50', which is read as 9.5 unless the reference has that same text.
            elif isinstance(value, str) and value not in values and _DECIMAL.fullmatch(value):
                value = float(value)
            if value is None or isinstance(value, str) or not numbers:
                return value
            if value in merged:
                return merged[value]
            index = bisect_left(numbers, value)
            around = numbers[max(index - 1, 0) : index + 1]
            return next((merged[n] for n in around if _near(n, value, tolerance)), value)

        known = {v: plain(v) for v in values.union(*got.rows)}
        theirs, ours = ([tuple(map(known.get, row)) for row in t.rows] for t in (got, expected))
        return theirs, ours


def _near(one: float, other: float, tolerance: float) -> bool:
    if isinstance(one, int) and isinstance(other, int):
        return one == other
    return abs(one - other) <= tolerance + RELATIVE * max(abs(one), abs(other), 1e-3)


def _as(rows: Sequence[SqlRow], places: Arrangement) -> list[SqlRow]:
    if places == tuple(range(len(places))):
        return list(rows)
    return [tuple(row[place] for place in places) for row in rows]


def _columns(rows: Sequence[SqlRow], width: int) -> list[Counter[SqlValue]]:
    return [Counter(row[index] for row in rows) for index in range(width)]


def _arrangements(
    theirs: Sequence[SqlRow], ours: Sequence[SqlRow], width: int
) -> Iterator[Arrangement]:
    """The ways of giving each expected column a column that holds the same values."""
    got, expected = _columns(theirs, width), _columns(ours, width)
    candidates = [[n for n, values in enumerate(got) if values == wanted] for wanted in expected]

    def after(places: Arrangement) -> Iterator[Arrangement]:
        if len(places) == width:
            yield places
            return
        for place in candidates[len(places)]:
            if place not in places:
                yield from after((*places, place))

    # Without this test, a search that cannot succeed could take very long.
    if all(len(found) == candidates.count(found) for found in candidates):
        yield from after(())


def _likeliest(theirs: Sequence[SqlRow], ours: Sequence[SqlRow], width: int) -> Arrangement:
    """For a wrong result: each expected column takes the one that shares most values with it."""
    free = dict(enumerate(_columns(theirs, width)))
    places = []
    for wanted in _columns(ours, width):
        shared = {n: len(values.keys() & wanted.keys()) for n, values in free.items()}
        places.append(max(shared, key=shared.__getitem__))
        del free[places[-1]]
    return tuple(places)


def _misplaced(
    theirs: list[SqlRow], ours: list[SqlRow], spans: Sequence[tuple[int, int]]
) -> int | None:
    """The position of the first row that is not one of those expected there."""
    for start, end in spans if theirs != ours else ():
        room = Counter(ours[start:end])
        for position in range(start, end):
            room[theirs[position]] -= 1
            if room[theirs[position]] < 0:
                return position
    return None


def _unmatched(
    got: StoredTable, theirs: list[SqlRow], expected: StoredTable, ours: list[SqlRow]
) -> Text | None:
    """The first row that is missing or in excess, whatever the order."""
    if got.is_cut:
        return _(
            "There are more than {got} rows, and there should be {expected}.",
            got=len(theirs),
            expected=len(ours),
        )
    have, want = Counter(theirs), Counter(ours)
    extra = next((n for n, row in enumerate(theirs) if have[row] > want[row]), None)
    lacking = next((n for n, row in enumerate(ours) if have[row] < want[row]), None)
    if extra is not None and not want[theirs[extra]]:
        row = row_text(got.rows[extra])
        if lacking is None:
            return _("The row `{row}` should not be there.", row=row)
        return _(
            "The row `{row}` should not be there, and `{ours}` is missing.",
            row=row,
            ours=row_text(expected.rows[lacking]),
        )
    if lacking is not None and not have[ours[lacking]]:
        return _("The row `{row}` is missing.", row=row_text(expected.rows[lacking]))
    for index, rows, table in ((extra, theirs, got), (lacking, ours, expected)):
        if index is not None:
            return _(
                "The row `{row}` is there {got}×, and should be there {expected}×.",
                row=row_text(table.rows[index]),
                got=have[rows[index]],
                expected=want[rows[index]],
            )
    return None
