"""Random grammars, on which we and hassil must agree.

The words are chosen so that none runs into another, because we ignore spacing and hassil does not.
"""

from random import Random

import pytest
from hassil import Intents, recognize_all

from ownwords.frames import Frame
from ownwords.grammar import Grammar
from ownwords.grammar.speller import as_letters

WORDS = ["ba", "ce", "di", "fo", "gu", "hy"]
NUMBERS = ["3", "12", "21", "40", "99", "twelve", "twenty one", "twenty-one", "forty"]


def random_template(random, depth, references):
    """A template, and a function that says one of its sentences."""
    kind = random.choice(["word", "word", "suffix", "reference"] + ["series", "or", "maybe", "any"] * depth)
    if kind == "reference" and references:
        return random.choice(references)
    if kind in ("word", "suffix", "reference"):
        word = random.choice(WORDS)
        return (
            (f"{word}[z]", lambda: word + random.choice(["", "z"]))
            if kind == "suffix"
            else (word, word.lower)
        )
    texts, says = zip(
        *(random_template(random, depth - 1, references) for _ in range(random.randint(2, 3))), strict=True
    )
    return {
        "series": (f"({' '.join(texts)})", lambda: " ".join(say() for say in says)),
        "or": (f"({'|'.join(texts)})", lambda: random.choice(says)()),
        "maybe": (f"[{texts[0]}]", lambda: random.choice(["", says[0]()])),
        "any": (f"({';'.join(texts)})", lambda: " ".join(say() for say in random.sample(says, len(says)))),
    }[kind]


def random_grammar(random):
    def one_of(*options):
        return lambda: random.choice(options)

    lists = {
        "thing": {
            "values": [
                {"in": "ka", "out": "A", "context": {"kind": "x"}},
                {"in": "(le|ka mi)", "out": 7, "context": {"kind": "y"}},
                "no pu",
            ]
        },
        "count": {"range": {"from": 3, "to": 42, "step": random.choice([1, 3]), "multiplier": 2}},
        "rest": {"wildcard": True},
    }
    references = [
        ("{thing}", one_of("ka", "le", "ka mi", "no pu")),
        ("{thing:other}", one_of("ka", "le", "no pu")),
        ("{count}", one_of(*NUMBERS)),
        ("{10..30:inline}", one_of(*NUMBERS)),
    ]
    rule, say_rule = random_template(random, 1, references)
    intents, speakers = {}, []
    for name in ("first", "second", "third"):
        text, say = random_template(random, 2, [*references, ("<rule>", say_rule)])
        block = {"sentences": [f"{text} qa"]}
        block |= random.choice(
            [
                {},
                {"slots": {"thing": "fixed", "extra": 1}},
                {"sentences": [f"{text} qa {{rest}} wo"]},
                {"sentences": [f"{{thing}} {WORDS[0]} qa"], "requires_context": {"kind": ["x"]}},
                {"sentences": [f"{{thing}} {WORDS[0]} qa"], "excludes_context": {"kind": "x"}},
                {"requires_context": {"area": {"slot": True}}},
            ]
        )
        intents[name] = {"data": [block]}
        speakers += [lambda say=say: f"{say()} qa", lambda say=say: f"{say()} qa xx yy wo"]
    speakers.append(lambda: f"{references[0][1]()} {WORDS[0]} qa")
    data = {"language": "en", "intents": intents, "lists": lists, "expansion_rules": {"rule": rule}}
    return data | {"skip_words": ["sorry"], "context": {"area": "hall"}}, speakers


def spoilt(random, text):
    words = text.split()
    place = random.randrange(len(words))
    return " ".join(
        random.choice(
            [
                words,
                words,
                ["Sorry,", *words],
                [*words[:-1], words[-1].upper() + "!"],
                words[:place] + words[place + 1 :],
                [*words[:place], random.choice(WORDS), *words[place:]],
            ]
        )
    )


def hassil_frames(text, intents):
    def word(value):
        return f"{value:g}" if isinstance(value, float) else str(value).strip()

    return {
        Frame(result.intent.name, {name: word(entity.value) for name, entity in result.entities.items()})
        for result in recognize_all(text, intents, intent_context={"area": "hall"})
    }


@pytest.mark.parametrize("seed", range(8))
def test_accepts_what_hassil_accepts_with_the_same_slots(seed):
    random, accepted, refused = Random(seed), 0, 0
    for _ in range(15):
        data, speakers = random_grammar(random)
        ours, theirs = Grammar({"random": data}), Intents.from_dict(data)
        for _ in range(20):
            text = spoilt(random, random.choice(speakers)())
            expected = hassil_frames(text, theirs)
            assert {match.frame for match in ours.matches(text)} == expected, (text, data)
            if expected:
                assert ours.automaton.start.read(as_letters(text)).accepts, (text, data)
            accepted, refused = accepted + bool(expected), refused + (not expected)
    assert min(accepted, refused) > 30
