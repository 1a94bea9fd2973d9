from classifie import classifie


def taux_reussite(entrainement, validation, colonnes, k):
    """Renvoie la proportion des lignes de validation dont la classe est bien prédite."""
    justes = 0
    for ligne in validation:
        if classifie(entrainement, ligne, colonnes, k) == ligne["classe"]:
            justes += 1
    return justes / len(validation)
