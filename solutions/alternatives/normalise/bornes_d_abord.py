def normalise(table, colonnes):
    bas = {c: min(ligne[c] for ligne in table) for c in colonnes}
    etendue = {c: max(ligne[c] for ligne in table) - bas[c] or 1 for c in colonnes}
    return [ligne | {c: (ligne[c] - bas[c]) / etendue[c] for c in colonnes} for ligne in table]
