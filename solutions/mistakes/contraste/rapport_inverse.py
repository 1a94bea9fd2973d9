from euclidienne import euclidienne


def contraste(table, cible, colonnes):
    distances = [euclidienne(ligne, cible, colonnes) for ligne in table]
    return max(distances) / min(distances)
