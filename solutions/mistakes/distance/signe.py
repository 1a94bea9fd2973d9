from math import sqrt


def distance(pokemon, cible):
    dx = pokemon["Points de vie"] + cible["Points de vie"]
    dy = pokemon["Attaque"] + cible["Attaque"]
    return sqrt(dx**2 + dy**2)
