from cree_liste import cree_liste


def knn(pokemons, cible, k):
    return cree_liste(pokemons, cible)[:k]
