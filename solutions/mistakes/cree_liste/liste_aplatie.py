from distance import distance


def cree_liste(pokemons, cible):
    lignes = []
    for p in pokemons:
        lignes += [p["Nom"], p["Type"], distance(p, cible)]
    return lignes
