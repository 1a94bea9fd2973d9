title:
  fr: Mettre les colonnes à la même échelle
  en: Putting the columns on one scale
statement:
  fr: |
    La longueur des pétales varie de près de 6 cm d'une fleur à l'autre, leur largeur de moins de
    2,5 cm. Dans une distance, la longueur pèse donc davantage ; mesurée en millimètres, elle
    déciderait presque seule. Pour que le choix d'une unité ne fasse pas le résultat, on
    **normalise** chaque colonne : sa plus petite valeur devient 0 et sa plus grande devient 1.

    $$v' = \frac{v - v_{\min}}{v_{\max} - v_{\min}}$$

    Écris la fonction `normalise`, qui renvoie une **nouvelle table** : les mêmes lignes dans le même
    ordre, où chaque colonne nommée dans `colonnes` est normalisée avec son propre minimum et son
    propre maximum. Les autres colonnes sont recopiées telles quelles.

    - `table` et `colonnes` ne sont jamais vides. Les valeurs peuvent être négatives.
    - Si une colonne a la même valeur sur toutes les lignes, elle devient `0.0` partout.
    - N'arrondis pas : les valeurs sont comparées à $10^{-9}$ près.
    - La fonction ne doit pas modifier ses arguments. Attention : copier une liste ne copie pas les
      dictionnaires qu'elle contient.
  en: |
    Petal length varies by nearly 6 cm from one flower to another, and petal width by less than
    2.5 cm. So length weighs more in a distance; measured in millimetres, it would decide almost
    alone. To keep the choice of a unit from making the result, each column is **scaled**: its least
    value becomes 0 and its greatest becomes 1.

    $$v' = \frac{v - v_{\min}}{v_{\max} - v_{\min}}$$

    Write the function `normalise`, which returns a **new table**: the same rows in the same order,
    where each column named in `colonnes` is scaled with its own minimum and its own maximum. The
    other columns are copied as they are.

    - `table` and `colonnes` are never empty. Values may be negative.
    - A column that has the same value in every row becomes `0.0` throughout.
    - Do not round: values are compared within $10^{-9}$.
    - The function must not change its arguments. Beware: copying a list does not copy the
      dictionaries in it.
figure: iris_figures.scaling
given:
  entrainement: data/iris_entrainement.csv
examples:
  - call: "normalise([{'x': 10, 'y': 1}, {'x': 30, 'y': 2}, {'x': 15, 'y': 3}], ['x'])"
    returns: "[{'x': 0.0, 'y': 1}, {'x': 1.0, 'y': 2}, {'x': 0.25, 'y': 3}]"
  - call: "normalise([{'x': 4, 'y': 7}, {'x': 2, 'y': 7}], ['x', 'y'])"
    returns: "[{'x': 1.0, 'y': 0.0}, {'x': 0.0, 'y': 0.0}]"
requires: len(table) >= 1 and len(colonnes) >= 1
groups:
  colonnes_variees:
    title: {fr: Colonnes dont les valeurs varient, en: Columns whose values vary}
    points: 2
    values_only: true
    generate: iris_strategies.varied_scalings
    hidden:
      - "normalise(entrainement, ['long_sepale', 'larg_sepale', 'long_petale', 'larg_petale'])"
  colonne_constante:
    title: {fr: Colonnes constantes aussi, en: Constant columns too}
    points: 0.5
    values_only: true
    generate: iris_strategies.scalings
    hidden:
      - "normalise([{'a': -5, 'b': 8}, {'a': -9, 'b': 8}, {'a': -6, 'b': 8}], ['b', 'a'])"
  sans_modifier:
    title: {fr: Résultat juste sans modifier les arguments, en: Right result with the arguments unchanged}
    points: 0.5
    generate: iris_strategies.scalings
    hidden:
      - "normalise(entrainement, ['larg_petale'])"
hint:
  fr: Chaque colonne a son minimum et son maximum, qui peuvent être négatifs, ou égaux.
  en: Each column has its own minimum and maximum, which may be negative, or equal.
mistakes:
  division_par_zero:
    title: {fr: Colonne constante oubliée, en: Constant column overlooked}
    hint:
      fr: Que vaut le dénominateur quand toutes les lignes ont la même valeur ? L'énoncé prévoit ce cas.
      en: What is the denominator when every row has the same value? The statement covers this case.
  divise_par_le_maximum:
    title: {fr: Division par le maximum, en: Divided by the maximum}
    hint:
      fr: Tu divises par le maximum. Vérifie que la plus petite valeur donne 0 et la plus grande 1.
      en: You divide by the maximum. Check that the least value gives 0 and the greatest 1.
  bornes_communes:
    title: {fr: Mêmes bornes pour toutes les colonnes, en: The same bounds for every column}
    hint:
      fr: >-
        Tu prends un seul minimum et un seul maximum pour toutes les colonnes : leurs échelles
        restent alors différentes. À quel moment faut-il les calculer ?
      en: >-
        You take one minimum and one maximum for all the columns, so their scales still differ. When
        should they be computed?
  colonnes_perdues:
    title: {fr: Autres colonnes perdues, en: Other columns lost}
    hint:
      fr: Tes lignes ne gardent que les colonnes normalisées. Sans `'classe'`, comment voter ensuite ?
      en: Your rows keep only the scaled columns. Without `'classe'`, how could they vote later?
  bornes_recalculees:
    title: {fr: Bornes calculées en cours de route, en: Bounds computed along the way}
    hint:
      fr: >-
        Ta première ligne est juste, pas les suivantes : tu cherches le minimum et le maximum dans
        une colonne que tu as déjà commencé à transformer.
      en: >-
        Your first row is right, but not the next ones: you look for the minimum and the maximum in
        a column that you have already started to change.
  bornes_a_zero:
    title: {fr: Recherche commencée à zéro, en: Search started at zero}
    hint:
      fr: >-
        Ta recherche du minimum ou du maximum part de 0, qui n'est peut-être pas dans la colonne.
        Quelle valeur de départ convient toujours ?
      en: >-
        Your search for the minimum or the maximum starts from 0, which may not be in the column.
        Which starting value always works?
