from euclidienne import euclidienne


def classifie(table, cible, colonnes, k):
    lignes = sorted(table, key=lambda ligne: euclidienne(ligne, cible, colonnes))
    classes = [ligne["classe"] for ligne in lignes[: k + 1]]
    return max(classes, key=classes.count)
