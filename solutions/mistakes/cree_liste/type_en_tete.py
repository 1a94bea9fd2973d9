from distance import distance


def cree_liste(pokemons, cible):
    return [[p["Type"], p["Nom"], distance(p, cible)] for p in pokemons]
