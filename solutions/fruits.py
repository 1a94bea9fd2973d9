from math import hypot
from statistics import mode


def distance(p, c, p_mystere, c_mystere):
    return hypot((p - p_mystere) / 100, c - c_mystere)


def majorite(lettres, fruits):
    classes = {fruit["Fruit"]: fruit["Classe"] for fruit in fruits}
    return mode(classes[lettre] for lettre in lettres)


def distances(fruits, mystere):
    cible = mystere["Poids (g)"], mystere["Couleur"]
    return {"d_" + f["Fruit"]: distance(f["Poids (g)"], f["Couleur"], *cible) for f in fruits}


def classement(distances):
    return [nom.removeprefix("d_") for nom in sorted(distances, key=distances.get)]


def voisins_k3(classement):
    return classement[:3]


def prediction_k3(voisins_k3, fruits):
    return majorite(voisins_k3, fruits)


def prediction_k1(classement, fruits):
    return majorite(classement[:1], fruits)


def prediction_k5(fruits):
    return mode(fruit["Classe"] for fruit in fruits)
