from tri import cree_liste_triee


def knn(pokemons, cible, k):
    lignes = cree_liste_triee(pokemons, cible)
    voisins = []
    while len(voisins) < k:
        voisins.append(tuple(lignes.pop(0)))
    return voisins
