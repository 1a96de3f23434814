"""A small device, taught with made-up words in a synthetic voice."""

import json

import yaml

from ownwords.frames import Frame, Schema
from ownwords.frames.documents import frame_to_data, schema_to_data
from support.speech import say, takes, write_wav

LAMP = Schema("lamp", {"state": ("on", "off")}, {"switch": {"state": "state"}, "call": {}, "radio": {}})
ON, OFF, CALL, RADIO = (
    Frame("switch", {"state": "on"}),
    Frame("switch", {"state": "off"}),
    Frame("call"),
    Frame("radio"),
)
WORDS = {ON: "zibble wop", OFF: "moo nacka", CALL: "shareeto"}
GRAMMAR = {
    "language": "en",
    "intents": {
        "switch": {"data": [{"sentences": ["(turn|switch) the (lamp|light) {state}"]}]},
        "call": {"data": [{"sentences": ["call for help"]}]},
        "radio": {"data": [{"sentences": ["play some music"]}]},
    },
    "lists": {"state": {"values": ["on", "off"]}},
}


def spoken(frame):
    """A take that is none of those demonstrated."""
    return say(WORDS[frame], speed=153, pitch=51)


def teach(assistant, frames=tuple(WORDS), count=3):
    assistant.add_device(LAMP)
    return [assistant.demonstrate(take, frame) for frame in frames for take in takes(WORDS[frame], count)]


def write_task(folder, count=3):
    """Recordings, `demos.jsonl`, `device.yaml` and `grammar.yaml`. Gives the manifest's lines."""
    lines = []
    for frame, words in WORDS.items():
        for number, take in enumerate(takes(words, count)):
            name = write_wav(folder / f"{words} {number}.wav", take).name
            lines.append({"audio": name, **frame_to_data(frame)})
    write_lines(folder / "demos.jsonl", lines)
    (folder / "device.yaml").write_text(yaml.safe_dump(schema_to_data(LAMP)))
    (folder / "grammar.yaml").write_text(yaml.safe_dump(GRAMMAR))
    return lines


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
