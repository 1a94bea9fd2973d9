def distance(p, c, p_mystere, c_mystere):
    return ((p - p_mystere) ** 2 / 100 + (c - c_mystere) ** 2) ** 0.5
