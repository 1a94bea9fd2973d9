def normalise(table, colonnes):
    """Renvoie une copie de la table où chacune des colonnes données est ramenée entre 0 et 1."""
    copie = [dict(ligne) for ligne in table]
    for colonne in colonnes:
        valeurs = [ligne[colonne] for ligne in table]
        bas = min(valeurs)
        etendue = max(valeurs) - bas
        for ligne in copie:
            ligne[colonne] = (ligne[colonne] - bas) / etendue if etendue else 0.0
    return copie
