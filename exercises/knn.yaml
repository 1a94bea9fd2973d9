title:
  fr: Garder les k plus proches
  en: Keeping the k nearest
statement:
  fr: |
    Imagine un cercle centré sur la cible, qui grandit jusqu'à contenir $k$ Pokémon : ce sont ses
    **$k$ plus proches voisins** (*k nearest neighbours* en anglais, d'où le nom de la fonction).

    Écris la fonction `knn`, qui renvoie la liste des lignes `[nom, type, distance]` de ces $k$
    voisins, **du plus proche au plus éloigné**. Ta fonction `cree_liste_triee` fait déjà presque
    tout le travail.

    - La table contient $n$ Pokémon, et $1 \le k \le n$. Des noms et des points peuvent se répéter.
    - Le résultat a toujours **exactement $k$ lignes** ; pour $k = 1$, c'est une liste d'une ligne.
    - Entre des Pokémon situés à la même distance, l'ordre est libre. S'il n'y a pas de place pour
      tous, garde ceux que tu veux.
    - Les distances sont comparées à $10^{-9}$ près.
    - La fonction ne doit pas modifier ses arguments.
  en: |
    Picture a circle centred on the target, which grows until it holds $k$ Pokémon: these are its
    **$k$ nearest neighbours**.

    Write the function `knn`, which returns the list of the rows `[name, type, distance]` of these
    $k$ neighbours, **from the nearest to the farthest**. Your function `cree_liste_triee` already
    does nearly all the work.

    - The table holds $n$ Pokémon, and $1 \le k \le n$. Names and points may repeat.
    - The result always has **exactly $k$ rows**; for $k = 1$, it is a list of one row.
    - Pokémon at the same distance may come in any order. If there is no room for them all, keep
      whichever you like.
    - Distances are compared within $10^{-9}$.
    - The function must not change its arguments.
figure: figures.circle
failure_figure: figures.compare_neighbours
uses: [tri]
accept_tuples: true
accept: checks.same_neighbours
examples:
  - call: knn(pokemons, cible_1, 2)
    returns: "[['Spoink', 'Psy', 5.0], ['Munna', 'Psy', 11.0]]"
  - call: knn(pokemons, cible_2, 1)
    returns: "[['Mateloutre', 'Eau', 5.0]]"
    also: ["[['Phione', 'Eau', 5.0]]"]
requires: 1 <= k <= len(pokemons)
groups:
  sans_egalite:
    title: {fr: Distances toutes différentes, en: All distances different}
    points: 1.5
    values_only: true
    generate: strategies.cuts_without_ties
    hidden:
      - >-
        knn([
        {'Nom': 'Kadabra', 'Points de vie': 40, 'Attaque': 35, 'Type': 'Psy'},
        {'Nom': 'Leveinard', 'Points de vie': 250, 'Attaque': 5, 'Type': 'Normal'},
        {'Nom': 'Lokhlass', 'Points de vie': 130, 'Attaque': 85, 'Type': 'Eau'},
        {'Nom': 'Ponyta', 'Points de vie': 50, 'Attaque': 85, 'Type': 'Feu'},
        {'Nom': 'Arcanin', 'Points de vie': 90, 'Attaque': 110, 'Type': 'Feu'}], cible_3, 4)
  egalites:
    title: {fr: Distances égales et doublons, en: Equal distances and duplicates}
    points: 1
    values_only: true
    generate: strategies.cuts
    hidden:
      - knn(pokemons, cible_1, 3)
      - knn(pokemons, cible_2, 5)
  sans_modifier:
    title:
      fr: Résultat juste sans modifier les arguments
      en: Right result with the arguments unchanged
    points: 0.5
    generate: strategies.cuts
    hidden:
      - knn(pokemons, cible_3, 34)
    tests: [tests/test_knn.py]
hint:
  fr: Il faut exactement `k` lignes, même en cas d'égalité, et même quand `k` vaut 1 ou `n`.
  en: There must be exactly `k` rows, even with ties, and even when `k` is 1 or `n`.
mistakes:
  un_de_trop:
    title: {fr: Un voisin de trop, en: One neighbour too many}
    hint:
      fr: Tu prends un voisin de trop. Combien y a-t-il d'indices de 0 à `k` inclus ?
      en: You take one neighbour too many. How many indices are there from 0 to `k` inclusive?
  un_de_moins:
    title: {fr: Un voisin de moins, en: One neighbour too few}
    hint:
      fr: >-
        Il te manque le dernier voisin. Dans une tranche comme dans `range`, la borne de fin est
        déjà exclue.
      en: The last neighbour is missing. In a slice, as in `range`, the end is already left out.
  premier_oublie:
    title: {fr: Le plus proche est oublié, en: The nearest is left out}
    hint:
      fr: Le voisin le plus proche manque. Quel est l'indice du premier élément d'une liste ?
      en: The nearest neighbour is missing. What is the index of the first item of a list?
  sans_tri:
    title: {fr: Les k premiers de la table, en: The first k of the table}
    hint:
      fr: >-
        Tu prends les `k` premiers Pokémon de la table, qu'ils soient proches ou non. Que faut-il
        faire avant de couper la liste ?
      en: >-
        You take the first `k` Pokémon of the table, near or not. What must be done before the list
        is cut?
  mauvais_bout:
    title: {fr: Mauvais bout de la liste, en: Wrong end of the list}
    hint:
      fr: Tu gardes des Pokémon éloignés. À quel bout de la liste triée sont les plus proches ?
      en: You keep Pokémon that are far away. At which end of the sorted list are the nearest?
  k_ignore:
    title: {fr: Le paramètre k est ignoré, en: The parameter k is ignored}
    hint:
      fr: Le nombre de lignes que tu renvoies ne dépend pas de `k`. Où ce paramètre sert-il ?
      en: The number of rows you return does not depend on `k`. Where is that parameter used?
  une_seule_ligne:
    title: {fr: Une ligne au lieu d'une liste, en: One row instead of a list}
    hint:
      fr: >-
        Tu renvoies une seule ligne, et non une liste de lignes. Un indice donne un élément :
        comment en obtenir plusieurs ?
      en: >-
        You return a single row, not a list of rows. An index gives one item: how do you get
        several?
  tous_les_ex_aequo:
    title: {fr: Tous les ex æquo sont gardés, en: Every tied row is kept}
    hint:
      fr: >-
        En cas d'égalité à la dernière place, tu renvoies plus de `k` lignes. Il faut choisir : peu
        importe qui tu gardes.
      en: >-
        When the last place is tied, you return more than `k` rows. You have to choose, and any
        choice will do.
