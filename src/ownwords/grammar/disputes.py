"""Where the free transcript and the grammar's differ, and how likely the free one is right there."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from ownwords.grammar.grammar import Grammar
from ownwords.grammar.transcripts import Transcript

NEAR = 0.7
"""Two words this alike are one dispute, whatever their neighbours do."""


@dataclass(frozen=True)
class Dispute:
    """The free transcript has the words `free` where the grammar's has `held`.

    `gap` is how much more log probability Whisper gave the free words, `clarity` is their own log
    probability, and `likeness` runs from 0 to 1 with how alike the two are spelt.
    """

    free: range
    held: range
    gap: float
    clarity: float
    likeness: float
    unknown: bool

    @property
    def probability(self) -> float:
        """That the speaker said the free words."""
        return 1 / (1 + math.exp(-max(-30, 0.9 * self.gap - 2 - 4 * self.likeness)))


def find_disputes(free: Transcript, held: Transcript, grammar: Grammar) -> list[Dispute]:
    ours, theirs = [word.key for word in free.words], [word.key for word in held.words]
    places = [(a, b) for a, b in _differences(ours, theirs) if not _same(ours, a, theirs, b, grammar)]
    # A wrong word makes the following ones less likely too, so each dispute runs on to the next.
    cuts = [(0, 0), *((a.start, b.start) for a, b in places[1:]), (len(free.logs), len(held.logs))]
    return [
        Dispute(
            a,
            b,
            gap=sum(free.logs[start[0] : end[0]]) - sum(held.logs[start[1] : end[1]]),
            clarity=sum(free.logs[a.start : max(a.stop, a.start + 1)]),
            likeness=likeness("".join(ours[a.start : a.stop]), "".join(theirs[b.start : b.stop])),
            unknown=not all(grammar.knows_key(ours[index]) for index in a),
        )
        for (a, b), start, end in zip(places, cuts, cuts[1:], strict=False)
    ]


def likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def _differences(ours: list[str], theirs: list[str]) -> Iterator[tuple[range, range]]:
    for change, *ends in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if change != "equal":
            yield from _split(ours, range(*ends[:2]), theirs, range(*ends[2:]))


def _split(ours: list[str], a: range, theirs: list[str], b: range) -> Iterator[tuple[range, range]]:
    """Part a near miss from the rest, unless all of it is one."""
    whole = likeness("".join(ours[a.start : a.stop]), "".join(theirs[b.start : b.stop]))
    alike, i, j = max(((likeness(ours[i], theirs[j]), i, j) for i in a for j in b), default=(0, 0, 0))
    if alike < NEAR or whole >= NEAR:
        yield from [(a, b)] if a or b else []
        return
    yield from _split(ours, range(a.start, i), theirs, range(b.start, j))
    yield range(i, i + 1), range(j, j + 1)
    yield from _split(ours, range(i + 1, a.stop), theirs, range(j + 1, b.stop))


def _same(ours: list[str], a: range, theirs: list[str], b: range, grammar: Grammar) -> bool:
    """Whether only the writing differs, or the free transcript has a false start: "li- li- lights"."""
    first, second = ours[a.start : a.stop], theirs[b.start : b.stop]
    if not second:
        following, before = "".join(ours[a.stop :]), "".join(ours[: a.start])
        if all(following.startswith(word) for word in first) or following.startswith("".join(first)):
            return True
        if re.fullmatch(f"(?:{re.escape(first[0])})+", "".join(first)) and before.endswith(first[0]):
            return True
    return not _forms(first, grammar).isdisjoint(_forms(second, grammar))


def _forms(words: list[str], grammar: Grammar) -> set[str]:
    """The words run together, as they are and with their phrases rewritten."""
    endings: dict[int, set[str]] = {len(words): {""}}
    for start in reversed(range(len(words))):
        options = [(start + 1, (words[start],)), *grammar.rewrites.at(words, start)]
        forms = {"".join(meaning) + ending for end, meaning in options for ending in endings[end]}
        endings[start] = set(sorted(forms)[:32])
    return endings[0]
