def vote(voisins):
    noms = [voisin[0] for voisin in voisins]
    return max(noms, key=noms.count)
