from distance import distance


def cree_liste(pokemons, cible):
    par_nom = {p["Nom"]: p for p in pokemons}
    return [[p["Nom"], p["Type"], distance(p, cible)] for p in par_nom.values()]
