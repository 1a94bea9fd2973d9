def vote(voisins):
    types = [voisin[1] for voisin in voisins]
    record = 0
    for candidat in dict.fromkeys(types):
        if types.count(candidat) > record:
            gagnant = candidat
    return gagnant
