"""One user's words and grammar, ready to recognise with."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from ownwords.frames import Candidates, Frame, Hearing, Reading, Schema, Word
from ownwords.personal.hmm import readings, records
from ownwords.personal.hmm.clips import Sound
from ownwords.personal.hmm.compounds import LEAD, Compounds
from ownwords.personal.hmm.emissions import Emissions
from ownwords.personal.hmm.evidence import measure, norms, omissions
from ownwords.personal.hmm.parser import Hit, Parse, Parser
from ownwords.personal.hmm.phrasing import Phrasings
from ownwords.personal.hmm.records import Record
from ownwords.personal.hmm.search import align
from ownwords.personal.hmm.space import Floats, Space, seconds
from ownwords.personal.hmm.usage import NEW
from ownwords.personal.hmm.vocabulary import Vocabulary, WordModel
from ownwords.personal.interface import Arrays, Features, Lexicon
from ownwords.personal.speaker.enrolment import Enrolment
from ownwords.whisper.cores import one_blas_thread

MOST_READINGS = 6
LEAST_SHARE = 1e-4
"""Less probable readings are not worth offering."""
PREFIX = 0.85
"""A word that matches the start of a longer one by this share of the level may not be over yet."""
LONGER = 4
"""States by which a word must be longer for that: less is only a difference in pace."""


@dataclass(frozen=True)
class HmmModel:
    space: Space
    compounds: Compounds
    parser: Parser
    records: tuple[Record, ...]
    enrolment: Enrolment
    """Of the same demonstrations as `records`, in the same order."""

    @cached_property
    def _norms(self) -> dict[str, float]:
        own = [record.evidence for record in self.records if record.right and record.evidence]
        return norms(own, [record.rival_match for record in self.records if record.rival_match is not None])

    @cached_property
    def _takes(self) -> dict[int, list[tuple[int, float]]]:
        """For each word's takes, the place in `records` and the robustness."""
        takes = defaultdict(list)
        for place, record in enumerate(self.records):
            for take in record.takes:
                takes[take.word].append((place, take.robustness))
        return takes

    @one_blas_thread()
    def recognize(self, features: Features, candidates: Candidates | None = None) -> Hearing:
        if not len(features.values):
            return Hearing()
        if candidates is not None:
            known = (action for action in candidates.actions if self.compounds.schema.fault(action) is None)
            candidates = Candidates(tuple(map(self.compounds.split, known)), candidates.open)
        emissions = self.parser.emissions(Sound.of(features, self.space))
        ranked = readings.ranked(readings.options(self.parser, emissions, candidates), self.compounds)
        if not (evidence := measure(self.parser, emissions, ranked) if ranked else {}):
            return Hearing(evidence=self.enrolment.compare(features.voices[0], ()))
        best = ranked[0]
        free = candidates is None or best.frame.name in candidates.open
        evidence |= self._norms | {"omissions": omissions(self.parser, best.parse) if free else 0.0}
        takes = dict(take for hit in best.parse.hits for take in self._takes.get(hit.word, ()))
        evidence["robustness"] = fmean(takes.values())
        evidence |= self.enrolment.compare(features.voices[0], list(takes))
        offered = [best, *(reading for reading in ranked[1:MOST_READINGS] if reading.share >= LEAST_SHARE)]
        return Hearing(
            tuple(Reading(reading.frame, reading.share) for reading in offered),
            tuple(_words(best.frame, best.parse, features.times)),
            finished=self._finished(emissions, best.parse),
            evidence=evidence,
        )

    def _finished(self, emissions: Emissions, parse: Parse) -> bool:
        if self.parser.phrasings.continues(parse.pattern, tuple(hit.slot for hit in parse.hits)):
            return False
        return parse.hits[-1].word != NEW and not self._begins_longer_word(emissions, parse.hits[-1])

    def _begins_longer_word(self, emissions: Emissions, hit: Hit) -> bool:
        vocabulary = self.parser.vocabulary
        own = vocabulary.words[hit.word]
        for word, entry in vocabulary.words.items():
            if len(entry.sums) >= len(own.sums) + LONGER and not entry.meanings.keys() & own.meanings.keys():
                start = emissions.scores[hit.start : hit.end, vocabulary.columns(word)][:, : len(own.sums)]
                if align(start)[0] > PREFIX * self.parser.level * len(start):
                    return True
        return False

    def lexicon(self) -> Lexicon:
        return records.lexicon(self.records, self._norms, self.compounds)

    def arrays(self) -> Arrays:
        vocabulary, phrasings = self.parser.vocabulary, self.parser.phrasings
        entries = vocabulary.words.values()
        facts = {
            "level": self.parser.level,
            "parts": self.compounds.parts,
            "words": [(word, len(e.sums), list(e.meanings.items())) for word, e in vocabulary.words.items()],
            "orders": list(phrasings.counts.items()),
            "slots": [phrasings.filled, phrasings.said, phrasings.missed],
            "records": [vars(record) for record in self.records],
        }
        text = json.dumps(facts, default=lambda frame: [frame.name, dict(frame.slots)])
        return {
            "mean": self.space.mean,
            "axes": self.space.axes,
            "voices": self.enrolment.embeddings,
            "fillers": vocabulary.fillers,
            "sums": np.concatenate([vocabulary.fillers[:0], *(entry.sums for entry in entries)]),
            "lent": np.concatenate([vocabulary.fillers[:0], *(entry.lent for entry in entries)]),
            "facts": np.frombuffer(text.encode(), np.uint8),
        }

    @staticmethod
    def restore(schema: Schema, arrays: Arrays) -> HmmModel:
        facts = json.loads(arrays["facts"].tobytes())
        sums, lent, words, first = arrays["sums"], arrays["lent"], {}, 0
        for word, size, meanings in facts["words"]:
            takes = Counter({(kind, value): count for (kind, value), count in meanings})
            words[word] = WordModel(sums[first : first + size], lent[first : first + size], takes)
            first += size
        orders = Counter({(pattern, tuple(slots)): count for (pattern, slots), count in facts["orders"]})
        compounds = Compounds(schema, facts["parts"])
        phrasings = Phrasings(orders, *map(Counter[str], facts["slots"]))
        return HmmModel(
            Space(arrays["mean"], arrays["axes"]),
            compounds,
            Parser(compounds.learnt, Vocabulary(arrays["fillers"], words), phrasings, facts["level"]),
            tuple(map(Record.from_json, facts["records"])),
            Enrolment(arrays["voices"]),
        )


def _words(frame: Frame, parse: Parse, times: Floats) -> Iterator[Word]:
    """Where each word was said. The parts of a compound make one word."""
    spans: dict[str, tuple[int, int]] = {}
    for hit in parse.hits:
        slot = hit.slot.removesuffix(LEAD)
        spans[slot] = spans.get(slot, (hit.start,))[0], hit.end
    for slot, span in spans.items():
        yield records.spoken_word(slot, frame.slots.get(slot), *seconds(times, *span))
