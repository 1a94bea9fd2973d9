from tri import cree_liste_triee


def knn(pokemons, cible, k):
    """Renvoie les lignes [nom, type, distance] des k plus proches voisins, par distance."""
    return cree_liste_triee(pokemons, cible)[:k]
