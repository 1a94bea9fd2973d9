from classifie import classifie


def taux_reussite(entrainement, validation, colonnes, k):
    erreurs = [
        x for x in validation if classifie(entrainement[::-1], x, colonnes, k) != x["classe"]
    ]
    return 1 - len(erreurs) / len(validation)
