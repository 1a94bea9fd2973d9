def euclidienne(a, b, colonnes):
    return abs(a[colonnes[0]] - b[colonnes[0]])
