"""What a text may mean that is no command as it stands: its cheapest repairs, and how far to believe them."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby

from ownwords.grammar.line import HOLE, Line
from ownwords.grammar.parser import HOLE_COST, ChartParser, Match
from ownwords.grammar.patterns import Template
from ownwords.grammar.spelling import WrittenWord, kind

USUAL_UNKNOWN = 2
"""Each unknown word past this many makes it likelier that the text is other talk."""
REPAIR_MARGIN = 1.5
"""Repairs that cost this much more than the cheapest are not worth offering."""
REPAIR_WORK = 15_000
"""Chart entries after which no dearer repair is tried."""
HOPELESS, HOPELESS_WORK = 0.02, 4_000
"""A command nearly always has a repair in its first few lines. A text that has none after this many entries,
or only one that is believed less than this, is talk."""
REPAIRED_CONFIDENCE = 0.85
"""The most that is claimed for a text that had to be repaired."""


def cheapest_repairs(lines: Iterable[Line], templates: Sequence[Template]) -> list[Match]:
    """The cheapest match, and those within the margin of it. `lines` come cheapest first."""
    found: list[Match] = []
    work, dearest = 0, math.inf
    for line in lines:
        patience = REPAIR_WORK if found and belief(found[0]) > HOPELESS else HOPELESS_WORK
        if work > patience or line.segmentation.cost > dearest:
            break
        if line.segmentation.cost + HOLE_COST * line.letters.count(HOLE) <= dearest:
            parser = ChartParser(line)
            found = sorted([*found, *parser.matches(line.possible(templates))], key=lambda match: match.cost)
            dearest = found[0].cost + REPAIR_MARGIN if found else math.inf
            work += parser.work
    return [match for match in found if match.cost <= dearest]


def belief(repair: Match) -> float:
    """A repair is believed as far as the words that it did match outweigh what it cost."""
    line = repair.line
    surplus = max(0, len(unknown_words(line)) - USUAL_UNKNOWN)
    support = len(line.words) - len(line.segmentation.unknown) - repair.cost - 2 * surplus
    return REPAIRED_CONFIDENCE / (1 + math.exp(-2 * support))


def unknown_words(line: Line) -> tuple[WrittenWord, ...]:
    return whole_words(line.text, line.words, line.segmentation.unknown)


def whole_words(text: str, words: Sequence[WrittenWord], chosen: Iterable[int]) -> tuple[WrittenWord, ...]:
    """The chosen words. In a script without spaces, neighbouring characters make one word."""
    indices, found = set(chosen), []
    for (wanted, unspaced), run in groupby(
        enumerate(words), lambda item: (item[0] in indices, kind(item[1].text[0]) == "u")
    ):
        group = [word for _, word in run] if wanted else []
        if group and unspaced:
            start, end = group[0].start, group[-1].end
            group = [WrittenWord(text[start:end], "".join(word.key for word in group), start, end)]
        found += group
    return tuple(found)
