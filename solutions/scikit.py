from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler


def predit(table, cibles, colonnes, k):
    """Renvoie la liste des classes prédites pour les cibles, après normalisation."""
    connues = [[ligne[colonne] for colonne in colonnes] for ligne in table]
    inconnues = [[ligne[colonne] for colonne in colonnes] for ligne in cibles]
    echelle = MinMaxScaler().fit(connues)
    modele = KNeighborsClassifier(n_neighbors=k)
    modele.fit(echelle.transform(connues), [ligne["classe"] for ligne in table])
    return modele.predict(echelle.transform(inconnues))
