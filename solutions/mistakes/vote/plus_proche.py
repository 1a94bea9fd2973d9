def vote(voisins):
    return voisins[0][1]
