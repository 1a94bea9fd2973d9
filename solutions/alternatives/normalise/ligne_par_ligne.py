def normalise(table, colonnes):
    def ramene(valeur, c):
        valeurs = sorted(ligne[c] for ligne in table)
        if valeurs[0] == valeurs[-1]:
            return 0
        return 1 - (valeurs[-1] - valeur) / (valeurs[-1] - valeurs[0])

    return [{c: ramene(v, c) if c in colonnes else v for c, v in ligne.items()} for ligne in table]
