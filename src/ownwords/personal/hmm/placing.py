"""Find each demonstration's own labels in it, never matching it against itself."""

from collections.abc import Iterator, Sequence

import numpy as np

from ownwords.personal.hmm.clips import WHOLE, Clip, Label, Span
from ownwords.personal.hmm.emissions import Emissions
from ownwords.personal.hmm.grouping import name_whole_commands, name_words
from ownwords.personal.hmm.parser import Hit, Parse, Parser
from ownwords.personal.hmm.usage import NEW

EAGER = 0.6
"""The bonus, in summed cosines, for placing a slot that the user always says. Without it, a short word that
was missed a few times comes to look optional, and is then missed for good."""
POOR = 0.5
"""Below this share of the level, a label's word may not be the one that was said."""
KNOWN = 0.8
"""Sound that matches a word or filler by this share of the level is no new word."""
SHORTEST = 0.35
"""A new word lasts at least this share of the usual word of its type."""
STRANGE_STEPS = 4
"""Unfamiliar steps needed for a second word for a value, or a word in a slot that is seldom said."""


def place_words(
    parser: Parser, clips: Sequence[Clip], numbers: Iterator[int], new_words: bool
) -> list[float]:
    """Replace the clips' spans. Returns each known word's mean cosine.

    With `new_words`, a label that no known word fits takes the sound that is left over where its slot is
    usually said. That is how a word is learnt from one demonstration.
    """
    matches, fresh = [], []
    for clip in clips:
        emissions = parser.emissions(clip, clip.key)
        parse = _parse(parser, emissions, clip, ())
        hits = parse.hits if parse.score > 0 else ()
        if new_words and clip.pattern != WHOLE:
            placed = {
                h.slot for h in hits if parser.pass_through(emissions, h)[1].mean() > POOR * parser.level
            }
            lacking = [label for label in clip.labels if label.slot not in placed]
            if any(parser.takes_new_words(label.slot, label.kind) for label in lacking):
                hits = _parse(parser, emissions, clip, lacking).hits
        labels = {label.slot: label for label in clip.labels}
        clip.spans = []
        for hit in hits:
            audible = emissions.loudness[hit.start : hit.end].sum() >= 1
            if hit.word != NEW and audible and parser.vocabulary.takes(hit.word, clip.key):
                states, scores = parser.pass_through(emissions, hit)
                progress = (states.astype(np.float32) + 0.5) / len(parser.vocabulary.words[hit.word].sums)
                clip.spans.append(Span(labels[hit.slot], hit.word, hit.start, progress))
                matches.append(float(scores.sum()) / len(scores))
        unknown = [(labels[hit.slot], hit) for hit in hits if hit.word == NEW]
        # Where most words are unknown, the demonstration is more likely mislabelled, or said some other way.
        for label, hit in unknown if len(unknown) <= len(clip.spans) else ():
            if _is_new(parser, emissions, clip, label, hit):
                fresh.append((label.meaning, clip, Span.even(label, NEW, hit.start, hit.end)))
    name_words(fresh, parser.level, numbers, fewest=1)
    name_whole_commands(clips, parser.level, numbers)
    return matches


def _parse(parser: Parser, emissions: Emissions, clip: Clip, new: Sequence[Label]) -> Parse:
    network = parser.action(clip.pattern, clip.labels, new)
    if clip.pattern == WHOLE:
        return network.parse(emissions)
    rates = np.array([parser.phrasings.rate(slot) for slot, _ in network.offers], np.float32)
    return network.parse(emissions, network.bonuses + EAGER * rates**2)


def _is_new(parser: Parser, emissions: Emissions, clip: Clip, label: Label, hit: Hit) -> bool:
    """Whether leftover sound is a new word for a label, and no filler, false start or slip."""
    vocabulary, where = parser.vocabulary, slice(hit.start, hit.end)
    if emissions.loudness[where].sum() < max(1, SHORTEST * vocabulary.usual_sizes.get(label.kind, 0)):
        return False
    named = any(vocabulary.takes(word, clip.key) for word in parser.words_for.get(label.meaning, ()))
    if not named and parser.phrasings.rate(label.slot) > 0.5:
        return True
    strange = np.maximum(emissions.fillers, emissions.known)[where] < KNOWN * parser.level
    return bool(emissions.loudness[where] @ strange >= STRANGE_STEPS)
