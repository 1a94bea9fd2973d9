from distance import distance


def cree_liste(pokemons, cible):
    cible_1 = {"Points de vie": 65, "Attaque": 25}
    return [[p["Nom"], p["Type"], distance(p, cible_1)] for p in pokemons]
