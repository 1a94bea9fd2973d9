def normalise(table, colonnes):
    copie = [dict(ligne) for ligne in table]
    for c in colonnes:
        valeurs = [ligne[c] for ligne in table]
        bas, haut = min(valeurs), max(valeurs)
        for ligne in copie:
            ligne[c] = (ligne[c] - bas) / haut if haut > bas else 0.0
    return copie
