from collections import Counter


def vote(voisins):
    types = [voisin[1] for voisin in voisins]
    return max(Counter(types).values())
