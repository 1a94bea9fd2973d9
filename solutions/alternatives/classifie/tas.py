from collections import Counter
from heapq import nsmallest


def classifie(table, cible, colonnes, k):
    voisins = nsmallest(
        k, table[::-1], key=lambda ligne: sum((ligne[c] - cible[c]) ** 2 for c in colonnes)
    )
    return Counter(voisin["classe"] for voisin in voisins).most_common(1)[0][0]
