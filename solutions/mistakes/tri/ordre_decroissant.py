from cree_liste import cree_liste


def cree_liste_triee(pokemons, cible):
    lignes = cree_liste(pokemons, cible)
    return sorted(lignes, key=lambda ligne: ligne[2], reverse=True)
