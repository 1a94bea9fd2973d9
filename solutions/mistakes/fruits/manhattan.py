def distance(p, c, p_mystere, c_mystere):
    return abs(p - p_mystere) / 100 + abs(c - c_mystere)
