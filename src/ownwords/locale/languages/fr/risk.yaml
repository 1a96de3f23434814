# Machine-translated. See ../en/risk.yaml.
risky: [
  portail*, portillon, porte, portes, serrure*, verrou*, déverrouill*, gâche, alarme*, sirène*,
  chauff*, radiateur*, chaudière, poêle, cheminée, four, fours, cuisinière, plaque, plaques, friteuse, gaz, oxygène, respirateur,
]
harmless: [
  lumière*, lampe*, éclairage, guirlande, télé, télévision, musique, enceinte, ventilateur,
  fenêtre*, volet*, rideau*,
]
