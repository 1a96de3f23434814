"""One user's words and grammar, ready to recognise with."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from ownwords.frames import Candidates, Frame, Hearing, Reading, Schema, Word
from ownwords.personal.hmm import readings
from ownwords.personal.hmm.clips import FRAME, WHOLE, Label, whole_frame
from ownwords.personal.hmm.confidence import Calibration, Match, measure
from ownwords.personal.hmm.parser import NEW, Hit, Lattice, Parse, Parser
from ownwords.personal.hmm.phrasing import Phrasings
from ownwords.personal.hmm.search import align
from ownwords.personal.hmm.space import STEP_SECONDS, Floats, Space
from ownwords.personal.hmm.vocabulary import Entry, Vocabulary
from ownwords.personal.interface import Arrays, Features, LearntWord, Lexicon, Phrasing, Take, Trial

MOST_READINGS = 6
PREFIX = 0.85
"""A word that matches the start of a longer one by this share of the level may not be over yet."""


class Placed(NamedTuple):
    """A take of a word in a demonstration, in seconds."""

    word: int
    label: Label
    start: float
    end: float


@dataclass(frozen=True)
class Record:
    """What is kept of one demonstration: its takes, and how it was heard when it was left out."""

    key: int
    said: Frame
    takes: tuple[Placed, ...]
    heard: Frame | None
    right: bool
    share: float
    match: Match | None
    rival: Frame | None
    rival_match: Match | None


def seconds(times: Floats, start: int, end: int) -> tuple[float, float]:
    return round(float(times[start]), 2), round(float(times[end - 1]) + STEP_SECONDS, 2)


@dataclass(frozen=True)
class HmmModel:
    space: Space
    parser: Parser
    calibration: Calibration
    records: tuple[Record, ...]

    def recognize(self, features: Features, candidates: Candidates | None = None) -> Hearing:
        if not len(features.values):
            return Hearing()
        lattice = self.parser.lattice(self.space.place(features), features.values[:, -1].astype(np.float32))
        options = readings.options(self.parser, lattice, candidates)
        ranked = readings.ranked(options, self.calibration.sharpness)[:MOST_READINGS]
        if not ranked:
            return Hearing()
        frame, _, parse = ranked[0]
        belief = self.calibration.belief(measure(self.parser, lattice, parse))
        words = (
            Word(*seconds(features.times, hit.start, hit.end), *_named(hit.slot, frame.slots.get(hit.slot)))
            for hit in parse.hits
        )
        return Hearing(
            tuple(Reading(frame, share * belief) for frame, share, _ in ranked),
            tuple(words),
            finished=self._finished(lattice, parse),
        )

    def _finished(self, lattice: Lattice, parse: Parse) -> bool:
        if self.parser.phrasings.continues(parse.pattern, tuple(hit.slot for hit in parse.hits)):
            return False
        return parse.hits[-1].word != NEW and not self._begins_longer_word(lattice, parse.hits[-1])

    def _begins_longer_word(self, lattice: Lattice, hit: Hit) -> bool:
        vocabulary = self.parser.vocabulary
        own = vocabulary.words[hit.word]
        for word, entry in vocabulary.words.items():
            if len(entry.sums) > len(own.sums) + 3 and not entry.meanings.keys() & own.meanings.keys():
                start = lattice.scores[hit.start : hit.end, vocabulary.columns(word)][:, : len(own.sums)]
                if align(np.ascontiguousarray(start))[0] > PREFIX * self.parser.level * len(start):
                    return True
        return False

    def lexicon(self) -> Lexicon:
        takes: dict[tuple[int, str], list[Take]] = defaultdict(list)
        values: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        for record in self.records:
            for word, label, start, end in record.takes:
                takes[word, label.kind].append(Take(record.key, Word(start, end, *_named(label.slot, label.value))))
                values[word, label.kind][label.value] += 1
        words = tuple(_learnt(kind, values[word, kind], found) for (word, kind), found in takes.items())
        orders = Counter(
            (r.said.name, tuple(t.label.slot for t in r.takes if t.label.slot not in (FRAME, WHOLE)))
            for r in self.records
        )
        trials = tuple(
            Trial(r.key, r.said, r.heard, r.right, r.share * self.calibration.belief(r.match) if r.match else 0.0, r.rival)
            for r in self.records
        )
        return Lexicon(words, tuple(Phrasing(*order, count) for order, count in orders.most_common()), trials)

    def arrays(self) -> Arrays:
        vocabulary = self.parser.vocabulary
        facts = {
            "level": self.parser.level,
            "calibration": asdict(self.calibration),
            "words": [(w, len(e.sums), list(e.meanings.items())) for w, e in vocabulary.words.items()],
            "phrasings": list(self.parser.phrasings.counts.items()),
            "records": [vars(record) for record in self.records],
        }
        text = json.dumps(facts, default=lambda frame: [frame.name, dict(frame.slots)])
        return {
            "mean": self.space.mean,
            "axes": self.space.axes,
            "sums": np.concatenate([vocabulary.fillers, *(e.sums for e in vocabulary.words.values())]),
            "facts": np.frombuffer(text.encode(), np.uint8),
        }

    @staticmethod
    def restore(schema: Schema, arrays: Arrays) -> "HmmModel":
        facts = json.loads(arrays["facts"].tobytes())
        sizes = [size for _, size, _ in facts["words"]]
        fillers, *sums = np.split(arrays["sums"], np.cumsum([len(arrays["sums"]) - sum(sizes), *sizes])[:-1])
        words = {
            word: Entry(rows, Counter({tuple(meaning): takes for meaning, takes in meanings}))
            for (word, _, meanings), rows in zip(facts["words"], sums, strict=True)
        }
        orders = Counter({(pattern, tuple(slots)): count for (pattern, slots), count in facts["phrasings"]})
        return HmmModel(
            Space(arrays["mean"], arrays["axes"]),
            Parser(schema, Vocabulary(fillers, words), Phrasings(orders), facts["level"]),
            Calibration(**facts["calibration"]),
            tuple(map(_record, facts["records"])),
        )


def _named(slot: str, value: str | None) -> tuple[str | None, str | None]:
    return (None, None) if slot in (FRAME, WHOLE) else (slot, value)


def _learnt(kind: str, values: Counter[str], takes: list[Take]) -> LearntWord:
    commonest = values.most_common(1)[0][0]
    if kind == WHOLE:
        frame = whole_frame(commonest)
        return LearntWord(frame.name, None, tuple(frame.slots.values()), tuple(takes))
    if kind == FRAME:
        return LearntWord(commonest, None, (), tuple(takes))
    return LearntWord(None, kind, tuple(sorted(values)), tuple(takes))


def _record(fields: dict[str, Any]) -> Record:
    frames = {name: fields[name] and Frame(*fields[name]) for name in ("said", "heard", "rival")}
    matches = {name: fields[name] and Match(*fields[name]) for name in ("match", "rival_match")}
    takes = tuple(Placed(word, Label(*label), start, end) for word, label, start, end in fields["takes"])
    return Record(**fields | frames | matches | {"takes": takes})
