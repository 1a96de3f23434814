"""Find a user's words and grammar together, from demonstrations alone."""

from collections.abc import Hashable, Iterable, Sequence
from collections import Counter
from itertools import count

import numpy as np

from ownwords.frames import Schema
from ownwords.personal.hmm import review, seeds
from ownwords.personal.hmm.clips import WHOLE, Clip, Label, Span
from ownwords.personal.hmm.growth import grow
from ownwords.personal.hmm.parser import NEW, Hit, Lattice, Parser
from ownwords.personal.hmm.phrasing import Phrasings
from ownwords.personal.hmm.placing import name_wholes, name_words, place_words
from ownwords.personal.hmm.space import Floats, steadying, unit
from ownwords.personal.hmm.vocabulary import Vocabulary
from ownwords.personal.hmm.wholes import drop_false_parts, whole_copies

USUAL_LEVEL = 0.6
EARLY = 1
LOG = None


class Training:
    """Clips whose spans are improved in place."""

    def __init__(self, schema: Schema, clips: list[Clip]) -> None:
        self.schema, self.clips = schema, clips
        self.parts = [clip for clip in clips if clip.pattern != WHOLE]
        self.level = USUAL_LEVEL
        self.steadied = np.eye(clips[0].steps.shape[1], dtype=np.float32)
        self._raw = [clip.steps for clip in clips]
        self._numbers = count()
        self.lend = False

    def run(self) -> list[Clip]:
        evidence = seeds.gather_evidence(self.parts)
        name_wholes(self.clips, self.level, self._numbers)
        for stage in range(3 if evidence else 1):
            self.sow(evidence, any_value=stage > 0)
            self.log("sown")
            if stage and EARLY:
                self.review()
                self.log("vetted")
            self.realign(doubt=0.5)
            grow(Vocabulary.of(self.clips), self.parts)
            if stage < 2:
                self.steady()
            self.realign(doubt=0.1)
            self.log("aligned")
            self.review()
            self.log("reviewed")
        self.realign(new_words=True)
        self.lend = True
        self.log("new")
        self.review()
        self.steady()
        self.realign(new_words=True)
        self.log("end")
        drop_false_parts(self.schema, self.clips)
        wholes = whole_copies(self.schema, self.clips, Counter(clip.frame.name for clip in self.clips))
        name_wholes(wholes, self.level, self._numbers)
        self.clips = [*self.clips, *wholes]
        if wholes:
            place_words(self.parser(), wholes, self._numbers, new_words=False)
        return wholes

    def log(self, what):
        if LOG:
            LOG(self, what)

    def parser(self, doubt: float = 0.0) -> Parser:
        return Parser(self.schema, Vocabulary.of(self.clips, self.lend), Phrasings.of(self.clips), self.level, doubt)

    def sow(self, evidence: dict[Clip, seeds.Evidence], any_value: bool) -> None:
        takes = []
        for clip, curves in evidence.items():
            labels = {label.slot: label for label in clip.labels}
            for label, start, end in seeds.propose(clip, curves, any_value):
                takes.append(((label.kind, label.value), clip, Span.even(labels[label.slot], NEW, start, end)))
        name_words(takes, self.level, self._numbers, fewest=2)

    def realign(self, doubt: float = 0.0, new_words: bool = False) -> None:
        """One round of Viterbi training."""
        matches = place_words(self.parser(doubt), self.clips, self._numbers, new_words)
        self.level = float(np.median([*matches, *[USUAL_LEVEL] * 3]))

    def steady(self) -> None:
        for clip, raw in zip(self.clips, self._raw, strict=True):
            clip.steps = raw
        vocabulary = Vocabulary.of(self.clips)
        self.steadied = steadying(vocabulary.residuals(self.clips))
        for clip in self.clips:
            clip.steps = unit(clip.steps @ self.steadied)

    def review(self) -> None:
        review.review(self.parser(), self.parts)
