"""Which other answers are right in `iris`, when there are ties.

An answer passes when it and `expected` are both possible outcomes of the same ties. So a known
mistake, whose own answer then stands in `expected`, is not matched by a merely right answer.
"""

from collections import Counter
from itertools import combinations


def cut(table, distances, k, same):
    """The rows that are surely among the k nearest, and those tied for the remaining places."""
    last = sorted(distances)[k - 1]
    sure, tied = [], []
    for row, distance in zip(table, distances, strict=True):
        if same(distance, last):
            tied.append(row)
        elif distance < last:
            sure.append(row)
    return sure, tied


def neighbourhoods(table, distances, k, same):
    """Every valid choice of the k nearest rows."""
    sure, tied = cut(table, distances, k, same)
    return [[*sure, *chosen] for chosen in combinations(tied, k - len(sure))]


def winners(table, distances, k, same):
    """Every class that leads the vote for some valid choice of neighbours."""
    found = set()
    for rows in neighbourhoods(table, distances, k, same):
        votes = Counter(row["classe"] for row in rows)
        found.update(name for name in votes if votes[name] == max(votes.values()))
    return found


def same_class(answer, expected, table, cible, colonnes, k, *, same, reference):
    distances = [reference.euclidienne(row, cible, colonnes) for row in table]
    possible = list(winners(table, distances, k, same))
    return answer in possible and expected in possible


def same_mean(answer, expected, table, cible, colonnes, sortie, k, *, same, reference):
    distances = [reference.euclidienne(row, cible, colonnes) for row in table]
    choices = neighbourhoods(table, distances, k, same)
    means = [sum(row[sortie] for row in rows) / k for rows in choices]
    return all(any(same(value, mean) for mean in means) for value in (answer, expected))


def same_rate(answer, expected, entrainement, validation, colonnes, candidats, *, reference):
    if answer not in candidats or expected not in candidats:
        return False
    rates = {
        reference.taux_reussite(entrainement, validation, colonnes, k) for k in (answer, expected)
    }
    return len(rates) == 1
