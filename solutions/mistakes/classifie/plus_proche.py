from euclidienne import euclidienne


def classifie(table, cible, colonnes, k):
    lignes = sorted(table, key=lambda ligne: euclidienne(ligne, cible, colonnes))
    return lignes[0]["classe"]
