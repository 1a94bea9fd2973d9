"""Inputs for `kppv`: small and readable, with many ties and duplicates."""

from hypothesis import strategies as st

EAU_AND_PSY = [("Mew", "Psy"), ("Gobou", "Eau"), ("Abra", "Psy"), ("Otaria", "Eau")]
OTHER_TYPES = [("Goupix", "Feu"), ("Caninos", "Feu"), ("Tylton", "Vol"), ("Onix", "Roche")]
NAMESAKES = [("Morphéo", "Feu"), ("Morphéo", "Eau")]
SPECIES = EAU_AND_PSY + OTHER_TYPES + NAMESAKES


def _around(*gaps):
    """Each gap from the target in every direction, so at the same distance."""
    signs = [(1, 1), (-1, 1), (1, -1), (-1, -1)]
    turned = [(x * a, y * b) for gap in gaps for x, y in (gap, gap[::-1]) for a, b in signs]
    return list(dict.fromkeys(turned))


WHOLE = _around((3, 4), (6, 8), (5, 12), (8, 15), (20, 21), (0, 7), (0, 0))
TIED = _around((3, 4), (0, 5), (1, 2), (0, 0))
# (10, 10) is nearer than (0, 15) in a straight line, but farther along the grid.
SPREAD = _around((1, 1), (2, 3), (10, 10), (0, 15), (7, 12), (20, 1), (20, 2), (9, 28))

_values = st.integers(30, 150)
_targets = st.tuples(_values, _values)
_species = st.sampled_from(SPECIES)


def _place(target, rows):
    """A table and a target, from a point and some (species, gap from that point)."""
    x, y = target
    table = [
        {"Nom": name, "Points de vie": x + dx, "Attaque": y + dy, "Type": kind}
        for (name, kind), (dx, dy) in rows
    ]
    return table, {"Points de vie": x, "Attaque": y}


def _searches(gaps, least, most, **options):
    rows = st.lists(st.tuples(_species, gaps), min_size=least, max_size=most, **options)
    return st.builds(_place, _targets, rows)


def _only_row(search):
    (row,), target = search
    return row, target


def _squared_distance(row):
    _, (dx, dy) = row
    return dx * dx + dy * dy


def _with_k(search, number):
    table, target = search
    return table, target, 1 + number % len(table)


_any_gap = st.tuples(st.integers(-29, 60), st.integers(-29, 60))

single_rows = _searches(_any_gap, 1, 1)
pairs = single_rows.map(_only_row)
whole_distances = _searches(st.sampled_from(WHOLE), 1, 1).map(_only_row)

searches = _searches(st.sampled_from(TIED * 4 + SPREAD), 1, 8)
searches_without_ties = _searches(
    st.sampled_from(SPREAD + WHOLE), 2, 6, unique_by=_squared_distance
)
cuts = st.builds(_with_k, searches, st.integers(0, 7))
cuts_without_ties = st.builds(_with_k, searches_without_ties, st.integers(0, 5))


def _upset(rows):
    """The same votes, sorted by distance, with the rarest type nearest."""
    types = [row[1] for row in rows]
    first = min(range(len(rows)), key=lambda index: types.count(types[index]))
    turned = rows[first:] + rows[:first]
    return [[name, kind, float(far)] for far, (name, kind, _) in enumerate(turned, 1)]


def _ballots(species):
    choices = [[name, kind, float(far)] for far in range(1, 7) for name, kind in species]
    row = st.sampled_from(choices).map(list)
    contested = st.lists(row, min_size=3, max_size=7, unique_by=tuple)
    return st.lists(row, min_size=1, max_size=8) | contested | contested.map(_upset)


def _break_tie(rows):
    tied = 2 * sum(row[1] == "Eau" for row in rows) == len(rows)
    return rows[:-1] if tied else rows


ballots = st.tuples(_ballots(OTHER_TYPES[1:] + NAMESAKES + EAU_AND_PSY))
duels = st.tuples(_ballots(EAU_AND_PSY).map(_break_tie))
