from tri import cree_liste_triee


def knn(pokemons, cible, k):
    lignes = cree_liste_triee(pokemons, cible)
    return lignes[-k:]
