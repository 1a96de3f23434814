# What a thing's name says about it. Each entry is one word, whatever its case and accents; * stands for any letters.
# A name with a `risky` word asks first. A switch with a `harmless` word, and no risky one, does not.
risky: [
  garage*, gate, gates, door, doors, lock, locks, unlock, latch, strike, opener, alarm, alarms, siren, sirens,
  "*heater", "*heaters", heating, radiator, radiators, boiler, furnace, fire, fireplace, sauna,
  cooker, cookers, oven, ovens, stove, stoves, hob, hobs, cooktop, hotplate, grill, fryer, iron, gas,
  oxygen, cpap, hoist,
]
harmless: [
  "*light", "*lights", lighting, "*lamp", "*lamps", tv, television, telly, radio, stereo, speaker, speakers, music,
  fan, fans, window, windows, blind, blinds, curtain, curtains, shutter, shutters, shade, shades, awning,
]
