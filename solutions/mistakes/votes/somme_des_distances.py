def compte(espece, voisins):
    return round(sum(v["Distance"] for v in voisins if v["Espèce"] == espece), 1)
