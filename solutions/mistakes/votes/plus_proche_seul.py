def compte(espece, voisins):
    return int(voisins[0]["Espèce"] == espece)
