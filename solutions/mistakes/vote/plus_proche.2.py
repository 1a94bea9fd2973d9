def vote(voisins):
    return min(voisins, key=lambda voisin: voisin[2])[1]
