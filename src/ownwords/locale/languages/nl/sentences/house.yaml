# Dutch sentences for a house, by machine. The slots are those of devices/house/grammar.yaml.
# The lists house_room and house_device are made from the house file's own names, and from these for the usual ones.
names:
  rooms:
    living room: [woonkamer, huiskamer]
    kitchen: [keuken]
    bedroom: [slaapkamer]
    bathroom: [badkamer]
    hall: [hal, gang]
    office: [werkkamer, kantoor, studeerkamer]
    garage: [garage]
    garden: [tuin]
  devices:
    light: [licht, lamp]
    lights: [lichten, lampen, verlichting]
    lamp: [schemerlamp, staande lamp]
    lamps: [schemerlampen]
    door: [deur, poort]
    doors: [deuren]
    front door: [voordeur]
    tv: [tv, televisie]
    stereo: [stereo]
    vacuum: [stofzuiger]
    cooker: [fornuis, oven]
    microwave: [magnetron, microgolf]
    radio: [radio]
    coffee machine: [koffiezetapparaat, koffiemachine]
    blind: [rolgordijn, gordijn, gordijnen, rolluik]
    heater: [verwarming, kachel]
    washing machine: [wasmachine]
    computer: [computer]
    plug: [stekker, stopcontact]

# Each is shown only if the house has these.
examples:
  - {text: Doe het licht in de keuken aan, room: kitchen, device: light}
  - {text: Nu de radio, room: kitchen, device: radio}
  - {text: "Welke lampen zijn aan?", room: everywhere, device: lights}
  - {text: Doe ze uit, room: everywhere, device: lights}

intents:
  house_do:
    data:
      - sentences:
          - "[<house_put>] <house_target> [weer] {house_particle:action} [<house_please>]"
          - "[<house_put>] <house_roomless> {house_particle:action} <house_in> [<house_please>]"
          - "[(kun|wil) je] <house_target> {house_infinitive:action} [<house_please>]"
          - "{house_verb:action} <house_target> [<house_please>]"
          - "[<house_put>|maak] <house_target> [wat|iets|een beetje] {house_comparative:action} [<house_please>]"
          - "[zet|dim] <house_target> (op|naar) {house_percent:level}( procent|%) [<house_please>]"
          - "[maak|zet] <house_target> [op] {house_colour:action} [<house_please>]"
      - sentences:
          - "(wat|iets|een beetje) {house_comparative:action} [<house_please>]"
          - "{house_more:action} [<house_please>]"
        slots: {refer: light}
      - sentences:
          - "(zet|maak) koffie [<house_please>]"
        slots: {action: "on", device: coffee machine}
      - sentences:
          - "{house_door:action} de garage [<house_please>]"
        slots: {room: garage, device: door}
      # The last action or question again, for something else.
      - sentences:
          - "(nu|en [nu|ook]|ook) <house_fragment> [ook]"
          - "<house_fragment> ook"
        slots: {follow: "yes"}
      # The answer to "which one?"
      - sentences:
          - "[die] <house_inside> [<house_please>]"
          - "{house_all_of_them:room} [<house_please>]"

  house_ask:
    data:
      - sentences:
          - "(is|zijn|staat|staan) <house_target> [nog] (aan|uit|open|dicht|op slot)"
          - "controleer <house_target>"
        slots: {question: state}
      - sentences:
          - "waar (is|zijn|staat|staan) <house_noun>"
        slots: {question: where}
      - sentences:
          - "wat (is|staat) er <house_in>"
        slots: {question: what, device: everything}
      - sentences:
          - "welke {house_device:device} (zijn|staan) [er] [nog] {house_which_state:question} [<house_in>]"
      - sentences:
          - "wat (is|staat) er [nog] {house_which_state:question} [<house_in>]"
        slots: {device: everything}

expansion_rules:
  house_please: "(alsjeblieft|alstublieft|graag)"
  house_put: "(doe|zet|schakel)"
  house_the: "[de|het|mijn]"
  house_inside: "(in|van|op) <house_the> {house_room:room}"
  house_in: "(<house_inside>|{house_wider:room})"
  house_roomless: "(<house_the> {house_device:device}|{house_everything:device})"
  # Dutch writes "keukenlicht" as one word.
  house_noun: >-
    (<house_roomless> [<house_in>]|<house_the> {house_room:room}[ ]{house_device:device}|{house_all:room} {house_device:device})
  house_several: >-
    <house_the> {house_device:device} [in <house_the> {house_room:room}] en <house_the> {house_device:device3} [in <house_the> {house_room:where}]
  house_target: "(<house_noun>|<house_several>|{house_pronoun:refer})"
  house_fragment: "(<house_noun>|[in] (de|het) {house_room:room})"

lists:
  house_particle:
    values:
      - {in: aan, out: "on"}
      - {in: uit, out: "off"}
      - {in: open, out: open}
      - {in: dicht, out: close}
      - {in: op slot, out: lock}
      - {in: van het slot, out: unlock}
  house_infinitive:
    values:
      - {in: (aandoen|aanzetten|inschakelen), out: "on"}
      - {in: (uitdoen|uitzetten|uitschakelen), out: "off"}
      - {in: (openen|opendoen), out: open}
      - {in: (sluiten|dichtdoen), out: close}
      - {in: (vergrendelen|op slot doen), out: lock}
      - {in: ontgrendelen, out: unlock}
      - {in: dimmen, out: dimmer}
  house_verb:
    values:
      - {in: start, out: "on"}
      - {in: open, out: open}
      - {in: sluit, out: close}
      - {in: vergrendel, out: lock}
      - {in: ontgrendel, out: unlock}
      - {in: dim, out: dimmer}
  house_door:
    values:
      - {in: open, out: open}
      - {in: sluit, out: close}
  house_comparative:
    values:
      - {in: (zachter|donkerder|lager|minder fel), out: dimmer}
      - {in: (feller|lichter|hoger|helderder), out: brighter}
  house_more:
    values:
      - {in: minder licht, out: dimmer}
      - {in: meer licht, out: brighter}
  house_percent:
    range: {from: 0, to: 100}
  house_colour:
    values:
      - {in: wit, out: white}
      - {in: "warm[ ]wit", out: warm white}
      - {in: rood, out: red}
      - {in: oranje, out: orange}
      - {in: geel, out: yellow}
      - {in: groen, out: green}
      - {in: blauw, out: blue}
      - {in: paars, out: purple}
      - {in: roze, out: pink}
  house_which_state:
    values:
      - {in: aan, out: which on}
      - {in: uit, out: which off}
      - {in: open, out: which open}
      - {in: dicht, out: which closed}
      - {in: op slot, out: which locked}
      - {in: van het slot, out: which unlocked}
  house_pronoun:
    values:
      - {in: (hem|die|dat), out: it}
      - {in: "ze [allemaal|allebei]", out: them}
  house_everything:
    values:
      - {in: (alles|alle apparaten), out: everything}
  house_all:
    values:
      - {in: (alle|beide), out: everywhere}
  house_all_of_them:
    values:
      - {in: allemaal, out: everywhere}
  house_wider:
    values:
      - {in: (hier|in deze kamer), out: here}
      - {in: "(overal|in [het] [hele] huis)", out: everywhere}
