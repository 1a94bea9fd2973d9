from euclidienne import euclidienne


def contraste(table, cible, colonnes):
    """Renvoie le rapport de la plus petite à la plus grande distance entre cible et une ligne."""
    distances = [euclidienne(ligne, cible, colonnes) for ligne in table]
    return min(distances) / max(distances)
