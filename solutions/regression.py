from euclidienne import euclidienne


def regression(table, cible, colonnes, sortie, k):
    """Renvoie la moyenne de la colonne sortie sur les k lignes les plus proches de la cible."""
    voisins = sorted(table, key=lambda ligne: euclidienne(ligne, cible, colonnes))[:k]
    return sum(voisin[sortie] for voisin in voisins) / k
