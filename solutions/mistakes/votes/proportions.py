def compte(espece, voisins):
    return round(sum(v["Espèce"] == espece for v in voisins) / len(voisins), 2)
