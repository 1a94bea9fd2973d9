def euclidienne(a, b, colonnes):
    return sum(abs(a[c] - b[c]) for c in colonnes)
