# Copie d'exemple : pas de racine, un voisin de trop, et le poids n'est pas divisé.


def distance(pokemon, cible):
    dx = pokemon["Points de vie"] - cible["Points de vie"]
    dy = pokemon["Attaque"] - cible["Attaque"]
    return dx**2 + dy**2


def cree_liste(pokemons, cible):
    lignes = []
    for p in pokemons:
        lignes.append([p["Nom"], p["Type"], distance(p, cible)])
    return lignes


def cree_liste_triee(pokemons, cible):
    return sorted(cree_liste(pokemons, cible), key=lambda ligne: ligne[2])


def knn(pokemons, cible, k):
    return cree_liste_triee(pokemons, cible)[: k + 1]


def vote(voisins):
    types = [ligne[1] for ligne in voisins]
    return max(types, key=types.count)


d_A = 5,009
d_B = 15,005
d_C = 15,001
d_D = 5,001
d_E = 25,001
classement = "D, A, C, B, E"
voisins_k3 = "D, A, C"
prediction_k3 = "orange"
prediction_k1 = "orange"
prediction_k5 = "pomme"
