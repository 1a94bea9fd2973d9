"""The pictures of `iris` and `scikit`."""

import math
import random
from collections import Counter
from itertools import pairwise

import plot

PETALS = ["long_petale", "larg_petale"]
LENGTH = {"fr": "Longueur du pétale (cm)", "en": "Petal length (cm)"}
WIDTH = {"fr": "Largeur du pétale (cm)", "en": "Petal width (cm)"}
SCALED = {"fr": "Après normalisation", "en": "After scaling"}
WIDE = (460, 220)


def flowers(given, lang):
    title = {
        "fr": "Les 100 fleurs connues, vues sur deux de leurs quatre mesures",
        "en": "The 100 known flowers, on two of their four measurements",
    }
    return _petals([*_points(given["entrainement"]), _flower(given)], title, lang)


def scaling(given, lang):
    before = {"fr": "Avant", "en": "Before"}[lang]
    points = _points(given["entrainement"])
    options = {"size": (220, 220), "decimal_mark": _mark(lang)}
    panels = [
        plot.panel(points, LENGTH[lang], WIDTH[lang], title=before, **options),
        plot.panel(_scaled(points, points), *PETALS, title=SCALED[lang], **options),
    ]
    return plot.figure(panels, f"{before} / {SCALED[lang]}")


def neighbours(given, lang):
    title = {"fr": "Une cible et ses 3 voisines", "en": "A target and its 3 neighbours"}
    known = _points(given["entrainement"])
    target = plot.Point(4.65, 1.65, {"fr": "cible", "en": "target"}[lang], target=True)
    nearest = _nearest(known, target)[:24]
    chosen = [point._replace(ringed=True) for point in nearest[:3]]
    return _petals(
        [*chosen, *nearest[3:], target],
        title,
        lang,
        size=(400, 300),
        segments=[(target, point) for point in chosen],
        kinds={point.kind for point in known},
    )


def errors(given, lang):
    title = {
        "fr": "Fleurs de validation : les erreurs sont entourées (k = 5)",
        "en": "Validation flowers: the errors are ringed (k = 5)",
    }
    known = _points(given["entrainement"])
    points = [p._replace(ringed=_vote(known, p, 5) != p.kind) for p in _points(given["validation"])]
    return _petals(points, title, lang)


def rates(given, lang):
    title = {"fr": "La réussite dépend de k (pétales)", "en": "Accuracy depends on k (petals)"}
    known, held_out = _points(given["entrainement"]), _points(given["validation"])
    points = [
        plot.Point(k, sum(_vote(known, p, k) == p.kind for p in held_out) / len(held_out))
        for k in range(1, 100, 7)
    ]
    label = {"fr": "Taux de réussite en validation", "en": "Accuracy on validation"}
    return _curve(points, "k", label[lang], title[lang], lang)


def regression(given, lang):
    title = {
        "fr": "La largeur prédite d'après la longueur (k = 9)",
        "en": "The width predicted from the length (k = 9)",
    }
    points = _points(given["entrainement"])
    line = []
    for tenths in range(10, 70):
        nearest = sorted(points, key=lambda p, x=tenths / 10: abs(p.x - x))[:9]
        line.append(plot.Point(tenths / 10, sum(p.y for p in nearest) / 9))
    return _petals(points, title, lang, segments=list(pairwise(line)))


def curse(given, lang):
    title = {"fr": "100 points tirés au hasard", "en": "100 points drawn at random"}
    draw = random.Random(0).random
    points = []
    for count in (1, 2, 5, 10, 20, 50, 100, 200):
        target, *others = [[draw() for _ in range(count)] for _ in range(101)]
        distances = [math.dist(target, other) for other in others]
        points.append(plot.Point(count, min(distances) / max(distances)))
    x_label = {"fr": "Nombre de colonnes", "en": "Number of columns"}
    y_label = {"fr": "Distance minimale / maximale", "en": "Least / greatest distance"}
    return _curve(points, x_label[lang], y_label[lang], title[lang], lang)


def one_scale(given, lang):
    title = {"fr": "Une même échelle pour la table et la cible", "en": "One scale for all"}[lang]
    known = _points(given["entrainement"])
    points = _scaled([*known, _flower(given)], known)
    options = {"title": title, "size": (320, 320), "decimal_mark": _mark(lang)}
    return plot.scatter(points, *PETALS, title, **options)


def _petals(points, title, lang, size=WIDE, **options):
    options |= {"title": title[lang], "size": size, "decimal_mark": _mark(lang)}
    return plot.scatter(points, LENGTH[lang], WIDTH[lang], title[lang], **options)


def _curve(points, x_label, y_label, title, lang):
    options = {"title": title, "size": WIDE, "same_scale": False, "decimal_mark": _mark(lang)}
    return plot.scatter(points, x_label, y_label, title, segments=list(pairwise(points)), **options)


def _mark(lang):
    return "," if lang == "fr" else "."


def _points(table):
    return [plot.Point(row["long_petale"], row["larg_petale"], row["classe"]) for row in table]


def _flower(given):
    return plot.Point(*(given["fleur"][column] for column in PETALS), "fleur", target=True)


def _scaled(points, known):
    def unit(value, values):
        return (value - min(values)) / (max(values) - min(values))

    xs, ys = [p.x for p in known], [p.y for p in known]
    return [p._replace(x=unit(p.x, xs), y=unit(p.y, ys)) for p in points]


def _nearest(points, target):
    return sorted(points, key=lambda point: math.dist(point[:2], target[:2]))


def _vote(points, target, k):
    return Counter(point.kind for point in _nearest(points, target)[:k]).most_common(1)[0][0]
