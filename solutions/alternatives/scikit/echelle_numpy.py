import numpy as np
from sklearn.neighbors import KNeighborsClassifier


def predit(table, cibles, colonnes, k):
    connues = [[ligne[c] for c in colonnes] for ligne in table]
    inconnues = [[ligne[c] for c in colonnes] for ligne in cibles]
    classes = [ligne["classe"] for ligne in table]
    bas = np.min(connues, axis=0)
    etendue = np.ptp(connues, axis=0)
    etendue = np.where(etendue == 0, 1, etendue)
    modele = KNeighborsClassifier(k, algorithm="brute").fit((connues - bas) / etendue, classes)
    return [str(classe) for classe in modele.predict((inconnues - bas) / etendue)]
