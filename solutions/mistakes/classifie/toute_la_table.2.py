def classifie(table, cible, colonnes, k):
    classes = [ligne["classe"] for ligne in table]
    return max(classes, key=classes.count)
