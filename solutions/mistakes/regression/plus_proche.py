from euclidienne import euclidienne


def regression(table, cible, colonnes, sortie, k):
    lignes = sorted(table, key=lambda ligne: euclidienne(ligne, cible, colonnes))
    return lignes[0][sortie]
