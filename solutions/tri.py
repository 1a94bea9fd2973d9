from cree_liste import cree_liste


def cree_liste_triee(pokemons, cible):
    """Renvoie les lignes [nom, type, distance], du Pokémon le plus proche au plus éloigné."""
    return sorted(cree_liste(pokemons, cible), key=lambda ligne: ligne[2])
