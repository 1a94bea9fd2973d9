"""Inputs for `iris` and `scikit`: small tables, often with a column that must be left alone."""

import math

import iris_checks
from hypothesis import strategies as st

COLUMNS = [["x", "y"], ["x", "y", "z"], ["z", "x"], ["y"], ["z", "y", "x"], ["x"]]

_columns = st.sampled_from(COLUMNS).map(list)


def _points(xs, ys, zs):
    """One draw for each point keeps a cold start short."""
    grid = [{"x": x, "y": y, "z": z} for z in zs for y in ys for x in xs]
    return st.sampled_from(grid).map(dict)


def _label(points, classes):
    return [{**point, "classe": name} for point, name in zip(points, classes, strict=False)]


def _tables(points, least=1, most=8, classes="AAABBBCC", distinct=False):
    """Classes are dealt from a shuffled pack: drawn one by one, they are too often all alike."""
    key = (lambda point: tuple(point.values())) if distinct else None
    rows = st.lists(points, min_size=least, max_size=most, unique_by=key)
    return st.builds(_label, rows, st.permutations(classes))


def _distances(table, target, columns):
    centre = [target[c] for c in columns]
    return [math.dist([row[c] for c in columns], centre) for row in table]


def _close(a, b):
    """Far looser than the tolerance: rounding must not be able to decide a prediction."""
    return abs(a - b) < 1e-6


def winners(table, target, columns, k):
    return iris_checks.winners(table, _distances(table, target, columns), k, _close)


_crowded = _points(range(5), range(5), range(3))  # many ties
_spread = _points([0, 1, 3, 7, 12, 20, 30], [0, 2, 5, 11, 19], [0, 4, 13])  # few ties
_DECIMALS = [1, 4, 0, 2.5, -3, 0.1, 7.25, -1.5, 12]
_negative = _points([-1, -8, -2.5], [-4, -6, -20], [-3, -1])
_signed = _points(_DECIMALS, _DECIMALS[::-1], _DECIMALS)

plane_pairs = st.tuples(_signed, _signed, st.builds(lambda: ["x", "y"]))
_two = _tables(_signed, 2, 2, distinct=True)
_apart = st.builds(
    lambda two, names: (two[0], {c: two[1][c] for c in "xyz"}, names), _two, _columns
)
pairs = _apart | st.tuples(_signed, _signed, _columns)


def _varies(scaling):
    table, columns = scaling
    return all(len({row[c] for row in table}) > 1 for c in columns)


scalings = st.tuples(_tables(_crowded, 1, 4) | _tables(_negative, 1, 3), _columns)
varied_scalings = st.tuples(_tables(_signed, 3, 5), _columns).filter(_varies)


def _search(table, target, columns, number):
    return table, target, columns, 1 + number % len(table)


def _has_no_tie(search):
    table, target, columns, k = search
    choices = iris_checks.neighbourhoods(table, _distances(table, target, columns), k, _close)
    return len(choices) == 1


def _contested(search):
    """The same search with a `k`, if there is one, at which one more or fewer changes the vote."""
    table, target, columns, k = search
    votes = {n: winners(table, target, columns, n) for n in range(1, len(table) + 1)}
    pairs = [(n, other) for n in votes for other in (n - 1, n + 1, n + 2, 1) if other in votes]
    telling = [n for n, other in pairs if votes[n].isdisjoint(votes[other])]
    return table, target, columns, telling[k % len(telling)] if telling else k


_numbers = st.integers(0, 7)
_crowded_searches = st.builds(_search, _tables(_crowded), _crowded, _columns, _numbers)
_spread_tables = _tables(_spread, 3, 7, distinct=True)
_spread_searches = st.builds(_search, _spread_tables, _spread, _columns, _numbers)
searches = _crowded_searches | _crowded_searches.map(_contested)
clear_searches = _spread_searches.map(_contested).filter(lambda s: len(winners(*s)) == 1)


def _regression(search, values, output):
    table, target, columns, k = search
    rows = [
        {"x": row["x"], "y": row["y"], "z": row["z"], output: values[index % len(values)]}
        for index, row in enumerate(table)
    ]
    return rows, target, columns, output, k


_values = st.permutations([10, 25, 40, 5, 70, 12.5, 31, 0])
_outputs = st.sampled_from(["prix", "masse"])
regressions = st.builds(_regression, _crowded_searches, _values, _outputs)
clear_regressions = st.builds(_regression, _spread_searches.filter(_has_no_tie), _values, _outputs)

contrasts = st.tuples(_tables(_signed, 1, 6), _signed, _columns).filter(
    lambda arguments: max(_distances(*arguments)) > 0
)


def _decided(table, rows, columns, ks):
    """The rows whose prediction depends on no tie-break, for each of the `ks`."""
    return [row for row in rows if all(len(winners(table, row, columns, k)) == 1 for k in ks)]


def _evaluation(table, rows, columns, number):
    k = 1 + number % len(table)
    return table, _decided(table, rows, columns, [k]), columns, k


evaluations = st.builds(
    _evaluation, _tables(_spread, 1, 6), _tables(_spread, 2, 4), _columns, _numbers
).filter(lambda arguments: arguments[1])


def _selection(table, rows, columns, ks):
    ks = [k for k in ks if k <= len(table)]
    return table, _decided(table, rows, columns, ks), columns, ks


selections = st.builds(
    _selection,
    _tables(_spread, 3, 7, "AAAABBB", distinct=True),
    _tables(_spread, 2, 4, "AAABBB"),
    _columns,
    st.sampled_from([(1, 3), (3, 1), (1, 3, 5), (5, 1, 3), (3, 5), (2, 5, 1), (3,)]),
).filter(lambda arguments: arguments[1])


def scaled(rows, table, columns):
    """`rows`, on the scale that takes each column of `table` to [0, 1]."""
    low = {c: min(row[c] for row in table) for c in columns}
    span = {c: max(row[c] for row in table) - low[c] or 1 for c in columns}
    return [{**row, **{c: (row[c] - low[c]) / span[c] for c in columns}} for row in rows]


def _prediction(table, targets, columns, number):
    k = 1 + number % len(table)
    known, unknown = scaled(table, table, columns), scaled(targets, table, columns)
    kept = [
        target
        for target, point in zip(targets, unknown, strict=True)
        if len(winners(known, point, columns, k)) == 1
    ]
    return table, kept, columns, k


def _scale_matters(prediction):
    table, targets, columns, k = prediction
    known, unknown = scaled(table, table, columns), scaled(targets, table, columns)
    return any(
        winners(table, target, columns, k).isdisjoint(winners(known, point, columns, k))
        for target, point in zip(targets, unknown, strict=True)
    )


_uneven = _points([0, 1, 3, 7, 8], [100, 120, 250, 410, 900], [0, 40, 130])
_predictions = st.builds(
    _prediction,
    _tables(_uneven, 2, 7, distinct=True),
    st.lists(_uneven, min_size=1, max_size=4),
    _columns,
    st.sampled_from([0, 2, 0, 1, 4]),
).filter(lambda arguments: arguments[1])
predictions = _predictions | _predictions.filter(_scale_matters)
