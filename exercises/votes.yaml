kind: calculation
title:
  fr: Deux votes à la main
  en: Two votes by hand
statement:
  fr: |
    Une fois les $k$ plus proches voisins trouvés, il reste à les faire **voter**. La règle est
    simple : chaque voisin donne **une voix** à sa propre espèce, et l'espèce qui en reçoit le plus
    est la prédiction. Les distances ont servi à choisir les voisins ; elles ne comptent plus.

    Voici les $k = 5$ plus proches voisins d'un premier iris dont on ignore l'espèce :

    {{ voisins_iris_1 }}

    Et les $k = 3$ plus proches voisins d'un second :

    {{ voisins_iris_2 }}

    1. Pour chaque iris, compte les voix de chaque espèce : ce sont des nombres entiers.
    2. Déduis-en l'espèce prédite pour chacun.

    Pour réfléchir (ce n'est pas noté) : avec deux espèces, un $k$ impair évite toute égalité.
    Est-ce encore vrai avec trois ?
  en: |
    Once the $k$ nearest neighbours are found, they **vote**. The rule is simple: each neighbour
    gives **one vote** to its own species (`Espèce`), and the species with the most votes is the
    prediction. The distances served to choose the neighbours; they no longer count.

    Here are the $k = 5$ nearest neighbours (`Voisin`) of a first iris of unknown species:

    {{ voisins_iris_1 }}

    And the $k = 3$ nearest neighbours of a second one:

    {{ voisins_iris_2 }}

    1. For each iris, count the votes for each species: they are whole numbers.
    2. Deduce the species predicted for each.

    To think about (it is not marked): with two species, an odd $k$ rules out a tie. Is that still
    so with three?
figure: a_la_main.figure_votes
given:
  voisins_iris_1: |
    [{'Voisin': 1, 'Espèce': 'Setosa', 'Distance': 0.2},
     {'Voisin': 2, 'Espèce': 'Setosa', 'Distance': 0.3},
     {'Voisin': 3, 'Espèce': 'Versicolor', 'Distance': 0.5},
     {'Voisin': 4, 'Espèce': 'Setosa', 'Distance': 0.6},
     {'Voisin': 5, 'Espèce': 'Versicolor', 'Distance': 0.7}]
  voisins_iris_2: |
    [{'Voisin': 1, 'Espèce': 'Versicolor', 'Distance': 0.3},
     {'Voisin': 2, 'Espèce': 'Versicolor', 'Distance': 0.5},
     {'Voisin': 3, 'Espèce': 'Virginica', 'Distance': 0.8}]
calculation:
  variant: a_la_main.tire_votes
  steps:
    voix:
      title: {fr: Décompte des voix, en: Counting the votes}
      points: 1
      answers:
        voix_setosa_1: {fr: "Premier iris : voix pour Setosa", en: "First iris: votes for Setosa"}
        voix_versicolor_1:
          fr: "Premier iris : voix pour Versicolor"
          en: "First iris: votes for Versicolor"
        voix_versicolor_2:
          fr: "Second iris : voix pour Versicolor"
          en: "Second iris: votes for Versicolor"
        voix_virginica_2:
          fr: "Second iris : voix pour Virginica"
          en: "Second iris: votes for Virginica"
      hint:
        fr: Chaque ligne du tableau vaut une voix. Pour chaque iris, ton total fait-il bien k ?
        en: Each row of the table is one vote. For each iris, does your total come to k?
    espece_1:
      title: {fr: Espèce prédite pour le premier iris, en: Species predicted for the first iris}
      kind: label
      points: 0.5
      hint:
        fr: Écris le nom de l'espèce qui a reçu le plus de voix, comme dans le tableau.
        en: Write the name of the species with the most votes, as it is in the table.
    espece_2:
      title: {fr: Espèce prédite pour le second iris, en: Species predicted for the second iris}
      kind: label
      points: 0.5
      hint:
        fr: Compare les voix du second iris seulement, puis écris le nom de l'espèce en tête.
        en: Compare the votes of the second iris only, then write the leading species' name.
mistakes:
  somme_des_distances:
    title: {fr: Distances additionnées, en: Distances added up}
    hint:
      fr: >-
        Tu additionnes les distances : un voisin éloigné pèserait alors plus qu'un voisin proche.
        Combien de voix chaque voisin donne-t-il ?
      en: >-
        You add up the distances, so a far neighbour would weigh more than a near one. How many
        votes does each neighbour give?
  plus_proche_seul:
    title: {fr: Seul le plus proche vote, en: Only the nearest votes}
    hint:
      fr: Tu ne fais voter que le plus proche, comme si k valait 1. Combien de voisins votent ici ?
      en: Only your nearest neighbour votes, as if k were 1. How many neighbours vote here?
  proportions:
    title: {fr: Proportions au lieu des voix, en: Shares instead of votes}
    hint:
      fr: Tu donnes la part de chaque espèce. On demande combien de voisins votent pour elle.
      en: You give each species' share. The question is how many neighbours vote for it.
  tableaux_melanges:
    title: {fr: Les deux tableaux mélangés, en: The two tables mixed}
    hint:
      fr: >-
        Tu comptes ensemble les voisins des deux iris. Chaque iris a son propre vote, et son propre
        tableau.
      en: >-
        You count the neighbours of both irises together. Each iris has its own vote, and its own
        table.
