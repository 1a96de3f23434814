# The built-in house. Copy it, edit it, and run `ownwords serve --house my-house.yaml`.
#
# kind:   light, appliance, heater, cooker, lock, garage or blind
# also:   other names for a room or a device
# dim:    yes, for a light with a dimmer
# colour: yes, for a light that changes colour (it dims too)
# risky:  yes, to be asked first every time. Heaters, cookers, locks and garage doors always ask.

# Where the microphone is: the room of "in here", and of "the lights" when no room is named.
here: living room

rooms:
  living room:
    also: [lounge, sitting room]
    devices:
      light: {kind: light, colour: yes, also: [ceiling light, main light]}
      lamp: {kind: light, dim: yes, icon: 🪔}
      TV: {kind: appliance, also: [television, telly], icon: 📺}
      stereo: {kind: appliance, also: [hi-fi], icon: 🔊}
      vacuum:
        kind: appliance
        also: [vacuum cleaner, robot vacuum, robot vacuum cleaner, hoover, Roomba]
        icon: 🧹
  kitchen:
    devices:
      light: {kind: light, dim: yes}
      cooker: {kind: cooker, also: [oven, stove]}
      microwave: {kind: appliance, icon: 🍲}
      radio: {kind: appliance, icon: 📻}
      coffee machine: {kind: appliance, also: [coffee maker, coffee pot], icon: ☕}
  bedroom:
    devices:
      light: {kind: light, colour: yes}
      lamp: {kind: light, dim: yes, also: [bedside lamp], icon: 🪔}
      blind: {kind: blind, also: [blinds, curtains]}
  bathroom:
    devices:
      light: light
      heater: heater
      washing machine: {kind: appliance, also: [washer], icon: 🧺}
  hall:
    also: [hallway]
    devices:
      light: light
      front door: {kind: lock, also: [door]}
  office:
    also: [study]
    devices:
      light: {kind: light, dim: yes}
      computer: {kind: appliance, icon: 💻}
      plug:
        kind: appliance
        also: [socket, plug socket, smart plug, smart socket, smart plug socket]
  garage:
    devices:
      light: light
      door: garage
  garden:
    also: [patio]
    devices:
      light: light
