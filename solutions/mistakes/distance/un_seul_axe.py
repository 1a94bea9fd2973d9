def distance(pokemon, cible):
    return abs(pokemon["Points de vie"] - cible["Points de vie"])
