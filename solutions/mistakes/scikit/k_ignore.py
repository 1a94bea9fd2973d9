from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler


def predit(table, cibles, colonnes, k):
    connues = [[ligne[c] for c in colonnes] for ligne in table]
    inconnues = [[ligne[c] for c in colonnes] for ligne in cibles]
    classes = [ligne["classe"] for ligne in table]
    modele = make_pipeline(MinMaxScaler(), KNeighborsClassifier()).fit(connues, classes)
    return modele.predict(inconnues).tolist()
