"""No distance is computed here: a wrong formula is charged to `distance`, once."""

from hypothesis import given, settings
from hypothesis import strategies as st
from knn import knn


@settings(max_examples=8)
@given(attacks=st.lists(st.integers(2, 99), min_size=2, max_size=5), number=st.integers(0, 4))
def test_voisins_alignes(attacks, number):
    """On a line that starts at the target, the nearest are the weakest. Namesakes are tied."""
    k = 1 + number % len(attacks)
    table = [{"Nom": f"P{a}", "Points de vie": 50, "Attaque": a, "Type": "Eau"} for a in attacks]
    rows = knn(table, {"Points de vie": 50, "Attaque": 1}, k)
    assert [row[0] for row in rows] == [f"P{a}" for a in sorted(attacks)[:k]]
