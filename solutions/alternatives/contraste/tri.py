from euclidienne import euclidienne


def contraste(table, cible, colonnes):
    distances = [euclidienne(ligne, cible, colonnes) for ligne in table]
    distances.sort()
    return distances[0] / distances[-1]
