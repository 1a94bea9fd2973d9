from sklearn.neighbors import KNeighborsClassifier


def predit(table, cibles, colonnes, k):
    connues = [[ligne[c] for c in colonnes] for ligne in table]
    inconnues = [[ligne[c] for c in colonnes] for ligne in cibles]
    classes = [ligne["classe"] for ligne in table]
    return KNeighborsClassifier(k).fit(connues, classes).predict(inconnues).tolist()
