def espece_1(voix_setosa_1, voix_versicolor_1):
    return "setosa" if voix_setosa_1 > voix_versicolor_1 else "versicolor"


def espece_2(voix_versicolor_2, voix_virginica_2):
    return "versicolor" if voix_versicolor_2 > voix_virginica_2 else "virginica"
