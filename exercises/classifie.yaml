title:
  fr: Un classifieur pour toute table
  en: A classifier for any table
statement:
  fr: |
    Rien, dans la méthode des $k$ plus proches voisins, n'est propre aux Pokémon ou aux fleurs. Il
    lui suffit d'une table d'exemples dont on connaît la classe, et d'une distance.

    Écris la fonction `classifie`, qui cherche les $k$ lignes de `table` les plus proches de `cible`
    et renvoie **la valeur la plus fréquente de leur colonne `'classe'`**. Les distances sont celles
    de `euclidienne`, sur les colonnes de `colonnes`. Ne normalise pas ici : c'est à celui qui
    appelle la fonction de préparer ses données.

    - La table contient $n$ lignes, et $1 \le k \le n$. Des lignes peuvent se répéter, et les classes
      sont en nombre quelconque.
    - Si des lignes sont à la même distance (à $10^{-9}$ près) pour les dernières places, garde celles
      que tu veux. Si des classes sont à égalité en tête, renvoie l'une d'elles.
    - La fonction ne doit pas modifier ses arguments : la table garde son ordre.
  en: |
    Nothing in the method of the $k$ nearest neighbours is particular to Pokémon or to flowers. All
    it needs is a table of examples whose class is known, and a distance.

    Write the function `classifie`, which finds the $k$ rows of `table` nearest to `cible` and
    returns **the most frequent value in their column `'classe'`**. Distances are those of
    `euclidienne`, on the columns in `colonnes`. Do not scale here: preparing the data is up to the
    caller.

    - The table holds $n$ rows, and $1 \le k \le n$. Rows may repeat, and there may be any number of
      classes.
    - If rows are at the same distance (within $10^{-9}$) for the last places, keep whichever you
      like. If classes tie for the lead, return any one of them.
    - The function must not change its arguments: the table keeps its order.
figure: iris_figures.neighbours
uses: [euclidienne]
accept: iris_checks.same_class
examples:
  - call: classifie(entrainement, fleur, petales, 5)
    returns: "'Versicolor'"
  - call: "classifie([{'x': 1, 'classe': 'A'}, {'x': 4, 'classe': 'B'}, {'x': 5, 'classe': 'B'}], {'x': 2}, ['x'], 3)"
    returns: "'B'"
  - call: "classifie([{'x': 1, 'classe': 'A'}, {'x': 3, 'classe': 'B'}], {'x': 2}, ['x'], 1)"
    returns: "'A'"
    also: ["'B'"]
requires: 1 <= k <= len(table)
groups:
  un_gagnant:
    title: {fr: Un seul gagnant possible, en: Only one possible winner}
    points: 2
    values_only: true
    generate: iris_strategies.clear_searches
    hidden:
      - "classifie(entrainement, {'long_petale': 1.9, 'larg_petale': 0.7}, petales, 7)"
      - "classifie(entrainement, {'long_sepale': 6.5, 'larg_sepale': 3.1, 'long_petale': 5.4, 'larg_petale': 1.9}, mesures, 9)"
  egalites:
    title: {fr: Égalités et doublons, en: Ties and duplicates}
    points: 0.5
    values_only: true
    generate: iris_strategies.searches
    hidden:
      - "classifie(entrainement, {'long_petale': 1.4, 'larg_petale': 0.2}, petales, 3)"
      - "classifie(entrainement, {'long_petale': 5.6, 'larg_petale': 2.2}, petales, 2)"
  sans_modifier:
    title: {fr: Résultat juste sans modifier les arguments, en: Right result with the arguments unchanged}
    points: 0.5
    generate: iris_strategies.searches
    hidden:
      - classifie(entrainement, fleur, mesures, 15)
      - "classifie(entrainement, {'long_sepale': 7.5}, ['long_sepale'], 5)"
hint:
  fr: Exactement `k` lignes votent, avec une voix chacune, quelles que soient les classes.
  en: Exactly `k` rows vote, with one vote each, whatever the classes.
mistakes:
  plus_proche:
    title: {fr: Classe du plus proche, en: The nearest one's class}
    hint:
      fr: Tu renvoies la classe de la ligne la plus proche, quel que soit `k`. Où est passé le vote ?
      en: You return the class of the nearest row, whatever `k` is. Where has the vote gone?
  toute_la_table:
    title: {fr: Toute la table vote, en: The whole table votes}
    hint:
      fr: Toutes les lignes votent, si bien que ta réponse ne dépend pas de la cible. Lesquelles garder ?
      en: Every row votes, so your answer does not depend on the target. Which should be kept?
  plus_eloignes:
    title: {fr: Les plus éloignés votent, en: The farthest vote}
    hint:
      fr: Ce sont les lignes les plus éloignées qui votent. Vérifie le sens de ton tri.
      en: It is the farthest rows that vote. Check the direction of your sort.
  sans_tri:
    title: {fr: Les k premières lignes votent, en: The first k rows vote}
    hint:
      fr: Ce sont les `k` premières lignes de la table qui votent. Que devient le résultat de ton tri ?
      en: It is the first `k` rows of the table that vote. What becomes of the result of your sort?
  ordre_alphabetique:
    title: {fr: Dernière classe de l'alphabet, en: Last class in the alphabet}
    hint:
      fr: >-
        Parmi les voisins, tu renvoies la dernière classe dans l'ordre alphabétique. Que compare ton
        `max` : les noms des classes, ou leurs voix ?
      en: >-
        Among the neighbours, you return the last class in alphabetical order. What does your `max`
        compare: the names of the classes, or their votes?
  un_de_trop:
    title: {fr: Un voisin de trop, en: One neighbour too many}
    hint:
      fr: Un voisin de trop prend part au vote. Compte les lignes que tu gardes pour `k = 1`.
      en: One neighbour too many takes part in the vote. Count the rows you keep for `k = 1`.
