def compte(espece, voisins):
    return [voisin["Espèce"] for voisin in voisins].count(espece)


def voix(voisins_iris_1, voisins_iris_2):
    return {
        "voix_setosa_1": compte("Setosa", voisins_iris_1),
        "voix_versicolor_1": compte("Versicolor", voisins_iris_1),
        "voix_versicolor_2": compte("Versicolor", voisins_iris_2),
        "voix_virginica_2": compte("Virginica", voisins_iris_2),
    }


def espece_1(voix_setosa_1, voix_versicolor_1):
    scores = {"Setosa": voix_setosa_1, "Versicolor": voix_versicolor_1}
    return max(scores, key=scores.get)


def espece_2(voix_versicolor_2, voix_virginica_2):
    scores = {"Versicolor": voix_versicolor_2, "Virginica": voix_virginica_2}
    return max(scores, key=scores.get)
