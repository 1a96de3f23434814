"""Place known words in demonstrations, and make new words of what is left."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np

from ownwords.personal.hmm.clips import WHOLE, Clip, Label, Span
from ownwords.personal.hmm.parser import NEW, Hit, Lattice, Parser
from ownwords.personal.hmm.search import align, likeness

ALIKE = 0.35
"""Two takes with one meaning are of one word if they match this share of the level."""
KNOWN = 0.8
"""A take that matches a word by this share of the level is no new word."""
MOST_GROUPED = 48
"""Takes compared pair by pair. Older ones find their word in the next round."""

Take = tuple[Clip, Span]


def place_words(parser: Parser, clips: Sequence[Clip], numbers: Iterator[int], new_words: bool) -> list[float]:
    """Find each clip's labels in it, never matching it against itself. Returns how well each word matched.

    With `new_words`, a label that no known word fits takes the sound that is left over where its slot is
    usually said. That is how a word is learnt from one demonstration.
    """
    matches, fresh = [], []
    for clip in clips:
        lattice = parser.lattice(clip.steps, clip.decibels, clip.key)
        parse = _parse(parser, lattice, clip, ())
        if new_words and clip.pattern != WHOLE:
            placed = {hit.slot for hit in parse.hits if _sound(parser, lattice, hit)}
            parse = _parse(parser, lattice, clip, [label for label in clip.labels if label.slot not in placed])
        labels = {label.slot: label for label in clip.labels}
        hits = parse.hits if parse.score > 0 or (new_words and clip.pattern != WHOLE) else ()
        clip.spans = []
        for hit in hits:
            audible = lattice.loudness[hit.start : hit.end].sum() >= 1
            if hit.word != NEW and audible and parser.vocabulary.takes(hit.word, clip.key):
                states, scores = parser.pass_through(lattice, hit)
                progress = (states.astype(np.float32) + 0.5) / len(parser.vocabulary.words[hit.word].sums)
                clip.spans.append(Span(labels[hit.slot], hit.word, hit.start, progress))
                matches.append(float(scores.mean()))
        unknown = [(labels[hit.slot], hit) for hit in hits if hit.word == NEW]
        for label, hit in unknown if len(unknown) <= len(clip.spans) else ():
            if _is_new(parser, lattice, clip, label, hit):
                fresh.append((label.meaning, clip, Span.even(label, NEW, hit.start, hit.end)))
    name_words(fresh, parser.level, numbers, fewest=1)
    name_wholes(clips, parser.level, numbers)
    return matches


SHORTEST = 0.35
EAGER = 0.6
POOR = 0.5


def _sound(parser, lattice, hit):
    return parser.pass_through(lattice, hit)[1].mean() > POOR * parser.level


def _parse(parser: Parser, lattice: Lattice, clip: Clip, new: Sequence[Label]):
    network = parser.action(clip.pattern, clip.labels, new)
    if clip.pattern == WHOLE:
        return network.parse(lattice)
    rates = np.array([parser.phrasings.rate(slot) for slot, _ in network.offers], np.float32)
    return network.parse(lattice, network.bonuses + EAGER * rates**2)


def _is_new(parser: Parser, lattice: Lattice, clip: Clip, label: Label, hit: Hit) -> bool:
    """Whether leftover sound is a new word for a label, and no filler, false start or slip."""
    vocabulary, where = parser.vocabulary, slice(hit.start, hit.end)
    named = any(vocabulary.takes(word, clip.key) for word in parser.words_for.get(label.meaning, ()))
    sizes = [len(entry.sums) for entry in vocabulary.words.values() if any(k == label.kind for k, _ in entry.meanings)]
    if lattice.loudness[where].sum() < max(1, SHORTEST * np.median(sizes or [0])):
        return False
    if not named and parser.phrasings.rate(label.slot) > 0.5:
        return True
    strange = lattice.loudness[where] * (np.maximum(lattice.fillers, lattice.known)[where] < KNOWN * parser.level)
    return bool(strange.sum() >= 4)


def name_wholes(clips: Iterable[Clip], level: float, numbers: Iterator[int]) -> None:
    """A command that has no parts, and fits no known word, is a word from end to end."""
    unnamed = [clip for clip in clips if clip.pattern == WHOLE and not clip.spans]
    takes = [(clip.labels, clip, Span.even(clip.labels[0], NEW, 0, len(clip.steps))) for clip in unnamed]
    name_words(takes, level, numbers, fewest=1)


def name_words(
    takes: Iterable[tuple[Hashable, Clip, Span]], level: float, numbers: Iterator[int], fewest: int
) -> None:
    """Make a word of each `fewest` or more takes that mean the same and sound alike."""
    meanings: dict[Hashable, list[Take]] = defaultdict(list)
    for meaning, clip, span in takes:
        meanings[meaning].append((clip, span))
    for same in meanings.values():
        for members in _groups(same[-MOST_GROUPED:], ALIKE * level):
            word = next(numbers)
            for clip, span in members if len(members) >= fewest else ():
                span.word = word
                clip.add(span)


def _groups(takes: Sequence[Take], alike: float) -> Iterator[list[Take]]:
    """Gather the takes that are `alike` the most central one, then do the same with the rest."""
    stretches = [clip.steps[span.start : span.end] for clip, span in takes]
    steps = np.concatenate(stretches)
    scores = likeness(steps @ steps.T, np.cumsum([0, *map(len, stretches)]))
    left = np.ones(len(takes), bool)
    while left.any():
        support = (np.maximum(scores - alike, 0) * left).sum(axis=1) * left
        members = left & (scores[support.argmax()] >= alike)
        yield [takes[i] for i in np.flatnonzero(members)]
        left &= ~members
