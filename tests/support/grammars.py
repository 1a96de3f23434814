"""Small written grammars for tests."""

from ownwords.frames import Frame
from ownwords.grammar import Grammar


def document(frames, language="en", **more):
    """`frames` maps a frame to one template, or to a whole block."""
    blocks = {name: {"sentences": [b]} if isinstance(b, str) else b for name, b in frames.items()}
    return {"language": language, "intents": {n: {"data": [b]} for n, b in blocks.items()}, **more}


def grammar_of(frames, language="en", **more):
    return Grammar({"test.yaml": document(frames, language, **more)})


def frame(name, /, **slots):
    return Frame(name, slots)


def meaning(grammar, text):
    """The one frame that a text means exactly, or None."""
    matches = grammar.parse(text)
    assert len(matches) <= 1, [str(match.frame) for match in matches]
    return matches[0].frame if matches else None


def home():
    return grammar_of(
        {
            "switch": "(turn|switch) ({state};[the] {room} light[s])",
            "dim": "set the {room} light[s] to {level} percent",
            "open": "open the {thing}",
            "note": "remind me to {task}",
            "stop": "stop",
            "dark": "lights off",
        },
        lists={
            "state": {"values": ["on", "off"]},
            "room": {"values": ["kitchen", "bedroom", {"in": "living room", "out": "living_room"}]},
            "thing": {"values": ["window", "front door", "garage door"]},
            "level": {"range": {"from": 0, "to": 100}},
            "task": {"wildcard": True},
        },
        skip_words=["please", "could you"],
    )
