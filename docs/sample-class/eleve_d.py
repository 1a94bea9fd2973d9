# Copie d'exemple : il manque un deux-points, et des essais traînent.
import matplotlib.pyplot as plt
from math import sqrt


def distance(pokemon, cible):
    dx = pokemon["Points de vie"] - cible["Points de vie"]
    dy = pokemon["Attaque"] - cible["Attaque"]
    return sqrt(dx**2 + dy**2)


def cree_liste(pokemons, cible):
    lignes = []
    for p in pokemons:
        lignes.append([p["Nom"], p["Type"], distance(p, cible)])
    return lignes


def cree_liste_triee(pokemons, cible):
    return sorted(cree_liste(pokemons, cible), key=lambda ligne: ligne[2])


def knn(pokemons, cible, k):
    return cree_liste_triee(pokemons, cible)[:k]


def vote(voisins)
    types = [ligne[1] for ligne in voisins]
    return max(types, key=types.count)


d_A = 0.304
d_B = 0.427
d_C = 0.25
d_D = 0.112
d_E = 0.32
classement = ["D", "C", "A", "E", "B"]
voisins_k3 = ["D", "C", "A"]
prediction_k3 = "Orange"
prediction_k1 = "Orange"
prediction_k5 = "Pomme"

k = int(input("k ? "))
print(knn(pokemons, cible_1, k))
plt.show()
