def normalise(table, colonnes):
    copie = [dict(ligne) for ligne in table]
    for c in colonnes:
        valeurs = [ligne[autre] for ligne in table for autre in colonnes]
        bas, haut = min(valeurs), max(valeurs)
        for ligne in copie:
            ligne[c] = (ligne[c] - bas) / (haut - bas) if haut > bas else 0.0
    return copie
