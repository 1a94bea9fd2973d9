from math import sqrt


def euclidienne(a, b, colonnes):
    """Renvoie la distance euclidienne entre les dictionnaires a et b, sur les colonnes données."""
    return sqrt(sum((a[colonne] - b[colonne]) ** 2 for colonne in colonnes))
