from cree_liste import cree_liste


def cree_liste_triee(pokemons, cible):
    lignes = cree_liste(pokemons, cible)
    for i in range(len(lignes) - 1):
        if lignes[i][2] > lignes[i + 1][2]:
            lignes[i], lignes[i + 1] = lignes[i + 1], lignes[i]
    return lignes
