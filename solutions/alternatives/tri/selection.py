from cree_liste import cree_liste


def cree_liste_triee(pokemons, cible):
    lignes = cree_liste(pokemons, cible)
    for i in range(len(lignes)):
        mini = i
        for j in range(i + 1, len(lignes)):
            if lignes[j][2] <= lignes[mini][2]:
                mini = j
        lignes[i], lignes[mini] = lignes[mini], lignes[i]
    return lignes
