def classement(distances):
    return [nom[-1] for nom in sorted(distances, key=distances.get, reverse=True)]
