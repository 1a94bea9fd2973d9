title:
  fr: Trier par distance
  en: Sorting by distance
statement:
  fr: |
    Dans la liste que renvoie `cree_liste`, les voisins de la cible sont dispersés. Une fois cette
    liste triée par distance, ils se retrouvent tous au début.

    Écris la fonction `cree_liste_triee`, qui renvoie les mêmes lignes `[nom, type, distance]` que
    `cree_liste`, rangées **du Pokémon le plus proche au plus éloigné**.

    Tu peux écrire ton propre tri ou utiliser `sorted`. Son paramètre `key` reçoit une fonction, qui
    indique pour chaque élément la valeur à comparer :

    ```python
    >>> sorted(['Carabaffe', 'Mew', 'Gobou'], key=len)
    ['Mew', 'Gobou', 'Carabaffe']
    ```

    - La table n'est jamais vide. Des noms, des points et même des lignes entières peuvent se
      répéter : n'en perds aucune.
    - Les Pokémon situés à la même distance peuvent être rangés dans n'importe quel ordre.
    - Les distances sont comparées à $10^{-9}$ près.
    - La fonction ne doit pas modifier ses arguments : la table garde son ordre.
  en: |
    In the list that `cree_liste` returns, the target's neighbours are scattered. Once that list is
    sorted by distance, they are all at the front.

    Write the function `cree_liste_triee`, which returns the same rows `[name, type, distance]` as
    `cree_liste`, ordered **from the nearest Pokémon to the farthest**.

    You may write your own sort or use `sorted`. Its parameter `key` takes a function, which gives
    the value to compare for each item:

    ```python
    >>> sorted(['Carabaffe', 'Mew', 'Gobou'], key=len)
    ['Mew', 'Gobou', 'Carabaffe']
    ```

    - The table is never empty. Names, points and even whole rows may repeat: lose none of them.
    - Pokémon at the same distance may come in any order.
    - Distances are compared within $10^{-9}$.
    - The function must not change its arguments: the table keeps its order.
figure: figures.ranks
function: cree_liste_triee
uses: [cree_liste]
accept_tuples: true
accept: checks.same_neighbours
examples:
  - call: cree_liste_triee(pokemons, cible_1)[0]
    returns: "['Spoink', 'Psy', 5.0]"
  - call: cree_liste_triee(pokemons, cible_1)[1]
    returns: "['Munna', 'Psy', 11.0]"
  - call: cree_liste_triee(pokemons, cible_2)[0]
    returns: "['Mateloutre', 'Eau', 5.0]"
    also: ["['Phione', 'Eau', 5.0]"]
requires: len(pokemons) >= 1
groups:
  sans_egalite:
    title: {fr: Distances toutes différentes, en: All distances different}
    points: 1.5
    values_only: true
    generate: strategies.searches_without_ties
    hidden:
      - >-
        cree_liste_triee([
        {'Nom': 'Kadabra', 'Points de vie': 40, 'Attaque': 35, 'Type': 'Psy'},
        {'Nom': 'Leveinard', 'Points de vie': 250, 'Attaque': 5, 'Type': 'Normal'},
        {'Nom': 'Lokhlass', 'Points de vie': 130, 'Attaque': 85, 'Type': 'Eau'},
        {'Nom': 'Ponyta', 'Points de vie': 50, 'Attaque': 85, 'Type': 'Feu'},
        {'Nom': 'Arcanin', 'Points de vie': 90, 'Attaque': 110, 'Type': 'Feu'}], cible_3)
  egalites:
    title: {fr: Distances égales et doublons, en: Equal distances and duplicates}
    points: 1
    values_only: true
    generate: strategies.searches
    hidden:
      - cree_liste_triee(pokemons, cible_3)
  sans_modifier:
    title:
      fr: Résultat juste sans modifier les arguments
      en: Right result with the arguments unchanged
    points: 0.5
    generate: strategies.searches
    hidden:
      - "cree_liste_triee(pokemons, {'Points de vie': 90, 'Attaque': 60})"
    tests: [tests/test_tri.py]
hint:
  fr: Vérifie que toutes les lignes sont là, et que les distances ne diminuent jamais.
  en: Check that every row is there, and that the distances never go down.
mistakes:
  ordre_decroissant:
    title: {fr: Ordre décroissant, en: Descending order}
    repeatable: true
    hint:
      fr: Ta liste commence par le Pokémon le plus éloigné. Dans quel sens faut-il trier ?
      en: Your list starts with the farthest Pokémon. Which way should it be sorted?
  tri_par_nom:
    title: {fr: Tri par nom, en: Sorted by name}
    repeatable: true
    hint:
      fr: >-
        Tes lignes sont dans l'ordre alphabétique des noms. Sans autre indication, Python compare
        deux listes par leur premier élément. Comment lui désigner la distance ?
      en: >-
        Your rows are in the alphabetical order of the names. Unless told otherwise, Python
        compares two lists by their first item. How can you point it to the distance?
  tri_par_type:
    title: {fr: Tri par type, en: Sorted by type}
    repeatable: true
    hint:
      fr: >-
        Tes lignes sont rangées par type. À quel indice se trouve la distance dans
        `[nom, type, distance]` ?
      en: >-
        Your rows are ordered by type. At which index is the distance in `[name, type, distance]`?
  pas_de_tri:
    title: {fr: Liste non triée, en: Not sorted}
    hint:
      fr: >-
        Tes lignes sont restées dans l'ordre de la table. `sorted` ne modifie pas la liste qu'on lui
        donne : que fais-tu de son résultat ?
      en: >-
        Your rows are still in the table's order. `sorted` does not change the list it is given:
        what do you do with its result?
  egalites_perdues:
    title: {fr: Ex æquo perdus, en: Tied rows lost}
    hint:
      fr: >-
        Quand plusieurs Pokémon sont à la même distance, un seul d'entre eux figure dans ta liste.
        Une distance ne suffit pas à retrouver un Pokémon : déplace les lignes entières.
      en: >-
        When several Pokémon are at the same distance, only one of them is in your list. A distance
        is not enough to find a Pokémon again: move whole rows.
  un_seul_passage:
    title: {fr: Un seul passage de tri, en: A single pass}
    hint:
      fr: >-
        Le plus éloigné arrive bien à la fin, mais le reste n'est pas trié. Un seul parcours qui
        échange des lignes voisines suffit-il ?
      en: >-
        The farthest does end up last, but the rest is not sorted. Is one pass that swaps adjacent
        rows enough?
