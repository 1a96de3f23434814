"""Random sentences of a grammar, for the trigram model, Whisper's prompt and showing what can be said."""

from collections.abc import Sequence
from random import Random

from ownwords.grammar.patterns import AnyOrder, Choice, Pattern, Range, Series, Template, Text, Values

WILDCARD = "…"


class _EmptyList(Exception):
    """The sentence needs a value from a list that has none."""


def sample_sentences(templates: Sequence[Template], count: int, seed: int) -> list[str]:
    """Up to `count` sentences. Frames take turns, so that one with many templates drowns out no other."""
    random = Random(seed)
    by_frame: dict[str, list[Template]] = {}
    for template in templates:
        by_frame.setdefault(template.frame, []).append(template)
    frames, sentences = list(by_frame.values()), []
    for turn in range(4 * count if frames else 0):
        try:
            sentence = " ".join(_sample(random.choice(frames[turn % len(frames)]).pattern, random).split())
        except _EmptyList:
            continue
        sentences += [sentence] if sentence else []
        if len(sentences) == count:
            break
    return sentences


def _sample(pattern: Pattern, random: Random) -> str:
    if isinstance(pattern, Text):
        return pattern.written
    if isinstance(pattern, Series | AnyOrder):
        items = pattern.items
        order = items if isinstance(pattern, Series) else random.sample(items, len(items))
        return "".join([_sample(item, random) for item in order])
    if isinstance(pattern, Choice):
        if not pattern.items:
            raise _EmptyList
        return _sample(random.choice(pattern.items), random)
    if isinstance(source := pattern.source, Values):
        if not source.entries:
            raise _EmptyList
        return _sample(random.choice(source.entries).pattern, random)
    return str(random.choice(source.integers)) if isinstance(source, Range) else WILDCARD
