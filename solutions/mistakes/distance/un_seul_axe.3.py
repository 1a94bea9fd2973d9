from math import sqrt


def distance(pokemon, cible):
    return sqrt(2) * abs(pokemon["Points de vie"] - cible["Points de vie"])
