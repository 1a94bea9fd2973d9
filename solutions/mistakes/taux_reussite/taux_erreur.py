from classifie import classifie


def taux_reussite(entrainement, validation, colonnes, k):
    justes = sum(classifie(entrainement, x, colonnes, k) == x["classe"] for x in validation)
    return 1 - justes / len(validation)
