"""Home Assistant's whole English template set with 500 and 2,000 names, against the coffee grammar.

Both grammars hear their own commands, each once, in the same synthetic voice (espeak-ng).
"""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from statistics import fmean, median
from typing import Any

from home_assistant_intents import get_intents

from benchmarks.harness import Bench, Row, timed
from ownwords import Assistant, Result, Status
from ownwords.whisper import Whisper
from tests.support.speech import say

ROOMS = ["kitchen", "living room", "bedroom", "hallway", "office"]
ROOMS += ["garage", "garden", "bathroom", "attic", "cellar"]
PLACES = (
    "ceiling corner left right north south main small big old "
    "new back front upper lower red blue east west spare"
)
THINGS = {
    "lamp": ("light", "turn on the {}"),
    "spot": ("light", "set the {} to forty percent"),
    "strip": ("light", "make the {} green"),
    "fan": ("fan", "switch off the {}"),
    "blind": ("cover", "open the {}"),
    "plug": ("switch", "turn the {} off"),
    "speaker": ("media_player", "pause the {}"),
    "lock": ("lock", "lock the {}"),
    "sensor": ("sensor", "what is the {}"),
    "heater": ("climate", "set the {} temperature to twenty degrees"),
}
COMMANDS = 20


def run(bench: Bench) -> Iterator[Row]:
    whisper = Whisper()
    with Assistant(grammar=bench.corpora / "coffee" / "grammar.yaml", whisper=whisper) as coffee:
        coffee.warm()
        usual, _ = _hear(coffee, coffee.grammar.sentences(COMMANDS, seed=1))
    yield Row("coffee: a command", 1000 * usual, "ms")
    for count, seconds in ((500, 3), (2000, 5)):
        yield from _large(whisper, count, seconds, usual)


def _large(whisper: Whisper, count: int, most_seconds: float, usual: float) -> Iterator[Row]:
    document, commands = _home(count)
    with Assistant(whisper=whisper) as home:
        ready = timed(lambda: home.set_grammar("home", document)) + timed(home.warm)
        each, right = _hear(home, commands)
    yield Row(f"{count} names: ready", ready, "s", at_most=most_seconds)
    yield Row(f"{count} names: a command", 1000 * each, "ms")
    yield Row(f"{count} names: time against coffee", each / usual, "x", at_most=2)
    yield Row(f"{count} names: acted rightly (synthetic)", right, "%")


def _home(count: int) -> tuple[dict[str, Any], list[str]]:
    entities = Random(0).sample(list(product(ROOMS, PLACES.split(), THINGS)), count)
    names = [{"in": " ".join(entity), "context": {"domain": THINGS[entity[2]][0]}} for entity in entities]
    document = get_intents("en") | {"prefer_slot": "name"}
    document["lists"] |= {
        "name": {"values": names},
        "area": {"values": ROOMS},
        "floor": {"values": ["upstairs"]},
    }
    return document, [THINGS[entity[2]][1].format(" ".join(entity)) for entity in entities[:COMMANDS]]


def _hear(assistant: Assistant, commands: Sequence[str]) -> tuple[float, float]:
    """The median seconds from audio to result, and the percentage acted on rightly."""
    heard: list[Result] = []
    clips = [say(command) for command in commands]
    seconds = median(timed(lambda clip=clip: heard.append(assistant.recognize(clip))) for clip in clips)
    return seconds, 100 * fmean(
        result.status is Status.ACCEPTED and result.frame == assistant.recognize_text(text).frame
        for result, text in zip(heard, commands, strict=True)
    )
