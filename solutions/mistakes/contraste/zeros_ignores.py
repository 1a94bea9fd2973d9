from euclidienne import euclidienne


def contraste(table, cible, colonnes):
    distances = [euclidienne(ligne, cible, colonnes) for ligne in table]
    return min(d for d in distances if d > 0) / max(distances)
