from distance import distance


def cree_liste(pokemons, cible):
    return [[p["Type"], distance(p, cible), p["Nom"]] for p in pokemons]
