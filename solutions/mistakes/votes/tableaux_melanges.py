def voix(voisins_iris_1, voisins_iris_2):
    especes = [voisin["Espèce"] for voisin in voisins_iris_1 + voisins_iris_2]
    return {
        "voix_setosa_1": especes.count("Setosa"),
        "voix_versicolor_1": especes.count("Versicolor"),
        "voix_versicolor_2": especes.count("Versicolor"),
        "voix_virginica_2": especes.count("Virginica"),
    }
