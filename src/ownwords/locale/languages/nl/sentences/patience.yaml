# Dutch sentences for Patience, by machine. The slots are those of devices/patience/grammar.yaml.
examples: [Volgende kaart, Leg de rode vijf op de zwarte zes, Aas naar boven, Heer naar kolom drie, Geef me een hint]

intents:
  dealcard:
    data:
      - sentences:
          - "[geef [me|mij] (een|de)] (volgende|nieuwe|andere) kaart [<patience_please>]"
          - "nog een kaart [<patience_please>]"
          - "(draai|keer) (een|de volgende) kaart om [<patience_please>]"
          - "[een] kaart (omdraaien|delen|trekken)"
  newgame:
    data:
      - sentences:
          - "[(begin|start) een] nieuw spel [<patience_please>]"
  hint:
    data:
      - sentences:
          - "[geef [me|mij] een] (hint|tip) [<patience_please>]"
          - "wat kan ik (verplaatsen|spelen)"
  finishgame:
    data:
      - sentences:
          - "maak het spel af [<patience_please>]"
  movecard:
    data:
      - sentences:
          - "[<patience_move>] <patience_source> <patience_target> [leggen] [<patience_please>]"
          - "[<patience_move>] <patience_card> in <patience_column> {patience_column:from_column} <patience_target> [<patience_please>]"
          - "<patience_move> <patience_source> [<patience_please>]"
          - "[de] <patience_named_card> [<patience_please>]"
          - "(naar|op|in) <patience_column> {patience_column:to_column} [<patience_please>]"
          - "op [de] <patience_named_target> [<patience_please>]"

expansion_rules:
  patience_please: "(alsjeblieft|alstublieft|graag)"
  patience_move: "(leg|verplaats|zet|speel)"
  patience_column: "(kolom|rij)"
  # Dutch writes "hartenvrouw" and "harten vrouw" alike.
  patience_named_card: "({patience_suit:from_suit}[ ]{patience_value:from_value}|{patience_colour:from_colour} {patience_value:from_value})"
  patience_named_target: "({patience_suit:to_suit}[ ]{patience_value:to_value}|{patience_colour:to_colour} {patience_value:to_value})"
  patience_card: "[de] (<patience_named_card>|{patience_value:from_value})"
  patience_from: "((van|uit) <patience_column> {patience_column:from_column}|van de {patience_hand:from_hand})"
  patience_source: "(<patience_card> [<patience_from>]|<patience_column> {patience_column:from_column}|[de] {patience_drawn:from_hand})"
  patience_target: >-
    ((op|naar) [de] (<patience_named_target>|{patience_value:to_value}) [in <patience_column> {patience_column:to_column}]|(naar|op|in) <patience_column> {patience_column:to_column}|{patience_pile:to_pile})

lists:
  patience_suit:
    values:
      - {in: (klaveren|klaver), out: c}
      - {in: ruiten, out: d}
      - {in: harten, out: h}
      - {in: schoppen, out: s}
  patience_colour:
    values:
      - {in: rode, out: red}
      - {in: zwarte, out: black}
  patience_value:
    values:
      - {in: aas, out: "1"}
      - {in: (twee|2), out: "2"}
      - {in: (drie|3), out: "3"}
      - {in: (vier|4), out: "4"}
      - {in: (vijf|5), out: "5"}
      - {in: (zes|6), out: "6"}
      - {in: (zeven|7), out: "7"}
      - {in: (acht|8), out: "8"}
      - {in: (negen|9), out: "9"}
      - {in: (tien|10), out: "10"}
      - {in: boer, out: "11"}
      - {in: (vrouw|dame|koningin), out: "12"}
      - {in: (heer|koning), out: "13"}
  patience_column:
    range: {from: 1, to: 7}
  patience_hand:
    values:
      - {in: (hand|stapel|pot), out: "1"}
  patience_drawn:
    values:
      - {in: (getrokken|omgedraaide|open) kaart, out: "1"}
  patience_pile:
    values:
      - {in: "(naar boven|omhoog|(naar|op) de (aflegstapel|eindstapel))", out: foundation}
      - {in: "(naar|op|in) [de|een] lege (kolom|rij|plaats|plek)", out: empty}
