def compte(espece, voisins):
    return round(100 * sum(v["Espèce"] == espece for v in voisins) / len(voisins))
