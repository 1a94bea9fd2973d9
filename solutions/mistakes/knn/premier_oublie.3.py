from tri import cree_liste_triee


def knn(pokemons, cible, k):
    lignes = cree_liste_triee(pokemons, cible)
    return [lignes[i] for i in range(1, k + 1)]
