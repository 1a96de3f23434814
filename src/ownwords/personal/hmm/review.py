"""Judge the words found so far: join, reinterpret, drop or broaden them."""

from collections import Counter
from collections.abc import Sequence

from ownwords.personal.hmm.clips import FRAME, WHOLE, Clip, Label, takes_by_word
from ownwords.personal.hmm.duplicates import find_duplicates
from ownwords.personal.hmm.parser import Parser
from ownwords.personal.hmm.significance import Detection, Tally, broaden, idle_senses
from ownwords.personal.hmm.usage import NEW

MOSTLY = 0.8
"""The share of a word's takes that must agree before its meaning is changed."""


def review(parser: Parser, clips: Sequence[Clip]) -> None:
    """Revise the spans of commands that have parts."""
    heard = {clip: _hear(parser, clip) for clip in clips}
    joined, redundant = find_duplicates(parser, clips, heard)
    for clip in clips:
        heard[clip] = [
            Detection(kind, hit._replace(word=joined.get(hit.word, hit.word))) for kind, hit in heard[clip]
        ]
        clip.spans = [span for span in clip.spans if span.word not in redundant]
        for span in clip.spans:
            span.word = joined.get(span.word, span.word)
    moved = _reinterpret(parser, clips)
    tally = Tally(clips, heard)
    idle = {sense for sense in idle_senses(clips, tally) if sense[0] not in moved}
    for clip in clips:
        clip.spans = [span for span in clip.spans if (span.word, span.label.kind) not in idle]
    for sense in list(tally.hits):
        broaden(sense, tally, sense not in idle)


def _hear(parser: Parser, clip: Clip) -> list[Detection]:
    """The words that would be heard in a clip, had it never been demonstrated."""
    emissions = parser.emissions(clip, clip.key)
    parses = [network.parse(emissions) for network in parser.free if network.pattern != WHOLE]
    best = max(parses, key=lambda parse: parse.score, default=None)
    return (
        [Detection(parser.slots(best.pattern)[h.slot], h) for h in best.hits if h.word != NEW] if best else []
    )


def _reinterpret(parser: Parser, clips: Sequence[Clip]) -> set[int]:
    """Give a word to a slot that is known to be said, if that slot lacks a word just where this one is.

    Labels can go together by accident: in a few games, hearts may always lie on the first foundation.
    """
    takes = takes_by_word(clips)
    alternatives: dict[int, Label] = {}
    for word, found in takes.items():
        missing = Counter(label for clip, _ in found for label in clip.unsaid() if label.slot != FRAME)
        fitting = [label for label, count in missing.items() if count >= max(3, MOSTLY * len(found))]
        if fitting:
            alternatives[word] = max(fitting, key=lambda label: parser.phrasings.said[label.slot])
    support = Counter(
        span.label.slot for clip in clips for span in clip.spans if span.word not in alternatives
    )
    moved = {
        w for w, label in alternatives.items() if support[label.slot] > support[takes[w][0][1].label.slot]
    }
    for word in moved:
        for clip, span in takes[word]:
            if alternatives[word] in clip.unsaid():
                span.label = alternatives[word]
            else:
                clip.spans.remove(span)
    return moved
