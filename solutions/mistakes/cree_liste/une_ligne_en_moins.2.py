from distance import distance


def cree_liste(pokemons, cible):
    return [[p["Nom"], p["Type"], distance(p, cible)] for p in pokemons[1:]]
