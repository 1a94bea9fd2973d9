from euclidienne import euclidienne


def contraste(table, cible, colonnes):
    distances = [euclidienne(ligne, cible, colonnes) for ligne in table]
    return min(0, *distances) / max(distances)
