def distance(pokemon, cible):
    dx = cible["Points de vie"] - pokemon["Points de vie"]
    dy = cible["Attaque"] - pokemon["Attaque"]
    return (dx ^ 2 + dy ^ 2) ** 0.5
