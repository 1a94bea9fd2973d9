from math import hypot


def cree_liste(pokemons, cible):
    lignes = [None] * len(pokemons)
    for i in range(len(pokemons)):
        p = pokemons[i]
        d = hypot(p["Attaque"] - cible["Attaque"], p["Points de vie"] - cible["Points de vie"])
        lignes[i] = [p["Nom"], p["Type"], d]
    return lignes
