from euclidienne import euclidienne


def regression(table, cible, colonnes, sortie, k):
    return sum(sorted(euclidienne(ligne, cible, colonnes) for ligne in table)[:k]) / k
