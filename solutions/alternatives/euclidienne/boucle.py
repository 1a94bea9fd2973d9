def euclidienne(a, b, colonnes):
    somme = 0
    for i in range(len(colonnes)):
        ecart = b[colonnes[i]] - a[colonnes[i]]
        somme = somme + ecart * ecart
    return somme**0.5
