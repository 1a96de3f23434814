"""Find a user's words and grammar together, from demonstrations alone."""

from collections import Counter
from collections.abc import Iterable
from itertools import count

import numpy as np

from ownwords.frames import Schema
from ownwords.personal.hmm import seeds
from ownwords.personal.hmm.chance import Chance
from ownwords.personal.hmm.clips import FRAME, WHOLE, Clip, Label, Span
from ownwords.personal.hmm.grouping import name_whole_commands, name_words
from ownwords.personal.hmm.growth import grow
from ownwords.personal.hmm.parser import Parser
from ownwords.personal.hmm.phrasing import Phrasings
from ownwords.personal.hmm.placing import place_words
from ownwords.personal.hmm.review import review
from ownwords.personal.hmm.space import unit, within_class_normalisation
from ownwords.personal.hmm.usage import NEW
from ownwords.personal.hmm.vocabulary import Vocabulary
from ownwords.personal.hmm.whole_commands import drop_false_parts, whole_copies

FIRST_LEVEL = 0.6
"""The user's level until there are takes to measure it by. It counts as three of them."""
GLEANINGS = 2
"""Further searches of the sound that is left over. Each word found makes the next stand out."""
FEW_LEFT = 0.02
"""No further search is made when only this share of the labels lacks a word."""
IMPLIED = 0.8
"""A slot needs no word to say that it is filled if the other words make that this probable."""


class Training:
    """Improves the spans of `clips` in place. `normalisation` is the map applied to their steps."""

    def __init__(self, schema: Schema, clips: list[Clip]) -> None:
        self.normalisation = np.eye(clips[0].steps.shape[1], dtype=np.float32)
        self._schema, self._clips = schema, clips
        self._parts = _with_parts(clips)
        self._unnormalised = [clip.steps for clip in clips]
        self._level = FIRST_LEVEL
        self._numbers = count()

    def run(self, comparison: seeds.Comparison) -> list[Clip]:
        """Train, and return the copies of those clips that are also learnt whole."""
        name_whole_commands(self._clips, self._level, self._numbers)
        if evidence := seeds.gather_evidence(self._parts, comparison):
            self._start(evidence)
            for gleaning in range(GLEANINGS):
                if self._few_left():
                    break
                self._glean(evidence)
                self._settle(self._clips, normalise=gleaning == 0)
        # Only now is the grammar firm enough to place words that were said once.
        self._realign(self._parser(self._clips), self._clips, new_words=True)
        self._review(self._clips)
        self._normalise()
        self._realign(self._parser(self._clips, lend=True), self._clips, new_words=True)
        drop_false_parts(self._schema, self._clips)
        unsplit = whole_copies(self._schema, self._clips, Counter(clip.frame.name for clip in self._clips))
        name_whole_commands(unsplit, self._level, self._numbers)
        self._clips = [*self._clips, *unsplit]
        if unsplit:
            place_words(self._parser(self._clips), unsplit, self._numbers, new_words=False)
        return unsplit

    def result(self, clips: list[Clip]) -> Parser:
        """`clips` are the trained ones and their whole copies, with whatever steps the words are to have."""
        return Parser(self._schema, Vocabulary.of(clips, lend=True), Phrasings.of(clips), self._level)

    def _parser(self, clips: list[Clip], doubt: float = 0.0, lend: bool = False) -> Parser:
        phrasings = Phrasings.of(clips, strict=doubt > 0)
        return Parser(self._schema, Vocabulary.of(clips, lend), phrasings, self._level, doubt)

    def _few_left(self) -> bool:
        several = len({clip.frame.name for clip in self._parts}) > 1
        left = sum(several or label.slot != FRAME for clip in self._parts for label in clip.unsaid())
        return left <= FEW_LEFT * sum(len(clip.labels) for clip in self._parts)

    def _start(self, evidence: dict[Clip, seeds.Evidence]) -> None:
        """Find the first words in the clips that have seeds, and only then look for them in the others.

        In a clip with no seeds every word would be learnt as a filler, and every slot as one left unsaid.
        """
        sample = [clip for clip in self._clips if clip.pattern == WHOLE or clip in evidence]
        self._sow(seeds.by_evidence(evidence, {}))
        self._settle(sample, normalise=True)
        if len(sample) < len(self._clips):
            self._realign(self._parser(sample), self._parts)
            self._review(self._clips)

    def _sow(self, found: Iterable[seeds.Seed]) -> None:
        takes = []
        for clip, label, start, end in found:
            own: Label = next(own for own in clip.labels if own.slot == label.slot)
            takes.append((label.meaning, clip, Span.even(own, NEW, start, end)))
        name_words(takes, self._level, self._numbers, fewest=2)

    def _glean(self, evidence: dict[Clip, seeds.Evidence]) -> None:
        chance = Chance(self._parts)
        unforeseen = {
            clip: {label.slot for label in clip.unsaid() if chance.of(clip, label.slot, None) < IMPLIED}
            for clip in evidence
        }
        self._sow(seeds.by_evidence(evidence, unforeseen))
        # Most of these seeds are fillers, which must not take a slot from a real word.
        self._review(self._clips)
        self._sow(seeds.by_analogy(self._parts))

    def _settle(self, clips: list[Clip], normalise: bool) -> None:
        """Turn seeds into words, with the word order first doubted and then mostly believed."""
        parts = _with_parts(clips)
        self._realign(parser := self._parser(clips, doubt=0.5), parts)
        grow(parser.vocabulary, parts)
        if normalise:
            self._normalise()
        self._realign(self._parser(clips, doubt=0.1), parts)
        self._review(clips)

    def _realign(self, parser: Parser, clips: list[Clip], new_words: bool = False) -> None:
        """One round of Viterbi training."""
        matches = place_words(parser, clips, self._numbers, new_words)
        self._level = float(np.median([*matches, *[FIRST_LEVEL] * 3]))

    def _normalise(self) -> None:
        for clip, steps in zip(self._clips, self._unnormalised, strict=True):
            clip.steps = steps
        self.normalisation = within_class_normalisation(Vocabulary.residuals(self._clips))
        for clip in self._clips:
            clip.steps = unit(clip.steps @ self.normalisation)

    def _review(self, clips: list[Clip]) -> None:
        parts = _with_parts(clips)
        if any(clip.spans for clip in parts):
            review(self._parser(clips), parts)


def _with_parts(clips: list[Clip]) -> list[Clip]:
    return [clip for clip in clips if clip.pattern != WHOLE]
