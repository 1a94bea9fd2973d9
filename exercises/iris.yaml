title:
  fr: "Les iris : régler et évaluer un classifieur"
  en: "Irises: tuning and evaluating a classifier"
statement:
  fr: |
    Ton premier classifieur ne connaissait que deux caractéristiques. Tu vas en écrire un qui
    convient à toute table, puis te poser les questions que l'on se pose en pratique : se
    trompe-t-il souvent ? Quel $k$ choisir ? Peut-il prédire un nombre ? Où sont ses limites ?

    Les données sont 150 iris de trois espèces, dont on a mesuré les sépales et les pétales. Elles
    sont partagées en deux tables : `entrainement`, les 100 fleurs que le classifieur connaît, et
    `validation`, 50 fleurs mises de côté pour le mettre à l'épreuve.

    Chaque fonction peut appeler les précédentes, et une même erreur ne t'est comptée qu'une fois.

    *Données publiées par R. A. Fisher en 1936, dans la version distribuée avec scikit-learn.*
  en: |
    Your first classifier knew only two features. You will write one that suits any table, and then
    ask the questions that come up in practice. Is it often wrong? Which $k$ is best? Can it predict
    a number? Where are its limits?

    The data are 150 irises of three species, whose sepals and petals were measured. They are split
    into two tables: `entrainement`, the 100 flowers that the classifier knows, and `validation`, 50
    flowers held out to put it to the test.

    Each function may call the earlier ones, and one mistake is charged only once.

    *Data published by R. A. Fisher in 1936, in the version that comes with scikit-learn.*
exercises: [votes, euclidienne, normalise, classifie, taux_reussite, meilleur_k, regression, contraste]
