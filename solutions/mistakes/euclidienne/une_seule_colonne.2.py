def euclidienne(a, b, colonnes):
    return abs(a[colonnes[-1]] - b[colonnes[-1]])
