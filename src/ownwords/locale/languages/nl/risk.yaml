# Machine-translated. See ../en/risk.yaml.
risky: [
  "*poort", "*poorten", hek, "*deur", "*deuren", "*deuropener", slot, sloten, deurslot, ontgrendel*, alarm*, sirene*,
  "*kachel", "*kachels", "*verwarming", ketel, "*haard", fornuis, "*oven", kookplaat, frituur*, strijkijzer, zuurstof*, tillift,
]
harmless: [
  "*licht", "*lichten", "*verlichting", "*lampen", "*lampje", televisie, muziek, luidspreker,
  raam, ramen, "*gordijn", "*gordijnen", rolluik, rolluiken, jaloezie*, zonwering,
]
