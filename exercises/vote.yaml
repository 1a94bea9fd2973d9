title:
  fr: Faire voter les voisins
  en: Having the neighbours vote
statement:
  fr: |
    Il reste à conclure. Chaque voisin vote pour son propre type, et l'on attribue à la cible le
    type qui reçoit le plus de voix. Tous ont une voix, qu'ils soient tout près ou un peu plus loin.

    Écris la fonction `vote`, qui reçoit une liste de lignes `[nom, type, distance]` et renvoie **le
    type le plus fréquent**.

    - La liste n'est jamais vide, et pas forcément triée. Des noms et des lignes peuvent se répéter.
    - Les types sont **quelconques** : `'Eau'` et `'Psy'`, mais aussi `'Feu'`, `'Plante'`… Le
      gagnant n'a donc pas toujours plus de la moitié des voix.
    - Si plusieurs types sont à égalité en tête, renvoie l'un d'eux, au choix. Un $k$ impair
      n'évite ces égalités que s'il y a deux types.
    - La fonction ne doit pas modifier son argument.

    Ton classifieur est alors complet : `vote(knn(pokemons, cible, k))`. Essaie-le sur
    `{'Points de vie': 90, 'Attaque': 60}` avec $k$ = 1, 3, 9 puis 34. La prédiction change ! Et
    pourquoi, avec $k = 34$, ne dépend-elle plus de la cible ?
  en: |
    One step is left. Each neighbour votes for its own type, and the target is given the type with
    the most votes. Each has one vote, whether it is very near or a little farther.

    Write the function `vote`, which takes a list of rows `[name, type, distance]` and returns **the
    most frequent type**.

    - The list is never empty, and need not be sorted. Names and rows may repeat.
    - There may be **any types**: `'Eau'` and `'Psy'`, but also `'Feu'`, `'Plante'`… So the winner
      does not always have more than half the votes.
    - If several types tie for the lead, return any one of them. An odd $k$ rules out such ties only
      when there are two types.
    - The function must not change its argument.

    Your classifier is then complete: `vote(knn(pokemons, cible, k))`. Try it on
    `{'Points de vie': 90, 'Attaque': 60}` with $k$ = 1, 3, 9 and then 34. The prediction changes!
    And why, with $k = 34$, does it no longer depend on the target?
figure: figures.effect_of_k
given:
  pokemons: data/pokemons.csv
accept: checks.same_vote
examples:
  - call: "vote([['Tarpaud', 'Eau', 15.0], ['Eoko', 'Psy', 18.0], ['Groret', 'Psy', 18.0]])"
    returns: "'Psy'"
  - call: "vote([['Mew', 'Psy', 1.0], ['Goupix', 'Feu', 2.0], ['Gobou', 'Eau', 3.0], ['Caninos', 'Feu', 4.0]])"
    returns: "'Feu'"
  - call: "vote([['Deoxys', 'Psy', 0.0], ['Gobou', 'Eau', 0.0]])"
    returns: "'Psy'"
    also: ["'Eau'"]
requires: len(voisins) >= 1
groups:
  deux_types:
    title: {fr: "Eau contre Psy, sans égalité", en: "Eau against Psy, with no tie"}
    points: 1
    values_only: true
    generate: strategies.duels
    hidden:
      - "vote([['Kadabra', 'Psy', 1.5], ['Lokhlass', 'Eau', 2.5], ['Stari', 'Eau', 3.5], ['Krabby', 'Eau', 4.5], ['Hypnomade', 'Psy', 5.5]])"
      - "vote([['Stari', 'Eau', 1.5], ['Kadabra', 'Psy', 2.5], ['Hypnomade', 'Psy', 3.5], ['Kadabra', 'Psy', 4.5], ['Krabby', 'Eau', 5.5]])"
  tous_les_types:
    title: {fr: Types quelconques et égalités, en: Any types and ties}
    points: 1.5
    values_only: true
    generate: strategies.ballots
    hidden:
      - "vote([['Stari', 'Eau', 1.5], ['Tygnon', 'Combat', 2.5], ['Ponyta', 'Feu', 3.5], ['Machoc', 'Combat', 4.5], ['Smogo', 'Poison', 5.5]])"
      - "vote([['Stari', 'Eau', 1.5], ['Abo', 'Poison', 2.5], ['Sabelette', 'Sol', 3.5], ['Smogo', 'Poison', 4.5], ['Osselait', 'Sol', 5.5]])"
      - "vote([['Minidraco', 'Dragon', 7.5]])"
  sans_modifier:
    title:
      fr: Résultat juste sans modifier l'argument
      en: Right result with the argument unchanged
    points: 0.5
    generate: strategies.ballots
    hidden:
      - "vote([['Stari', 'Eau', 9.5], ['Chenipan', 'Insecte', 8.5], ['Aspicot', 'Insecte', 7.5], ['Ponyta', 'Feu', 0.5]])"
    tests: [tests/test_vote.py]
hint:
  fr: Compte les voix de chaque type rencontré, sans supposer que tu les connais à l'avance.
  en: Count the votes of each type you meet, without assuming that you know them beforehand.
mistakes:
  plus_proche:
    title: {fr: Type du plus proche, en: The nearest one's type}
    hint:
      fr: >-
        Tu renvoies le type d'un seul voisin, le premier ou le plus proche. Les autres aussi ont une
        voix : compte-les toutes avant de conclure.
      en: >-
        You return the type of a single neighbour, the first or the nearest. The others have a vote
        too: count them all before you decide.
  deux_types_seulement:
    title: {fr: Seulement Eau et Psy, en: Only Eau and Psy}
    hint:
      fr: >-
        Ton vote ne connaît que `'Eau'` et `'Psy'`. Quelle structure permet de tenir un compteur par
        type, sans connaître les types à l'avance ?
      en: >-
        Your vote knows only `'Eau'` and `'Psy'`. Which structure can keep one counter for each
        type, without knowing the types beforehand?
  ordre_alphabetique:
    title: {fr: Dernier type de l'alphabet, en: Last type in the alphabet}
    hint:
      fr: >-
        Tu renvoies le dernier type dans l'ordre alphabétique. Appliqué à un dictionnaire, `max`
        compare les clés : que voulais-tu comparer ?
      en: >-
        You return the last type in alphabetical order. On a dictionary, `max` compares the keys:
        what did you mean to compare?
  nombre_de_voix:
    title: {fr: Nombre de voix renvoyé, en: Number of votes returned}
    hint:
      fr: Tu renvoies le nombre de voix du gagnant. Il reste à dire quel type les a obtenues.
      en: You return the winner's number of votes. You still have to say which type got them.
  mauvaise_colonne:
    title: {fr: Vote sur la mauvaise colonne, en: Vote on the wrong column}
    hint:
      fr: >-
        Tu comptes les noms ou les distances. À quel indice se trouve le type dans
        `[nom, type, distance]` ?
      en: >-
        You count the names or the distances. At which index is the type in
        `[name, type, distance]`?
  minoritaire:
    title: {fr: Type le moins fréquent, en: Least frequent type}
    hint:
      fr: Tu renvoies le type qui a le moins de voix. Vérifie le sens de ta comparaison ou de ton tri.
      en: You return the type with the fewest votes. Check the direction of your comparison or sort.
  record_oublie:
    title: {fr: Meilleur score non retenu, en: Best score not kept}
    hint:
      fr: >-
        Tu renvoies le dernier type examiné, quel que soit son score. Quand un type prend la tête,
        que faut-il retenir en plus de son nom ?
      en: >-
        You return the last type you looked at, whatever its score. When a type takes the lead, what
        must you remember besides its name?
