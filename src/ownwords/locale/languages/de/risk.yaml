# Machine-translated. See ../en/risk.yaml.
risky: [
  tor, tore, "*hoftor", "*gartentor", "*rolltor", "*schiebetor", "*einfahrtstor", torantrieb, "*tür", "*türen", "*tuer",
  "*öffner", "*oeffner", "*schloss", entriegel*, alarm*, sirene*, "*heiz*", "*ofen", "*öfen", kamin,
  "*herd", kochfeld, kochplatte, herdplatte, fritteuse, bügeleisen, sauerstoff*, beatmung*,
]
harmless: [
  "*licht", "*lichter", lichterkette, "*beleuchtung", "*lampe", "*lampen", "*leuchte", fernseher, musik, lautsprecher,
  "*fenster", "*rollo", "*rollladen", "*jalousie", "*vorhang", markise,
]
