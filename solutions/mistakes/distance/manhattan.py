def distance(pokemon, cible):
    dx = pokemon["Points de vie"] - cible["Points de vie"]
    dy = pokemon["Attaque"] - cible["Attaque"]
    return abs(dx) + abs(dy)
