"""Values whose names are built from shared parts, which may then be said in shared parts too.

"some milk", "some cream", "lots of milk" and the rest of such a table are learnt as an amount and a thing.
Each part then has many takes, and values that were never demonstrated can be understood.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ownwords.frames import Frame, Schema

LEAD = "\0lead"
"""Ends the name of the slot, and starts that of the type, that hold a value's first part."""
SHARED = 3
"""Each part of a compound must combine with this many others."""


def _split(values: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The first part and the rest of each value that belongs to a table."""
    cuts = {
        value: [(" ".join(words[:i]), " ".join(words[i:])) for i in range(1, len(words))]
        for value in values
        if " ".join(words := value.split()) == value
    }
    leads = Counter(lead for pairs in cuts.values() for lead, _ in pairs)
    rests = Counter(rest for pairs in cuts.values() for _, rest in pairs)
    parts = {}
    for value, pairs in cuts.items():
        shared = [(lead, rest) for lead, rest in pairs if min(leads[lead], rests[rest]) >= SHARED]
        if shared:
            parts[value] = max(shared, key=lambda pair: sorted((leads[pair[0]], rests[pair[1]])))
    return parts


@dataclass(frozen=True)
class Compounds:
    """Translates between a schema and the one that is learnt. `parts` maps type, then value, to its parts."""

    schema: Schema
    parts: Mapping[str, Mapping[str, Sequence[str]]]

    @staticmethod
    def of(schema: Schema) -> Compounds:
        return Compounds(
            schema, {kind: found for kind, values in schema.types.items() if (found := _split(values))}
        )

    @cached_property
    def learnt(self) -> Schema:
        types, lead_types = dict(self.schema.types), {}
        for kind, parts in self.parts.items():
            leads = tuple(sorted({lead for lead, _ in parts.values()}))
            lead_types[kind] = LEAD + "|".join(leads)  # types with the same first parts share their words
            types[lead_types[kind]] = leads
            types[kind] = tuple(dict.fromkeys(parts[v][1] if v in parts else v for v in types[kind]))
        frames = {
            name: {**slots, **{s + LEAD: lead_types[kind] for s, kind in slots.items() if kind in lead_types}}
            for name, slots in self.schema.frames.items()
        }
        return Schema(self.schema.name, types, frames)

    def split(self, frame: Frame) -> Frame:
        slots = dict(frame.slots)
        for slot, value in frame.slots.items():
            if value in (parts := self.parts.get(self.schema.frames[frame.name][slot], {})):
                slots[slot + LEAD], slots[slot] = parts[value]
        return Frame(frame.name, slots)

    def join(self, frame: Frame) -> Frame | None:
        """The frame with whole values, or None if its parts make no value."""
        if not self.parts:
            return frame
        slots = {}
        for slot in dict.fromkeys(slot.removesuffix(LEAD) for slot in frame.slots):
            slots[slot] = " ".join(frame.slots[part] for part in (slot + LEAD, slot) if part in frame.slots)
        joined = Frame(frame.name, slots)
        return None if self.schema.fault(joined) else joined
