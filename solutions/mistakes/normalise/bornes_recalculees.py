def normalise(table, colonnes):
    copie = [dict(ligne) for ligne in table]
    for ligne in copie:
        for c in colonnes:
            bas, haut = min(autre[c] for autre in copie), max(autre[c] for autre in copie)
            ligne[c] = (ligne[c] - bas) / (haut - bas) if haut > bas else 0.0
    return copie
