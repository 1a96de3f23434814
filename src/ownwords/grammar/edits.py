"""Where a free transcript differs from the grammar's, as the smallest edits that make up the difference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from ownwords.grammar.grammar import Grammar
from ownwords.grammar.parser import Match
from ownwords.grammar.rewrites import Rewrites
from ownwords.grammar.spelling import WrittenWord, join_words

NEAR = 0.6
"""Two words this alike are one edit, whatever their neighbours do."""
STEM, ENDING = 4, 2
"""The fewest letters in a word that can take an ending, and the most in the ending."""
BARE_VOWELS = ("a", "are", "eh", "i'll", "oh", "or", "our")
"""Whisper seldom writes a leading "uh". It writes one of these."""
FORMS = 32
"""Written forms that are compared for one stretch of words."""


@dataclass(frozen=True)
class Edit:
    """Put `words` in place of the command's words from `start` up to `stop`."""

    start: int
    stop: int
    words: tuple[str, ...]

    def overlaps(self, other: Edit) -> bool:
        """Whether they change one place: the same old words, or the same new ones side by side."""
        if self.start == other.start or (self.start < other.stop and other.start < self.stop):
            return True
        touch = self.start == other.stop or self.stop == other.start
        return touch and not set(map(str.lower, self.words)).isdisjoint(map(str.lower, other.words))

    def applied_to(self, words: Sequence[str]) -> list[str]:
        rest = list(words[self.stop :])
        if self.stop == 0 and rest and rest[0][1:2].islower():  # no longer the first word, and not "I"
            rest[0] = rest[0].lower()
        return [*words[: self.start], *self.words, *rest]

    def inflects(self, words: Sequence[str]) -> bool:
        """Whether it only adds an ending to one word."""
        new, old = " ".join(self.words).lower(), " ".join(words[self.start : self.stop]).lower()
        return len(old) >= STEM and new.startswith(old) and new.isalpha() and len(new) - len(old) <= ENDING

    def likeness(self, words: Sequence[str]) -> float:
        """From 0 to 1, how alike the new words and the old ones are spelt. A hesitation is like no word."""
        if self.stop == 0 and " ".join(self.words).lower() in BARE_VOWELS:
            return 1.0
        return likeness("".join(self.words).lower(), "".join(words[self.start : self.stop]).lower())


def find_edits(
    free: Sequence[WrittenWord], held: Sequence[WrittenWord], rewrites: Rewrites
) -> Iterator[Edit]:
    ours, theirs = [word.key for word in free], [word.key for word in held]
    for change, *ends in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if change == "equal" or _same(ours, range(*ends[:2]), theirs, range(*ends[2:]), rewrites):
            continue
        for a, b in _split(ours, range(*ends[:2]), theirs, range(*ends[2:]), rewrites):
            if not _same(ours, a, theirs, b, rewrites):
                yield Edit(b.start, b.stop, tuple(free[index].text for index in a))


def rival_matches(edit: Edit, words: Sequence[str], grammar: Grammar) -> tuple[Match, ...]:
    """What the edited command means, if it is still one. Being caught by a new wildcard does not count."""
    own, found = grammar.parse(as_sentence(words)), grammar.parse(as_sentence(edit.applied_to(words)))
    return found if found and (not own or len(found[0].wildcards) <= len(own[0].wildcards)) else ()


def whole_edit(other: Sequence[WrittenWord], held: Sequence[WrittenWord]) -> Edit:
    """The one edit that turns `held` into `other`."""
    ours, theirs = [word.key for word in other], [word.key for word in held]
    start = shared_length(ours, theirs)
    end = shared_length(ours[start:][::-1], theirs[start:][::-1])
    return Edit(start, len(held) - end, tuple(word.text for word in other[start : len(other) - end]))


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """How many items two sequences have in common at the start."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def as_sentence(words: Sequence[str]) -> str:
    text = join_words(words)
    return text[:1].upper() + text[1:]


def likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def _split(
    ours: list[str], a: range, theirs: list[str], b: range, rewrites: Rewrites
) -> Iterator[tuple[range, range]]:
    """Part near misses and other written forms from the rest, unless all of it is one near miss."""

    def alike(i: int, j: int) -> float:
        same = _same(ours, range(i, i + 1), theirs, range(j, j + 1), rewrites)
        return 1 if same else likeness(ours[i], theirs[j])

    whole = likeness("".join(ours[a.start : a.stop]), "".join(theirs[b.start : b.stop]))
    most, i, j = max(((alike(i, j), i, j) for i in a for j in b), default=(0, 0, 0))
    if most < NEAR or whole >= most:
        yield from [(a, b)] if a or b else []
        return
    yield from _split(ours, range(a.start, i), theirs, range(b.start, j), rewrites)
    yield range(i, i + 1), range(j, j + 1)
    yield from _split(ours, range(i + 1, a.stop), theirs, range(j + 1, b.stop), rewrites)


def _same(ours: list[str], a: range, theirs: list[str], b: range, rewrites: Rewrites) -> bool:
    """Whether only the writing differs, or the free transcript has a false start: "li- li- lights"."""
    first, second = ours[a.start : a.stop], theirs[b.start : b.stop]
    if first and not second:
        before, after = "".join(ours[: a.start]), "".join(ours[a.stop :])
        if all(after.startswith(word) for word in first) or after.startswith("".join(first)):
            return True
        if len(set(first)) == 1 and before.endswith(first[0]):
            return True
    return not _forms(first, rewrites).isdisjoint(_forms(second, rewrites))


def _forms(words: list[str], rewrites: Rewrites) -> set[str]:
    """The words run together, as they are and with their phrases rewritten."""
    endings: dict[int, set[str]] = {len(words): {""}}
    for start in reversed(range(len(words))):
        options = [(start + 1, (words[start],)), *rewrites.at(words, start)]
        forms = {"".join(meaning) + ending for end, meaning in options for ending in endings[end]}
        endings[start] = set(sorted(forms)[:FORMS])
    return endings[0]
