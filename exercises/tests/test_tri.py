"""No distance is computed here: a wrong formula is charged to `distance`, once."""

import pytest
from tri import cree_liste_triee


@pytest.fixture
def table():
    """Five Pokémon on a line, in no order."""
    attacks = {"Stari": 45, "Krabby": 105, "Magicarpe": 10, "Lokhlass": 85, "Tentacool": 40}
    return [
        {"Nom": name, "Points de vie": 50, "Attaque": attack, "Type": "Eau"}
        for name, attack in attacks.items()
    ]


@pytest.mark.parametrize(
    ("attack", "names"),
    [
        (1, ["Magicarpe", "Tentacool", "Stari", "Lokhlass", "Krabby"]),
        (70, ["Lokhlass", "Stari", "Tentacool", "Krabby", "Magicarpe"]),
    ],
)
def test_ordre_selon_la_cible(table, attack, names):
    rows = cree_liste_triee(table, {"Points de vie": 50, "Attaque": attack})
    assert [row[0] for row in rows] == names
