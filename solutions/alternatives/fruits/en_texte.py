def distance(p, c, p_mystere, c_mystere):
    carre = (p / 100 - p_mystere / 100) ** 2 + (c - c_mystere) ** 2
    return f"{carre**0.5:.5f}".replace(".", ",")


def classement(distances):
    return " < ".join(nom[-1].lower() for nom in sorted(distances, key=distances.get))
