from distance import distance


def cree_liste(pokemons, cible):
    """Renvoie une ligne [nom, type, distance à la cible] par Pokémon, dans l'ordre de la table."""
    lignes = []
    for pokemon in pokemons:
        lignes.append([pokemon["Nom"], pokemon["Type"], distance(pokemon, cible)])
    return lignes
