def regression(table, cible, colonnes, sortie, k):
    return sum(ligne[sortie] for ligne in table) / len(table)
