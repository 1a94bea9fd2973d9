from distance import distance


def cree_liste(pokemons, cible):
    return [[p["Nom"], p["Type"], round(distance(p, cible), 1)] for p in pokemons]
