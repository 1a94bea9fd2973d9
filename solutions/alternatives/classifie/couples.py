from statistics import multimode

from euclidienne import euclidienne


def classifie(table, cible, colonnes, k):
    couples = sorted((euclidienne(cible, ligne, colonnes), ligne["classe"]) for ligne in table)
    return max(multimode(classe for _, classe in couples[:k]))
