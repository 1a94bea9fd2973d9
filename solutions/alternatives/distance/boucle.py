def distance(pokemon, cible):
    somme = 0
    for cle in cible:
        somme += (cible[cle] - pokemon[cle]) ** 2
    return somme**0.5
