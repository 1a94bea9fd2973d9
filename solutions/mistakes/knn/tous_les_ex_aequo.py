from tri import cree_liste_triee


def knn(pokemons, cible, k):
    lignes = cree_liste_triee(pokemons, cible)
    return [ligne for ligne in lignes if ligne[2] <= lignes[k - 1][2]]
