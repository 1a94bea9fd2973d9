def vote(voisins):
    types = [voisin[1] for voisin in voisins]
    return min(types, key=types.count)
