"""What a model keeps of each demonstration, and the lexicon that people read from it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ownwords.frames import Frame, Word
from ownwords.personal.hmm import readings
from ownwords.personal.hmm.clips import FRAME, WHOLE, Clip, Label, whole_frame
from ownwords.personal.hmm.compounds import LEAD, Compounds
from ownwords.personal.hmm.evidence import measure, omissions
from ownwords.personal.hmm.parser import Parser
from ownwords.personal.hmm.space import seconds
from ownwords.personal.hmm.usage import NEW
from ownwords.personal.interface import LearntWord, Lexicon, Phrasing, Take, Trial


class Placed(NamedTuple):
    """A take of a word in a demonstration, in seconds. `robustness` is its mean cosine with its
    simulations."""

    word: int
    label: Label
    start: float
    end: float
    robustness: float


@dataclass(frozen=True)
class Record:
    """A demonstration's takes, and how it was heard when it was left out.

    `share` is the probability of what was `heard` among the readings. `rival` is the best wrong reading;
    if that is one word, `rival_match` shows how this demonstration would have fared as an untaught one.
    """

    key: int
    said: Frame
    takes: tuple[Placed, ...]
    heard: Frame | None = None
    right: bool = False
    share: float = 0.0
    evidence: dict[str, float] = field(default_factory=dict)
    rival: Frame | None = None
    rival_match: float | None = None

    @staticmethod
    def of(parser: Parser, compounds: Compounds, clip: Clip, whole: Clip | None) -> Record:
        """`whole` is the clip's copy, if it is also learnt as one word."""
        slots = {
            span.label.slot: span.label.value for span in clip.spans if span.label.slot in clip.frame.slots
        }
        action = compounds.join(clip.frame) or clip.frame
        said = action if whole else compounds.join(Frame(action.name, slots)) or Frame(action.name)
        spans = (whole.spans if whole else []) + clip.spans
        kept = np.vecdot(clip.steps, clip.simulated)
        takes = tuple(
            Placed(
                s.word,
                s.label,
                *seconds(clip.times, s.start, s.end),
                round(float(kept[s.start : s.end].mean()), 3),
            )
            for s in spans
        )
        emissions = parser.emissions(clip, clip.key)
        options = readings.options(parser, emissions, None)
        options = [
            o
            for o in options
            if all(h.word == NEW or parser.vocabulary.takes(h.word, clip.key) for h in o.parse.hits)
        ]
        if not (ranked := readings.ranked(options, compounds)):
            return Record(clip.key, said, takes)
        best = ranked[0]
        # A word such as "red" gives several readings of one parse, and the user said nothing more.
        same = [reading for reading in ranked if reading.parse is best.parse]
        right = any(said.fits(reading.frame) and reading.frame.fits(action) for reading in same)
        rival = next((r for r in ranked if not r.frame.fits(action) and not (right and r in same)), None)
        evidence = measure(parser, emissions, ranked)
        stranger = rival and rival.parse.pattern == WHOLE and _apart(rival.frame, action) and len(spans) == 1
        return Record(
            clip.key,
            said,
            takes,
            best.frame,
            right,
            sum(reading.share for reading in same),
            evidence and evidence | {"omissions": omissions(parser, best.parse)},
            rival.frame if rival else None,
            measure(parser, emissions, [rival])["match"] if rival and stranger else None,
        )

    @staticmethod
    def from_json(fields: dict[str, Any]) -> Record:
        frames = {name: fields[name] and Frame(*fields[name]) for name in ("said", "heard", "rival")}
        takes = tuple(Placed(word, Label(*label), *rest) for word, label, *rest in fields["takes"])
        restored: dict[str, Any] = fields | frames | {"takes": takes}
        return Record(**restored)


def _apart(one: Frame, other: Frame) -> bool:
    """Whether two actions have nothing in common that could be said alike."""
    return not (one.slots and one.name == other.name) and not set(one.slots.values()) & set(
        other.slots.values()
    )


def spoken_word(slot: str, value: str | None, start: float, end: float) -> Word:
    """A word as users see it, without the learner's own slots."""
    return Word(start, end) if slot in (FRAME, WHOLE) else Word(start, end, slot.removesuffix(LEAD), value)


def lexicon(records: Sequence[Record], norms: Mapping[str, float], compounds: Compounds) -> Lexicon:
    takes: dict[tuple[int, str], list[Take]] = defaultdict(list)
    values: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    orders: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for record in records:
        kinds = compounds.schema.frames[record.said.name]
        slots = {}
        for word, label, start, end, _ in record.takes:
            spoken = spoken_word(label.slot, label.value, start, end)
            kind = label.kind if spoken.slot is None else kinds[spoken.slot]
            takes[word, kind].append(Take(record.key, spoken))
            values[word, kind][label.value] += 1
            slots[spoken.slot] = True
        orders[record.said.name, tuple(slot for slot in slots if slot is not None)] += 1
    trials = (
        Trial(
            r.key,
            r.said,
            r.heard,
            r.right,
            r.share * bool(r.evidence),
            r.rival,
            r.evidence and r.evidence | dict(norms),
        )
        for r in records
    )
    return Lexicon(
        tuple(
            _learnt(kind, values[word, kind], tuple(found), compounds)
            for (word, kind), found in takes.items()
        ),
        tuple(Phrasing(frame, slots, count) for (frame, slots), count in orders.most_common()),
        tuple(trials),
    )


def _learnt(kind: str, values: Counter[str], takes: tuple[Take, ...], compounds: Compounds) -> LearntWord:
    commonest = values.most_common(1)[0][0]
    if kind == WHOLE:
        frame = compounds.join(whole_frame(commonest)) or whole_frame(commonest)
        return LearntWord(frame.name, None, tuple(frame.slots.values()), takes)
    if kind == FRAME:
        return LearntWord(commonest, None, (), takes)
    return LearntWord(None, kind, tuple(sorted(values)), takes)
