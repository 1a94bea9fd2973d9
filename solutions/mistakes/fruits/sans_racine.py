def distance(p, c, p_mystere, c_mystere):
    return ((p - p_mystere) / 100) ** 2 + (c - c_mystere) ** 2
