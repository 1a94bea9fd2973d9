from math import sqrt


def distance(pokemon, cible):
    """Renvoie la distance euclidienne entre pokemon et cible ('Points de vie' et 'Attaque')."""
    ecart_vie = pokemon["Points de vie"] - cible["Points de vie"]
    ecart_attaque = pokemon["Attaque"] - cible["Attaque"]
    return sqrt(ecart_vie**2 + ecart_attaque**2)
