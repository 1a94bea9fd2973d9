from tri import cree_liste_triee


def knn(pokemons, cible, k):
    return cree_liste_triee(pokemons[:k], cible)
