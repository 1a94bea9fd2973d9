from math import sqrt


def euclidienne(a, b, colonnes):
    return round(sqrt(sum((a[c] - b[c]) ** 2 for c in colonnes)), 3)
