from distance import distance


def cree_liste(pokemons, cible):
    return [[distance(p, cible), p["Type"], p["Nom"]] for p in pokemons]
