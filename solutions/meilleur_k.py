from taux_reussite import taux_reussite


def meilleur_k(entrainement, validation, colonnes, candidats):
    """Renvoie le k de la liste candidats qui a le meilleur taux de réussite sur validation."""
    return max(candidats, key=lambda k: taux_reussite(entrainement, validation, colonnes, k))
