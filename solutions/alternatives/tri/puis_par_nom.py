from cree_liste import cree_liste


def cree_liste_triee(pokemons, cible):
    lignes = cree_liste(pokemons, cible)
    lignes.sort(key=lambda ligne: (ligne[2], ligne[0]))
    return lignes
