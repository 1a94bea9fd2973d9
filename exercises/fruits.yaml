kind: calculation
title:
  fr: Pomme ou orange ? Le calcul à la main
  en: Apple or orange? Working it by hand
statement:
  fr: |
    Ici, pas de fonction à écrire : tu déroules toi-même l'algorithme, avec une calculatrice.

    Cinq fruits ont été pesés, et leur couleur notée entre 0 et 1. On connaît leur classe :

    {{ fruits }}

    Voici un fruit mystère. Est-ce une pomme ou une orange ?

    {{ mystere }}

    **Mettre les mesures à la même échelle.** Entre deux fruits, le poids varie de plusieurs
    dizaines de grammes, alors que la couleur varie de moins de 1. Si l'on prenait ces nombres tels
    quels, le poids déciderait presque seul. On **divise donc chaque poids par 100**, y compris
    celui du fruit mystère. Pour un fruit de poids $p$ et de couleur $c$, et le fruit mystère de
    poids $p_m$ et de couleur $c_m$ :

    $$d = \sqrt{(p/100 - p_m/100)^2 + (c - c_m)^2}$$

    Par exemple, entre un fruit (230 g ; 0,2) et un fruit (110 g ; 0,8), la distance est
    $\sqrt{1{,}2^2 + 0{,}6^2} \approx 1{,}342$.

    1. Calcule la distance du fruit mystère à chacun des cinq fruits. Donne au moins **trois
       décimales** : un écart de 0,001 est accepté.
    2. Classe les cinq fruits, désignés par leur lettre, **du plus proche au plus éloigné**.
    3. Donne les trois plus proches voisins, dans l'ordre que tu veux.
    4. Fais-les voter : la classe la plus fréquente parmi eux est la prédiction pour $k = 3$.
    5. Recommence le vote avec $k = 1$, puis avec $k = 5$. La prédiction dépend-elle de $k$ ?

    Une erreur ne coûte qu'une fois : si la suite est cohérente avec tes propres résultats, elle
    garde ses points. Des valeurs inventées, ou la même réponse partout, ne rapportent rien.
  en: |
    There is no function to write here: you carry out the algorithm yourself, with a calculator.

    Five fruits have been weighed (`Poids (g)`), and their colour (`Couleur`) rated from 0 to 1. Their
    class is known: `Pomme` (apple) or `Orange`.

    {{ fruits }}

    Here is a mystery fruit. Is it a `Pomme` or an `Orange`?

    {{ mystere }}

    **Put the measurements on the same scale.** From one fruit to another the weight changes by tens
    of grams, while the colour changes by less than 1. Taken as they are, the weights would decide
    almost alone. So **divide every weight by 100**, the mystery fruit's too. For a fruit of weight
    $w$ and colour $c$, and the mystery fruit of weight $w_m$ and colour $c_m$:

    $$d = \sqrt{(w/100 - w_m/100)^2 + (c - c_m)^2}$$

    For example, the distance between a fruit (230 g, 0.2) and a fruit (110 g, 0.8) is
    $\sqrt{1.2^2 + 0.6^2} \approx 1.342$.

    1. Work out the distance from the mystery fruit to each of the five. Give at least **three
       decimals**: a difference of 0.001 is accepted.
    2. Rank the five fruits by their letters, **from the nearest to the farthest**.
    3. Give the three nearest neighbours, in any order.
    4. Let them vote: the most frequent class among them is the prediction for $k = 3$.
    5. Vote again with $k = 1$, then with $k = 5$. Does the prediction depend on $k$?

    A mistake costs only once: later steps keep their marks if they follow from your own results.
    Invented values, or the same answer everywhere, earn nothing.
figure: a_la_main.figure_fruits
given:
  fruits: |
    [{'Fruit': 'A', 'Poids (g)': 150, 'Couleur': 0.8, 'Classe': 'Pomme'},
     {'Fruit': 'B', 'Poids (g)': 170, 'Couleur': 0.9, 'Classe': 'Pomme'},
     {'Fruit': 'C', 'Poids (g)': 140, 'Couleur': 0.3, 'Classe': 'Orange'},
     {'Fruit': 'D', 'Poids (g)': 160, 'Couleur': 0.4, 'Classe': 'Orange'},
     {'Fruit': 'E', 'Poids (g)': 180, 'Couleur': 0.7, 'Classe': 'Pomme'}]
  mystere: "{'Poids (g)': 155, 'Couleur': 0.5}"
calculation:
  variant: a_la_main.tire_fruits
  steps:
    distances:
      title: {fr: Distances au fruit mystère, en: Distances to the mystery fruit}
      points: 2
      decimals: 3
      answers:
        d_A: {fr: Distance au fruit A, en: Distance to fruit A}
        d_B: {fr: Distance au fruit B, en: Distance to fruit B}
        d_C: {fr: Distance au fruit C, en: Distance to fruit C}
        d_D: {fr: Distance au fruit D, en: Distance to fruit D}
        d_E: {fr: Distance au fruit E, en: Distance to fruit E}
      hint:
        fr: >-
          Refais d'abord l'exemple de l'énoncé : les deux écarts, leurs carrés, la somme, puis la
          racine. N'arrondis qu'à la fin.
        en: >-
          First redo the statement's example: the two gaps, their squares, the sum, then the root.
          Round only at the end.
    classement:
      title: {fr: Classement du plus proche au plus éloigné, en: Ranking from nearest to farthest}
      kind: ranking
      points: 1
      hint:
        fr: Écris les cinq lettres, une fois chacune, dans l'ordre des distances croissantes.
        en: Write the five letters, once each, in order of increasing distance.
    voisins_k3:
      title: {fr: Les trois plus proches voisins, en: The three nearest neighbours}
      kind: set
      points: 0.5
      hint:
        fr: Il faut trois lettres. Où se trouvent les fruits les plus proches dans ton classement ?
        en: Three letters are needed. Where in your ranking are the nearest fruits?
    prediction_k3:
      title: {fr: Classe prédite avec k = 3, en: Class predicted with k = 3}
      kind: label
      points: 0.5
      hint:
        fr: Relève dans le tableau la classe de chacun des trois voisins, puis compte les voix.
        en: Look up the class of each of the three neighbours in the table, then count the votes.
    prediction_k1:
      title: {fr: Classe prédite avec k = 1, en: Class predicted with k = 1}
      kind: label
      points: 0.5
      hint:
        fr: Un seul fruit vote. Lequel, et quelle est sa classe dans le tableau ?
        en: Only one fruit votes. Which one, and what is its class in the table?
    prediction_k5:
      title: {fr: Classe prédite avec k = 5, en: Class predicted with k = 5}
      kind: label
      points: 0.5
      hint:
        fr: Chacun des cinq voisins a une voix, qu'il soit proche ou éloigné.
        en: Each of the five neighbours has one vote, whether it is near or far.
mistakes:
  poids_non_divise:
    title: {fr: Poids non divisé par 100, en: Weight not divided by 100}
    hint:
      fr: >-
        Tu as gardé les poids en grammes : la couleur ne compte alors presque plus. Que faut-il
        faire de chaque poids avant de calculer l'écart ?
      en: >-
        You kept the weights in grams, so the colour hardly counts. What must be done to each weight
        before taking the gap?
  sans_racine:
    title: {fr: Racine carrée oubliée, en: Square root left out}
    hint:
      fr: Tu donnes les carrés des distances. Quelle est la dernière opération de la formule ?
      en: You give the squares of the distances. What is the last operation in the formula?
  manhattan:
    title: {fr: Écarts additionnés, en: Gaps added up}
    hint:
      fr: >-
        Tu additionnes les deux écarts. La racine d'une somme de carrés ne se simplifie pas : que
        faut-il calculer avant de prendre la racine ?
      en: >-
        You add the two gaps. The root of a sum of squares does not simplify: what must be worked
        out before taking the root?
  division_apres_carre:
    title: {fr: Division par 100 après le carré, en: Divided by 100 after squaring}
    hint:
      fr: >-
        Tu divises par 100 le carré de l'écart de poids. Dans la formule, la division vient-elle
        avant ou après le carré ?
      en: >-
        You divide the square of the weight gap by 100. In the formula, does the division come
        before or after the square?
  mystere_non_divise:
    title: {fr: Poids du fruit mystère non divisé, en: Mystery fruit's weight not divided}
    hint:
      fr: >-
        Tu compares un poids divisé par 100 à un poids resté en grammes. Quel fruit as-tu oublié de
        mettre à l'échelle ?
      en: >-
        You compare a weight divided by 100 with one still in grams. Which fruit did you forget to
        scale?
  ordre_decroissant:
    title: {fr: Classement à l'envers, en: Ranking reversed}
    hint:
      fr: >-
        Ton classement commence par le fruit le plus éloigné. Un fruit proche a-t-il une grande ou
        une petite distance ?
      en: >-
        Your ranking starts with the farthest fruit. Does a near fruit have a large or a small
        distance?
equivalent:
  "prediction_k1: classement[:1] -> classement[:2]": >-
    Two neighbours agree or tie, and `mode` settles a tie in favour of the first, the nearest.
