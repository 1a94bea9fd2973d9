from cree_liste import cree_liste


def cree_liste_triee(pokemons, cible):
    lignes = cree_liste(pokemons, cible)
    par_distance = {ligne[2]: ligne for ligne in lignes}
    return [par_distance[d] for d in sorted(par_distance)]
