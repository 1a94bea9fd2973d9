def meilleur_k(entrainement, validation, colonnes, candidats):
    return max(candidats)
