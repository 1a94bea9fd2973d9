from math import dist


def euclidienne(a, b, colonnes):
    return dist([a[c] for c in colonnes], [b[c] for c in colonnes])
