from euclidienne import euclidienne


def classifie(table, cible, colonnes, k):
    """Renvoie la classe la plus fréquente parmi les k lignes les plus proches de la cible."""
    voisins = sorted(table, key=lambda ligne: euclidienne(ligne, cible, colonnes))[:k]
    classes = [voisin["classe"] for voisin in voisins]
    return max(classes, key=classes.count)
