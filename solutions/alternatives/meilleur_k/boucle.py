from taux_reussite import taux_reussite


def meilleur_k(entrainement, validation, colonnes, candidats):
    record = -1
    for k in candidats:
        taux = taux_reussite(entrainement, validation, colonnes, k)
        if taux >= record:
            record, gagnant = taux, k
    return gagnant
