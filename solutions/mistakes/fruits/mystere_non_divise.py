def distance(p, c, p_mystere, c_mystere):
    return ((p / 100 - p_mystere) ** 2 + (c - c_mystere) ** 2) ** 0.5
