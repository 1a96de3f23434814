# The home that the tests use: Home Assistant's demo, and one of each thing that can cause an action.
homeassistant:
  name: Test home
  language: en
  country: GB
  internal_url: http://127.0.0.1:8123
  time_zone: UTC
  unit_system: metric

demo:
assist_pipeline:
recorded_satellite:

input_select:
  shed_door:
    options: [open, closing, closed]

light:
  - platform: group
    name: Both lamps
    unique_id: both
    entities: [light.ceiling_lights, light.kitchen_lights]

template:
  - lock:
      - { name: Cellar lock, unique_id: cellar, state: locked, availability: "{{ false }}", lock: [], unlock: [] }
    light:
      - { name: Deaf lamp, unique_id: deaf, state: "{{ false }}", turn_on: [], turn_off: [] }
    switch:
      - { name: Garagentor, unique_id: garagentor, turn_on: [], turn_off: [] }
      - { name: Herd, unique_id: herd, turn_on: [], turn_off: [] }
      - { name: Relay, unique_id: relay, turn_on: [], turn_off: [] }
    cover:
      # It sets off, and a test says where it ends.
      - name: Shed awning
        unique_id: shed
        device_class: awning
        state: "{{ states('input_select.shed_door') }}"
        open_cover: []
        close_cover:
          - { action: input_select.select_option, target: { entity_id: input_select.shed_door }, data: { option: closing } }

scene:
  - id: cosy
    name: Cosy
    entities:
      light.bed_light: "on"
  - id: welcome
    name: Welcome
    entities:
      lock.front_door: unlocked

script:
  bedtime:
    alias: Bedtime
    sequence:
      - action: light.turn_off
        target: { entity_id: light.ceiling_lights }

automation:
  - id: motion
    alias: Set off by a state
    triggers:
      - { trigger: state, entity_id: binary_sensor.motion }
    actions:
      - { action: light.toggle, target: { entity_id: light.bed_light } }
  - id: clock
    alias: Set off by the clock
    initial_state: false
    triggers:
      - { trigger: time_pattern, seconds: "*" }
    actions:
      - { action: light.turn_on, target: { entity_id: light.bed_light } }
