from math import sqrt


def distance(pokemon, cible):
    dx = cible["Points de vie"] - pokemon["Points de vie"]
    dy = cible["Attaque"] - pokemon["Attaque"]
    return sqrt(dy ^ 2 + dx ^ 2)
