import pytest
from vote import vote


@pytest.mark.parametrize(
    ("types", "leaders"),
    [
        (["Sol"] * 4 + ["Glace", "Acier"] * 3 + ["Glace"] * 2, ["Glace"]),
        (["Sol", "Glace", "Acier", "Acier", "Glace"], ["Glace", "Acier"]),
    ],
    ids=["voix_dispersees", "egalite_avec_k_impair"],
)
def test_gagnant(types, leaders):
    assert vote([[f"P{i}", kind, float(i)] for i, kind in enumerate(types)]) in leaders
