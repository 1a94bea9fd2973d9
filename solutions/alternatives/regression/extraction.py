from euclidienne import euclidienne


def regression(table, cible, colonnes, sortie, k):
    restantes = table[::-1]
    somme = 0
    for _ in range(k):
        proche = min(restantes, key=lambda ligne: euclidienne(cible, ligne, colonnes))
        restantes.remove(proche)
        somme += proche[sortie]
    return somme / k
