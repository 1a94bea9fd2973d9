def vote(voisins):
    types = [voisin[1] for voisin in voisins]
    return "Psy" if types.count("Psy") > types.count("Eau") else "Eau"
