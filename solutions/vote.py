def vote(voisins):
    """Renvoie le type le plus fréquent parmi les lignes [nom, type, distance] de voisins."""
    types = [voisin[1] for voisin in voisins]
    return max(types, key=types.count)
