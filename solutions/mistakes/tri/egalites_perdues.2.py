from cree_liste import cree_liste


def cree_liste_triee(pokemons, cible):
    lignes = cree_liste(pokemons, cible)
    distances = [ligne[2] for ligne in lignes]
    return [lignes[distances.index(d)] for d in sorted(distances)]
