from distance import distance


def cree_liste(pokemons, cible):
    for p in pokemons:
        return [p["Nom"], p["Type"], distance(p, cible)]
