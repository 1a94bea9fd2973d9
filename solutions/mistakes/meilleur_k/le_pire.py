from taux_reussite import taux_reussite


def meilleur_k(entrainement, validation, colonnes, candidats):
    taux = [taux_reussite(entrainement, validation, colonnes, k) for k in candidats]
    return candidats[taux.index(min(taux))]
