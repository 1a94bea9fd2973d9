def euclidienne(a, b, colonnes):
    return sum((a[c] - b[c]) ** 2 for c in colonnes)
