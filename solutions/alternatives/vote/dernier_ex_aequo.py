def vote(voisins):
    voix = {}
    for _nom, categorie, _distance in voisins:
        voix[categorie] = voix.get(categorie, 0) + 1
    record = 0
    for categorie, nombre in voix.items():
        if nombre >= record:
            gagnant, record = categorie, nombre
    return gagnant
