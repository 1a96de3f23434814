# The home that the tests use: Home Assistant's demo, and one of each thing that can cause an action.
homeassistant:
  name: Test home
  language: en
  country: GB
  time_zone: UTC
  unit_system: metric

demo:
assist_pipeline:

input_boolean:
  motion:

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
      - { trigger: state, entity_id: input_boolean.motion }
    actions:
      - { action: light.toggle, target: { entity_id: light.bed_light } }
  - id: clock
    alias: Set off by the clock
    initial_state: false
    triggers:
      - { trigger: time_pattern, seconds: "*" }
    actions:
      - { action: light.turn_on, target: { entity_id: light.bed_light } }
