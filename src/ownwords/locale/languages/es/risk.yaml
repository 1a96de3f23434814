# Machine-translated. See ../en/risk.yaml.
risky: [
  garaje*, cochera, portón, portones, cancela, verja, puerta*, cerradura*, cerrojo*, desbloque*, alarma*, sirena*,
  calefac*, calentador*, radiador*, caldera, estufa*, chimenea, horno*, fogón, vitrocerámica, freidora, plancha, oxígeno, respirador,
]
harmless: [
  luz, luces, lámpara*, iluminación, tele, televisión, televisor, música, altavoz, ventilador,
  ventana*, persiana*, cortina*, toldo,
]
