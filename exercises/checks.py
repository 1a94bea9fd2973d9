"""Which other answers are right, when there are ties.

Ties are judged against `expected` and `reference`, never with a formula written here: the same
functions recognise a known mistake, whatever the tie-break that comes with it.
"""


def same_neighbours(answer, expected, pokemons, cible, k=None, *, same, reference):
    """The expected distances in the expected order, on rows of the table, each used once."""
    if not isinstance(answer, list) or len(answer) != len(expected):
        return False
    if not all(same(row[2], wanted[2]) for row, wanted in zip(answer, expected, strict=True)):
        return False
    table = reference.cree_liste(pokemons, cible)
    return _drawn_from(table, answer, same) and _drawn_from(table, expected, same)


def _drawn_from(table, rows, same):
    unused = list(table)
    for row in rows:
        matches = [other for other in unused if other[0] == row[0] and same(row, other)]
        if not matches:
            return False
        unused.remove(matches[0])
    return True


def same_vote(answer, expected, voisins):
    """As many votes as the expected winner, in the column that it comes from."""
    names, types, distances = zip(*voisins, strict=True)
    for column in (types, names, distances):
        if expected in column:
            return column.count(answer) == column.count(expected)
    return False
