def voisins_k3(classement):
    return sorted(classement[:3])
