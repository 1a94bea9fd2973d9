def distance(pokemon, cible):
    return abs(pokemon["Attaque"] - cible["Attaque"])
