title:
  fr: Les k plus proches voisins
  en: The k nearest neighbours
statement:
  fr: |
    Tu croises un Pokémon inconnu. Tu peux mesurer ses points de vie et son attaque, mais pas son
    type. Comment le deviner ? En regardant les Pokémon connus qui lui ressemblent le plus : s'ils
    sont presque tous de type Eau, il y a fort à parier qu'il l'est aussi.

    C'est l'algorithme des **k plus proches voisins**, l'un des plus simples de l'apprentissage
    automatique. Tu vas le construire pas à pas :

    1. mesurer la distance entre la **cible** (le Pokémon inconnu) et chaque Pokémon connu ;
    2. trier les Pokémon du plus proche au plus éloigné ;
    3. garder les $k$ premiers ;
    4. les faire voter.

    Tu le dérouleras enfin à la main, sur des fruits. Chaque fonction peut appeler les précédentes,
    et une même erreur ne t'est comptée qu'une fois.

    *Le choix des 34 Pokémon vient du cours de NSI de Germain Becker.*
  en: |
    You meet an unknown Pokémon. You can measure its hit points and its attack, but not its type.
    How could you guess it? By looking at the known Pokémon that are most like it: if nearly all of
    them are of type Eau (water), it probably is too.

    This is the **k nearest neighbours** algorithm, one of the simplest in machine learning. You
    will build it step by step:

    1. measure the distance from the **target** (the unknown Pokémon) to each known one;
    2. sort the Pokémon from the nearest to the farthest;
    3. keep the first $k$;
    4. have them vote.

    Last, you will run it by hand, on fruit. Each function may call the earlier ones, and one
    mistake is charged only once.

    *The choice of the 34 Pokémon comes from Germain Becker's NSI lesson.*
exercises: [distance, cree_liste, tri, knn, vote, fruits]
