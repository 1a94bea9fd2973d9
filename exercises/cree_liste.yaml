title:
  fr: Calculer toutes les distances
  en: Computing every distance
statement:
  fr: |
    Pour savoir quels Pokémon sont proches de la cible, il faut les examiner tous. On note pour
    chacun ce qui servira ensuite : son nom pour le reconnaître, son type pour le vote, et sa
    distance à la cible pour le tri.

    Écris la fonction `cree_liste`, qui renvoie une nouvelle liste contenant, pour chaque Pokémon de
    la table et **dans l'ordre de la table**, une ligne `[nom, type, distance]`. Avec `pokemons` et
    `cible_1`, elle commence ainsi :

    | Indice 0 : nom | Indice 1 : type | Indice 2 : distance |
    |---|---|---|
    | `'Aligatueur'` | `'Eau'` | `82.46211251235322` |
    | `'Bargantua'` | `'Eau'` | `67.1863081289633` |

    Inutile de récrire la formule : appelle ta fonction `distance`.

    - La table n'est jamais vide, mais ce n'est pas toujours celle des 34 Pokémon, et les types
      peuvent être quelconques.
    - Plusieurs Pokémon peuvent avoir le même nom ou les mêmes caractéristiques : chacun a sa ligne.
    - N'arrondis pas : les distances sont comparées à $10^{-9}$ près.
    - La fonction ne doit pas modifier ses arguments.
  en: |
    To know which Pokémon are near the target, you have to look at them all. For each one, note
    what will be needed later: its name to recognise it, its type for the vote, and its distance to
    the target for sorting.

    Write the function `cree_liste`, which returns a new list holding, for each Pokémon of the table
    and **in the table's order**, a row `[name, type, distance]`. With `pokemons` and `cible_1`, it
    starts like this:

    | Index 0: name | Index 1: type | Index 2: distance |
    |---|---|---|
    | `'Aligatueur'` | `'Eau'` | `82.46211251235322` |
    | `'Bargantua'` | `'Eau'` | `67.1863081289633` |

    There is no need to write the formula again: call your function `distance`.

    - The table is never empty, but it is not always the one with 34 Pokémon, and it may hold any
      types.
    - Several Pokémon may have the same name or the same features: each has its own row.
    - Do not round: distances are compared within $10^{-9}$.
    - The function must not change its arguments.
figure: figures.all_distances
uses: [distance]
accept_tuples: true
examples:
  - call: cree_liste(pokemons, cible_1)[0]
    returns: "['Aligatueur', 'Eau', 82.46211251235322]"
  - call: cree_liste(pokemons, cible_1)[1]
    returns: "['Bargantua', 'Eau', 67.1863081289633]"
requires: len(pokemons) >= 1
groups:
  une_ligne:
    title: {fr: Table d'un seul Pokémon, en: A table of one Pokémon}
    points: 1
    values_only: true
    generate: strategies.single_rows
    hidden:
      - "cree_liste([{'Nom': 'Lokhlass', 'Points de vie': 130, 'Attaque': 85, 'Type': 'Eau'}], cible_2)"
  toute_la_table:
    title: {fr: "Une ligne par Pokémon, dans l'ordre", en: "One row for each Pokémon, in order"}
    points: 1.5
    values_only: true
    generate: strategies.searches
    hidden:
      - cree_liste(pokemons, cible_2)
  sans_modifier:
    title:
      fr: Résultat juste sans modifier les arguments
      en: Right result with the arguments unchanged
    points: 0.5
    generate: strategies.searches
    hidden:
      - cree_liste(pokemons, cible_3)
hint:
  fr: Chaque Pokémon de la table reçue doit avoir sa ligne, quelles que soient la table et la cible.
  en: Each Pokémon of the table received must have its row, whatever the table and the target.
mistakes:
  colonnes_inversees:
    title: {fr: Type et distance échangés, en: Type and distance swapped}
    adapter: adapters/nom_distance_type.py
    hint:
      fr: >-
        Tes lignes contiennent les bonnes valeurs, mais la distance y précède le type. Relis l'ordre
        des colonnes, puis pense aux indices dans les fonctions suivantes.
      en: >-
        Your rows hold the right values, but the distance comes before the type. Read the order of
        the columns again, then mind the indices in the later functions.
  distance_en_tete:
    title: {fr: Distance en première colonne, en: Distance in the first column}
    adapter: adapters/distance_nom_type.py
    hint:
      fr: >-
        Tes lignes commencent par la distance. C'est commode pour trier, mais l'énoncé demande un
        autre ordre. Pense ensuite aux indices dans les fonctions suivantes.
      en: >-
        Your rows start with the distance. That is handy for sorting, but the statement asks for
        another order. Then mind the indices in the later functions.
  type_en_tete:
    title: {fr: Type avant le nom, en: Type before the name}
    adapter: adapters/type_nom_distance.py
    hint: &ordre_des_colonnes
      fr: >-
        Tes lignes contiennent les bonnes valeurs, mais pas dans l'ordre demandé. Relis cet ordre,
        puis pense aux indices dans les fonctions suivantes.
      en: >-
        Your rows hold the right values, but not in the order asked for. Read that order again,
        then mind the indices in the later functions.
  colonnes_a_rebours:
    title: {fr: Colonnes à rebours, en: Columns in reverse order}
    adapter: adapters/distance_type_nom.py
    hint: *ordre_des_colonnes
  nom_en_dernier:
    title: {fr: Nom en dernière colonne, en: Name in the last column}
    adapter: adapters/type_distance_nom.py
    hint: *ordre_des_colonnes
  return_dans_la_boucle:
    title: {fr: "`return` dans la boucle", en: "`return` inside the loop"}
    hint:
      fr: >-
        Ta liste s'arrête au premier Pokémon. Un `return` termine la fonction aussitôt : regarde
        son indentation.
      en: >-
        Your list stops at the first Pokémon. A `return` ends the function at once: look at its
        indentation.
  dernier_seulement:
    title: {fr: Seul le dernier Pokémon reste, en: Only the last Pokémon is left}
    hint:
      fr: >-
        Il ne reste que le dernier Pokémon. Qu'est-ce qui doit être fait une seule fois, avant la
        boucle, et qu'est-ce qui doit l'être à chaque tour ?
      en: >-
        Only the last Pokémon is left. What must be done once, before the loop, and what on every
        turn?
  une_ligne_en_moins:
    title: {fr: Un Pokémon oublié, en: One Pokémon left out}
    hint:
      fr: >-
        Il manque un Pokémon à un bout de la liste. Quels sont le premier et le dernier indice que
        parcourt ta boucle ?
      en: >-
        One Pokémon is missing at one end of the list. Which are the first and the last index that
        your loop visits?
  liste_aplatie:
    title: {fr: Liste sans sous-listes, en: A flat list}
    hint:
      fr: >-
        Toutes les valeurs se suivent dans une seule liste, alors qu'il faut une liste de lignes.
        Compare l'effet de `+=` et celui de `append`.
      en: >-
        All the values follow one another in a single list, but a list of rows is wanted. Compare
        what `+=` and `append` do.
  homonymes:
    title: {fr: Homonymes confondus, en: Namesakes merged}
    hint:
      fr: >-
        Quand deux Pokémon portent le même nom, tu n'en gardes qu'un. Le nom ne peut pas servir de
        clé : la table compte quatre Deoxys.
      en: >-
        When two Pokémon have the same name, you keep only one. The name cannot be a key: the table
        has four Deoxys.
  cible_fixe:
    title: {fr: Toujours la même cible, en: Always the same target}
    hint:
      fr: >-
        Tes distances sont toujours mesurées depuis `cible_1`. De quelle variable vient la cible
        quand on appelle ta fonction avec une autre ?
      en: >-
        Your distances are always measured from `cible_1`. Which variable holds the target when
        your function is called with another one?
  arrondi:
    title: {fr: Distances arrondies, en: Rounded distances}
    repeatable: true
    hint:
      fr: Tes distances sont arrondies. Le tri aura besoin de toutes leurs décimales.
      en: Your distances are rounded. Sorting will need all their decimals.
