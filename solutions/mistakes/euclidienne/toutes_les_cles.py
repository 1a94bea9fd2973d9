from math import sqrt


def euclidienne(a, b, colonnes):
    return sqrt(sum((a[c] - b[c]) ** 2 for c in b))
