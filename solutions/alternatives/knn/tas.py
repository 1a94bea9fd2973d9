from heapq import nsmallest

from cree_liste import cree_liste


def knn(pokemons, cible, k):
    return nsmallest(k, reversed(cree_liste(pokemons, cible)), key=lambda ligne: ligne[2])
