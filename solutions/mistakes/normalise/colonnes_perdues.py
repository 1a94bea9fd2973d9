def normalise(table, colonnes):
    copie = [{c: ligne[c] for c in colonnes} for ligne in table]
    for c in colonnes:
        valeurs = [ligne[c] for ligne in table]
        bas, haut = min(valeurs), max(valeurs)
        for ligne in copie:
            ligne[c] = (ligne[c] - bas) / (haut - bas) if haut > bas else 0.0
    return copie
