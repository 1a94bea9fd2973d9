from distance import distance


def cree_liste(pokemons, cible):
    return [[p["Nom"], distance(p, cible), p["Type"]] for p in pokemons]
