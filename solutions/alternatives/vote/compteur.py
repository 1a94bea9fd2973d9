from collections import Counter


def vote(voisins):
    return Counter(voisin[1] for voisin in voisins).most_common(1)[0][0]
