def vote(voisins):
    types = [voisin[1] for voisin in voisins]
    return "Eau" if types.count("Eau") > types.count("Psy") else "Psy"
