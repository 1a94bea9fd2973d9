from math import sqrt


def distance(pokemon, cible):
    return sqrt(2) * abs(pokemon["Attaque"] - cible["Attaque"])
