from euclidienne import euclidienne


def regression(table, cible, colonnes, sortie, k):
    lignes = sorted(table, key=lambda ligne: euclidienne(ligne, cible, colonnes))
    return sum(ligne[sortie] for ligne in lignes[:k])
