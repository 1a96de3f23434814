"""How much of what people type at a smart home the built-in house's grammar covers.

The lines of `home-text.jsonl` are split by the CRC-32 of their lower-cased text, so repeats stay together.
The grammar was written from the even half. The odd half is for scoring only: do not read it.
"""

import re
import zlib
from collections.abc import Iterator, Mapping

from benchmarks.harness import Bench, Row
from ownwords.devices.house import House
from ownwords.devices.house.frames import DO
from ownwords.devices.house.layout import EVERYWHERE, HERE, Layout
from ownwords.devices.house.reference import verb_of
from ownwords.devices.house.things import COLOURS, level_of, step_of
from ownwords.frames import Frame
from ownwords.frames.tables import read_records
from ownwords.grammar import Grammar
from ownwords.profile import Profile

MEANINGS = {
    "cleaning": ("vacuum", {"on"}),
    "coffee": ("coffee machine", {"on"}),
    "hue_lightchange": ("light", {"colour", "level"}),
    "hue_lightdim": ("light", {"dimmer", "level"}),
    "hue_lightoff": ("light", {"off"}),
    "hue_lighton": ("light", {"on"}),
    "hue_lightup": ("light", {"brighter", "level"}),
    "wemo_off": ("plug", {"off"}),
    "wemo_on": ("plug", {"on"}),
}
"""The noun, and the sorts of action, that each of the corpus's labels stands for."""

SCHEDULES = {"time", "date", "timeofday", "general_frequency"}
"""The house has no timers, so it is wrong to accept a command for later."""


def run(bench: Bench) -> Iterator[Row]:
    house = House(Profile.in_memory())
    grammar = Grammar({"house": house.grammar()})
    lines = [line for _, line in read_records(bench.corpora / "home-text.jsonl")]
    for half, name in enumerate(("written from", "unseen")):
        part = [line for line in lines if half_of(line["text"]) == half]
        parsed = [(line, {match.frame for match in grammar.parse(line["text"])}) for line in part]
        accepted = [(line, frames) for line, frames in parsed if frames]
        right = sum(all(is_right(house.layout, frame, line) for frame in frames) for line, frames in accepted)
        yield Row(f"accepted, {len(part)} lines {name}", 100 * len(accepted) / len(part), "%")
        yield Row(f"accepted with the right meaning, {len(part)} lines {name}", 100 * right / len(part), "%")


def half_of(text: str) -> int:
    return zlib.crc32(text.lower().encode()) % 2


def is_right(layout: Layout, frame: Frame, line: Mapping[str, str]) -> bool:
    """Whether the action, the device, and any labelled room and colour all agree with the line's labels."""
    noun, sorts = MEANINGS[line["intent"]]
    labels = dict(re.findall(r"\[(\w+) : (.*?)\]", line["annotated"].lower()))
    verb = verb_of(frame)
    things = layout.find(frame.slots.get("device") or frame.slots.get("refer", ""))
    return (
        verb is not None
        and verb.frame == DO
        and _sort(verb.word) in sorts
        and bool(things)
        and all(noun in thing.words for thing in things)
        and labels.get("color_type", verb.word) == verb.word
        and ("house_place" not in labels or _is_room(layout, frame.slots.get("room"), labels["house_place"]))
        and SCHEDULES.isdisjoint(labels)
    )


def _sort(action: str) -> str:
    if (step := step_of(action)) is not None:
        return "brighter" if step > 0 else "dimmer"
    return "colour" if action in COLOURS else "level" if level_of(action) is not None else action


def _is_room(layout: Layout, room: str | None, label: str) -> bool:
    """The corpus also labels as places the floors that are cleaned, which name no room."""
    names = {
        None: ("floor", "floors", "carpet", "carpets", "house"),
        HERE: ("room", "here"),
        EVERYWHERE: ("house", "home", "whole house"),
        **layout.rooms,
    }
    return re.sub(r"^(the|my|this) ", "", label).replace(" ", "") in (n.replace(" ", "") for n in names[room])
