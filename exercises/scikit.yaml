title:
  fr: Les k plus proches voisins avec scikit-learn
  en: The k nearest neighbours with scikit-learn
statement:
  fr: |
    En pratique, on ne récrit pas l'algorithme : on prend celui de la bibliothèque **scikit-learn**.
    Ses outils attendent les mesures sous la forme d'une liste de listes `X` (une ligne par exemple)
    et les classes dans une liste `y`. Ils apprennent tous avec la même méthode, `fit`.

    | Outil | `MinMaxScaler()` | `KNeighborsClassifier(n_neighbors=k)` |
    |---|---|---|
    | Module | `sklearn.preprocessing` | `sklearn.neighbors` |
    | Apprendre | `.fit(X)` retient les bornes de chaque colonne | `.fit(X, y)` retient les exemples |
    | Utiliser | `.transform(X)` normalise | `.predict(X)` fait voter |

    Écris la fonction `predit`, qui renvoie **la liste des classes prédites** pour les lignes de
    `cibles`, dans leur ordre :

    1. extrais des dictionnaires les colonnes nommées dans `colonnes` ;
    2. normalise `table` et `cibles` avec les bornes **de `table` seule**, car une même mesure doit
       donner le même nombre des deux côtés ;
    3. fais voter les $k$ plus proches voisins, d'après la colonne `'classe'` de `table`.

    Le tableau NumPy que renvoie `predict` est accepté comme une liste.

    - `cibles` et `colonnes` ne sont jamais vides, et `k` est compris entre 1 et la taille de `table`.
    - Dans les cas vérifiés, la façon de départager les égalités ne change aucune prédiction.
    - La fonction ne doit pas modifier ses arguments.

    *Iris : données publiées par R. A. Fisher en 1936, dans la version distribuée avec scikit-learn.*
  en: |
    In practice nobody writes the algorithm again: the library **scikit-learn** has it. Its tools
    expect the measurements as a list of lists `X` (one row for each example) and the classes in a
    list `y`. They all learn with the same method, `fit`.

    | Tool | `MinMaxScaler()` | `KNeighborsClassifier(n_neighbors=k)` |
    |---|---|---|
    | Module | `sklearn.preprocessing` | `sklearn.neighbors` |
    | To learn | `.fit(X)` keeps each column's bounds | `.fit(X, y)` keeps the examples |
    | To use | `.transform(X)` scales | `.predict(X)` holds the vote |

    Write the function `predit`, which returns **the list of the classes predicted** for the rows of
    `cibles`, in their order:

    1. take from the dictionaries the columns named in `colonnes`;
    2. scale `table` and `cibles` with the bounds **of `table` alone**, since one measurement must
       give the same number on both sides;
    3. have the $k$ nearest neighbours vote, using the column `'classe'` of `table`.

    The NumPy array that `predict` returns is accepted as a list.

    - `cibles` and `colonnes` are never empty, and `k` is between 1 and the size of `table`.
    - In the cases that are checked, the way ties are broken changes no prediction.
    - The function must not change its arguments.

    *Iris: data published by R. A. Fisher in 1936, in the version that comes with scikit-learn.*
figure: iris_figures.one_scale
function: predit
libraries: [numpy, sklearn]
must_use: [sklearn]
seconds: 10
given:
  entrainement: data/iris_entrainement.csv
  mesures: "['long_sepale', 'larg_sepale', 'long_petale', 'larg_petale']"
  fleur: "{'long_sepale': 5.6, 'larg_sepale': 2.6, 'long_petale': 3.5, 'larg_petale': 1.2}"
examples:
  - call: predit(entrainement, [fleur], mesures, 5)
    returns: "['Versicolor']"
  - call: "predit([{'x': 0, 'y': 100, 'classe': 'A'}, {'x': 1, 'y': 200, 'classe': 'B'}], [{'x': 1, 'y': 140}], ['x', 'y'], 1)"
    returns: "['B']"
requires: 1 <= k <= len(table) and len(cibles) >= 1
groups:
  predictions:
    title: {fr: Prédictions après normalisation, en: Predictions after scaling}
    points: 3.5
    values_only: true
    generate: iris_strategies.predictions
    hidden:
      - "predit(entrainement, [{'long_petale': 6.1, 'larg_petale': 2.1}, {'long_petale': 1.2, 'larg_petale': 0.4}, {'long_petale': 4.4, 'larg_petale': 2.3}], ['long_petale', 'larg_petale'], 7)"
  sans_modifier:
    title: {fr: Résultat juste sans modifier les arguments, en: Right result with the arguments unchanged}
    points: 0.5
    generate: iris_strategies.predictions
    hidden:
      - "predit(entrainement, [{'long_sepale': 4.6, 'larg_sepale': 3.5}, {'long_sepale': 7.6, 'larg_sepale': 3.0}], ['long_sepale', 'larg_sepale'], 3)"
hint:
  fr: Les bornes s'apprennent une seule fois, sur `table`, puis servent pour `table` et pour `cibles`.
  en: The bounds are learnt once, on `table`, and then serve for both `table` and `cibles`.
mistakes:
  sans_normalisation:
    title: {fr: Pas de normalisation, en: No scaling}
    hint:
      fr: Ton classifieur voit les mesures brutes. `transform` renvoie un nouveau tableau ; t'en sers-tu ?
      en: Your classifier sees the raw measurements. `transform` returns a new array; do you use it?
  cibles_brutes:
    title: {fr: Cibles non normalisées, en: Targets not scaled}
    hint:
      fr: La table est normalisée, mais pas les cibles. Peut-on comparer des nombres sur deux échelles ?
      en: The table is scaled, but the targets are not. Can numbers on two scales be compared?
  deux_echelles:
    title: {fr: Bornes réapprises sur les cibles, en: Bounds learnt again on the targets}
    hint:
      fr: Les cibles sont normalisées avec leurs propres bornes. Que fait `fit_transform` de plus que `transform` ?
      en: The targets are scaled with their own bounds. What does `fit_transform` do that `transform` does not?
  k_ignore:
    title: {fr: Le paramètre k est ignoré, en: The parameter k is ignored}
    hint:
      fr: Ton classifieur consulte toujours le même nombre de voisins. Où lui indiques-tu `k` ?
      en: Your classifier always asks the same number of neighbours. Where do you tell it `k`?
  une_seule_prediction:
    title: {fr: Une seule prédiction, en: A single prediction}
    hint:
      fr: Tu ne renvoies que la classe de la première cible. Il en faut une par cible, dans une liste.
      en: You return only the first target's class. There must be one for each target, in a list.
