from distance import distance


def cree_liste(pokemons, cible):
    for p in pokemons:
        ligne = [p["Nom"], p["Type"], distance(p, cible)]
    return ligne
