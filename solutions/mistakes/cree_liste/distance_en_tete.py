from distance import distance


def cree_liste(pokemons, cible):
    return [[distance(p, cible), p["Nom"], p["Type"]] for p in pokemons]
