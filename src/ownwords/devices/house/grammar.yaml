# English sentences for a house. The lists house_room, house_device and house_colour are made from the house file.
#
# Slots beyond the schema's: room2, device2, room3, device3 (conjunction), where (a room at the end of a
# conjunction), refer (a pronoun), follow (ellipsis), level and by (percentages), was (an old colour).
# Remarks such as "it is dark in here" are left out: people say them to each other.
language: en

intents:
  house_do:
    data:
      - sentences:
          - "<house_ask> {house_verb:action} <house_target> <house_end>"
          - "<house_ask> [<house_turn>] <house_target> [back] {house_particle:action} <house_end>"
          - "<house_ask> [<house_turn>] <house_roomless> {house_particle:action} <house_in> <house_end>"
          # Brightness
          - "<house_ask> {house_dim:action} [<house_brightness> (of|on)] <house_target> [<house_amount>] <house_end>"
          - "<house_ask> [turn|put|make] <house_target> (<house_dimmer>|{house_updown:action} [<house_amount>]) <house_end>"
          - "<house_ask> [<house_set>] [<house_brightness> of] <house_target> [brightness|up|down] (to|at) <house_level> <house_end>"
          - "<house_ask> (dim|brighten|lower|raise|turn (up|down)) <house_target> to <house_level> <house_end>"
          # Colour
          - "<house_ask> [<house_set>|make] [[the] <house_hue> of] <house_target> [<house_hue>] [[from {house_colour:was}] to] {house_colour:action} [<house_hue>] <house_end>"
      - sentences:
          - "<house_ask> (shut|power) <house_target> down <house_end>"
        slots: {action: "off"}
      - sentences:
          - "<house_ask> {house_dim:action} <house_brightness> [<house_amount>] <house_end>"
          - "<house_ask> <house_set> <house_brightness> to <house_level> <house_end>"
          - "<house_ask> <house_set> [the] <house_hue> to {house_colour:action} <house_end>"
          - "<house_dimmer> [please|thanks]"
          - "[give me] {house_more:action} [please]"
        slots: {refer: light}
      - sentences:
          - "<house_ask> {house_dim:action} (<house_place>|<house_brightness> <house_in>) [<house_amount>] <house_end>"
          - "<house_ask> make (<house_place> <house_dimmer>|it <house_dimmer> <house_in>) <house_end>"
          - "<house_ask> <house_set> <house_brightness> <house_in> to <house_level> <house_end>"
          - "[I want|I would like|I'd like|give me|switch to] {house_colour:action} [coloured|colored] (lights|lighting) [<house_in>] <house_end>"
        slots: {device: lights}
      - sentences:
          - "<house_ask> (make|brew|prepare|start [making|brewing]) [me|us] [a|some|more|the|my|a (cup|pot) of] coffee <house_end>"
        slots: {action: "on", device: coffee machine}
      - sentences:
          - "<house_ask> ((start|begin) (vacuuming|hoovering)|(vacuum|hoover|clean) the (floor|floors|carpet|carpets|house)) <house_end>"
        slots: {action: "on", device: vacuum}
      - sentences:
          - "<house_ask> {house_door:action} the garage <house_end>"
        slots: {room: garage, device: door}
      # Ellipsis: the last action or question again, for something else.
      - sentences:
          - "(now|and [now|also]|also|(what|how) about|[do] the same (for|with)) <house_fragment> [too|as well] [please]"
          - "<house_fragment> (too|as well) [please]"
        slots: {follow: "yes"}
      # The answer to "which one?"
      - sentences:
          - "(the {house_room:room} [one|{house_device:device}]|{house_room:room} {house_device:device}|[the one] in the {house_room:room}|the {house_device:device}) [please]"
          - "{house_all_of_them:room} [please]"

  house_ask:
    data:
      - sentences:
          - "(is|are) <house_target> <house_state>"
          - "(is|are) <house_roomless> <house_state> <house_in>"
          - "<house_tell> (if|whether) <house_target> (is|are) <house_state>"
          - "(did I leave|have I left) (<house_single> <house_state>|<house_roomless> <house_state> <house_in>)"
          - "(how bright|what <house_hue>) (is|are) <house_single>"
          - "<house_ask> check <house_single> [please]"
        slots: {question: state}
      - sentences:
          - "[<house_tell>] (where (is|are)|where's|which room has) <house_single>"
          - "<house_tell> where <house_single> (is|are)"
        slots: {question: where}
      - sentences:
          - "[<house_tell>] (what is|what's|(what|which) devices are) [there] <house_in>"
          - "<house_tell> what there is <house_in>"
        slots: {question: what, device: everything}
      - sentences:
          - "[<house_tell>] (which|what|how many) {house_device:device} (is|are) <house_which> [<house_in>]"
          - "[<house_tell>] (which|what|how many) {house_device:device} <house_in> (is|are) <house_which>"
          - "(is|are) [there] any {house_device:device} <house_which> [<house_in>]"
      - sentences:
          - "[<house_tell>] (what is|what's|(which|what) (devices|things) are) <house_which> [<house_in>]"
          - "(is [there]|did I leave|have I left) anything <house_which> [<house_in>]"
        slots: {device: everything}

expansion_rules:
  house_ask: "[now|and|hey] [please|(can|could|would|will) you [please]|(I want|I need|I'd like) you to]"
  house_tell: "([(can|could) you] [please] tell me|do you know)"
  house_end: "[again|now|too] [for me] [please|thanks]"
  house_turn: "(turn|switch|put|power|shut|cut|flip)"
  house_set: "(set|change|turn|switch|put)"
  house_the: "[the|my]"
  house_hue: "(colour|color)"
  house_brightness: "[the] brightness"
  house_little: "(a [little] bit|a little)"
  house_amount: "(<house_little>|by {house_percent:by}( percent|%))"
  house_dimmer: "[<house_little>] {house_comparative:action}"
  house_level: "({house_percent:level}( percent|%)|{house_named_level:level})"
  house_state: "[still] [switched|turned] (on|off|open|closed|shut|locked|unlocked)"
  house_which: "[still] [switched|turned] {house_which_state:question}"

  house_place: "(<house_the> {house_room:room}|{house_this_room:room})"
  house_in: "((in|of) <house_place>|{house_wider:room})"
  house_roomless: "([all [of]] <house_the> {house_device:device}|{house_everything:device})"
  house_noun: >-
    (<house_the> {house_device:device}|[all [of]] <house_place> {house_device:device}|{house_all:room} {house_device:device}|<house_roomless> <house_in>|{house_everything:device})
  house_single: "(<house_noun>|{house_pronoun:refer})"
  house_first: "<house_the> ([{house_room:room}] {house_device:device}|{house_device:device} in <house_the> {house_room:room})"
  house_second: "<house_the> ([{house_room:room2}] {house_device:device2}|{house_device:device2} in <house_the> {house_room:room2})"
  house_last: "<house_the> ([{house_room:room3}] {house_device:device3}|{house_device:device3} in <house_the> {house_room:where})"
  house_rooms: "<house_the> {house_room:room} [[and] [the] {house_room:room2}] and [the] {house_room:room3}"
  house_several: >-
    (<house_first> [[and] <house_second>] and <house_last>|<house_rooms> {house_device:device3}|<house_roomless> in <house_rooms>)
  house_target: "(<house_single>|<house_several>)"
  house_fragment: "(<house_noun>|<house_several>|[in] the {house_room:room}|the {house_room:room} one)"

lists:
  house_verb:
    values:
      - {in: "((turn|switch|put|power) [back] on|start|activate|enable|run)", out: "on"}
      - {in: "((turn|switch|put|shut|power|cut) off|(put|turn) out|shut down|stop|deactivate|disable)", out: "off"}
      - {in: open, out: open}
      - {in: (close|shut), out: close}
      - {in: lock, out: lock}
      - {in: unlock, out: unlock}
  house_door:
    values:
      - {in: open, out: open}
      - {in: (close|shut), out: close}
  house_particle:
    values:
      - {in: "on", out: "on"}
      - {in: (off|out), out: "off"}
  house_dim:
    values:
      - {in: (dim|darken|lower|reduce|decrease|turn down), out: dimmer}
      - {in: "(brighten [up]|lighten|raise|increase|turn up)", out: brighter}
  house_updown:
    values:
      - {in: down, out: dimmer}
      - {in: up, out: brighter}
  house_comparative:
    values:
      - {in: (dimmer|darker|less bright), out: dimmer}
      - {in: brighter, out: brighter}
  house_more:
    values:
      - {in: less light, out: dimmer}
      - {in: more light, out: brighter}
  house_percent:
    range: {from: 0, to: 100}
  house_named_level:
    values:
      - {in: "[the] minimum", out: "10"}
      - {in: "(half|medium) [brightness|power]", out: "50"}
      - {in: "(full|[the] maximum) [brightness|power]", out: "100"}
  house_which_state:
    values:
      - {in: "on", out: which on}
      - {in: "off", out: which off}
      - {in: open, out: which open}
      - {in: (closed|shut), out: which closed}
      - {in: locked, out: which locked}
      - {in: unlocked, out: which unlocked}
  house_pronoun:
    values:
      - {in: "(it|that [one])", out: it}
      - {in: "(them [all|both]|they [all|both]|those|both [of them]|all of them)", out: them}
  house_everything:
    values:
      - {in: (everything|all the devices), out: everything}
  house_all:
    values:
      - {in: "((all|both) [of] [the|my]|every)", out: everywhere}
  house_all_of_them:
    values:
      - {in: all of them, out: everywhere}
  house_this_room:
    values:
      - {in: (this|the) room, out: here}
  house_wider:
    values:
      - {in: in here, out: here}
      - {in: "(everywhere|in (the|my) [whole] (house|home))", out: everywhere}
