"""Figures, and each student's own numbers, for the two hand calculations."""

import math

from plot import Point, scatter

WORDS = {
    "fr": {
        "weight": "Poids divisé par 100",
        "colour": "Couleur",
        "mystery": "Fruit mystère",
        "fruits": "Les cinq fruits et le fruit mystère, à la même échelle sur les deux axes",
        "iris": "Iris inconnu",
        "title": "Le premier iris à gauche, le second à droite",
        "votes": "Chaque iris inconnu, entouré de ses voisins placés à leur distance",
        "mark": ",",
    },
    "en": {
        "weight": "Weight divided by 100",
        "colour": "Colour",
        "mystery": "Mystery fruit",
        "fruits": "The five fruits and the mystery fruit, with the same scale on both axes",
        "iris": "Unknown iris",
        "title": "The first iris on the left, the second on the right",
        "votes": "Each unknown iris, with its neighbours around it at their distances",
        "mark": ".",
    },
}


def figure_fruits(given, lang):
    words = WORDS[lang]

    def place(fruit):
        return fruit["Poids (g)"] / 100, fruit["Couleur"]

    points = [Point(*place(f), f["Classe"], f["Fruit"]) for f in given["fruits"]]
    points.append(Point(*place(given["mystere"]), words["mystery"], "?", target=True))
    return scatter(
        points, words["weight"], words["colour"], words["fruits"], decimal_mark=words["mark"]
    )


def figure_votes(given, lang):
    """One plot for both irises, so that a species has the same marker round each."""
    words = WORDS[lang]
    points, segments, circles = [], [], []
    for centre, name in ((0, "voisins_iris_1"), (2, "voisins_iris_2")):
        iris = Point(centre, 0, words["iris"], target=True)
        around = _around(iris, given[name])
        points += [iris, *around]
        segments += [(iris, point) for point in around]
        circles.append((iris, given[name][-1]["Distance"]))
    return scatter(
        points,
        "",
        "",
        words["votes"],
        title=words["title"],
        size=(480, 260),
        segments=segments,
        circles=circles,
        decimal_mark=words["mark"],
    )


def _around(iris, neighbours):
    """Only the distances are known, so the neighbours are spread evenly round the iris."""
    points = []
    for index, row in enumerate(neighbours):
        angle = 0.5 + math.tau * index / len(neighbours)
        x, y = row["Distance"] * math.cos(angle), row["Distance"] * math.sin(angle)
        points.append(Point(iris.x + x, y, row["Espèce"], str(row["Voisin"])))
    return points


def tire_fruits(random):
    """Round numbers, as in the lesson. The grader draws again until they make a fair exercise."""
    classes = ["Pomme", "Pomme", "Orange", "Orange", random.choice(["Pomme", "Orange"])]
    random.shuffle(classes)
    weights = random.sample(range(120, 210, 10), 5)
    tenths = {"Pomme": random.sample(range(6, 10), 3), "Orange": random.sample(range(1, 5), 3)}
    fruits = [
        {"Fruit": name, "Poids (g)": weight, "Couleur": tenths[kind].pop() / 10, "Classe": kind}
        for name, weight, kind in zip("ABCDE", weights, classes, strict=True)
    ]
    mystery = {"Poids (g)": random.randrange(135, 195, 10), "Couleur": random.randint(4, 6) / 10}
    return {"fruits": fruits, "mystere": mystery}


def tire_votes(random):
    def neighbours(k, first, second):
        count = random.randint(1, k - 1)
        species = [first] * count + [second] * (k - count)
        random.shuffle(species)
        tenths = sorted(random.sample(range(1, 10), k))
        return [
            {"Voisin": index + 1, "Espèce": species[index], "Distance": tenths[index] / 10}
            for index in range(k)
        ]

    return {
        "voisins_iris_1": neighbours(5, "Setosa", "Versicolor"),
        "voisins_iris_2": neighbours(3, "Versicolor", "Virginica"),
    }
