from distance import distance


def cree_liste(pokemons, cible):
    lignes = []
    for p in pokemons:
        lignes.append([p["Nom"], p["Type"], distance(p, cible)])
        return lignes
