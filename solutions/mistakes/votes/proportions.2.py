def compte(espece, voisins):
    return sum(v["Espèce"] == espece for v in voisins) / len(voisins)
