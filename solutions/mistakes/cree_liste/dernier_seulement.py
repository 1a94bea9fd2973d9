from distance import distance


def cree_liste(pokemons, cible):
    for p in pokemons:
        lignes = []
        lignes.append([p["Nom"], p["Type"], distance(p, cible)])
    return lignes
