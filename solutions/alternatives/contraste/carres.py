from math import sqrt


def contraste(table, cible, colonnes):
    carres = [sum((ligne[c] - cible[c]) ** 2 for c in colonnes) for ligne in table]
    return sqrt(min(carres) / max(carres))
