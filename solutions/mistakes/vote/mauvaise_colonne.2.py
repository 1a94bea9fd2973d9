def vote(voisins):
    distances = [voisin[2] for voisin in voisins]
    return max(distances, key=distances.count)
