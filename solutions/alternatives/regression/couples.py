from euclidienne import euclidienne


def regression(table, cible, colonnes, sortie, k):
    couples = sorted((euclidienne(ligne, cible, colonnes), ligne[sortie]) for ligne in table)
    return sum(valeur / k for _, valeur in couples[:k])
