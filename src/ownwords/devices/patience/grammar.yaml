# English sentences for Patience. A sentence gives only what it says; the legal moves supply the rest.
# Beyond the paper's slots, it may give a colour (from_colour, to_colour) or a kind of pile (from_pile, to_pile).
language: en

intents:
  dealcard:
    data:
      - sentences:
          - "<patience_ask> (deal|draw) [again|[a|the next|another|a new] card] [please]"
          - "<patience_ask> (turn|flip) [over] (a|the next|another) card [please]"
          - "[give me (a|the)] (next|new) card [please]"
          - "[give me] another card [please]"
  newgame:
    data:
      - sentences:
          - "<patience_ask> [(start|deal|play) a] new game [please]"
          - "<patience_ask> restart the game [please]"
  hint:
    data:
      - sentences:
          - "[<patience_ask> (give|show) me a|I need a] hint [please]"
          - "what can I (move|play)"
  finishgame:
    data:
      - sentences:
          - "<patience_ask> finish (the|this) game [please]"
  movecard:
    data:
      # A bare "five" is not a move: it needs a verb, a suit, a colour or somewhere to go.
      - sentences:
          - "[<patience_move>] <patience_source> <patience_target> [please]"
          - "[<patience_move>] <patience_card> in column {patience_column:from_column} <patience_target> [please]"
          - "<patience_move> <patience_source> [please]"
          - "[the] <patience_named_card> [please]"
          - "[<patience_move> it] (to|onto|into) column {patience_column:to_column} [please]"
          - "[<patience_move> it] (on|onto) the <patience_named_target> [please]"

expansion_rules:
  patience_ask: "[please|can you|could you]"
  patience_move: "<patience_ask> (move|put|play|place|send)"
  patience_named_card: >-
    ({patience_value:from_value} of {patience_suit:from_suit}|{patience_colour:from_colour} {patience_value:from_value})
  patience_named_target: >-
    ({patience_value:to_value} of {patience_suit:to_suit}|{patience_colour:to_colour} {patience_value:to_value})
  patience_card: "[the] (<patience_named_card>|{patience_value:from_value})"
  patience_from: >-
    (from column {patience_column:from_column}|from the ({patience_hand:from_hand}|{patience_foundation:from_pile}))
  patience_source: >-
    (<patience_card> [<patience_from>]|column {patience_column:from_column}|[the] {patience_drawn:from_hand})
  patience_target: >-
    ((on|onto|to|on top of) [the] (<patience_named_target>|{patience_value:to_value}) [in column {patience_column:to_column}]|(to|in|into|on|onto) column {patience_column:to_column}|{patience_pile:to_pile})

lists:
  patience_suit:
    values:
      - {in: clubs, out: c}
      - {in: diamonds, out: d}
      - {in: hearts, out: h}
      - {in: spades, out: s}
  patience_colour:
    values: [red, black]
  patience_value:
    values:
      - {in: ace, out: "1"}
      - {in: (two|2), out: "2"}
      - {in: (three|3), out: "3"}
      - {in: (four|4), out: "4"}
      - {in: (five|5), out: "5"}
      - {in: (six|6), out: "6"}
      - {in: (seven|7), out: "7"}
      - {in: (eight|8), out: "8"}
      - {in: (nine|9), out: "9"}
      - {in: (ten|10), out: "10"}
      - {in: jack, out: "11"}
      - {in: queen, out: "12"}
      - {in: king, out: "13"}
  patience_column:
    range: {from: 1, to: 7}
  patience_hand:
    values:
      - {in: (hand|waste|pile|deck|stock), out: "1"}
  patience_drawn:
    values:
      - {in: (drawn|dealt|waste) card, out: "1"}
  patience_foundation:
    values:
      - {in: (foundation|top), out: foundation}
  patience_pile:
    values:
      - {in: "(up [top]|[up] (to|on|onto) [the] (foundation|top))", out: foundation}
      - {in: "(to|in|into|on|onto) [the|an] empty (column|space)", out: empty}
      - {in: "(to|in|into) the (space|gap)", out: empty}
