"""From parses to meanings: the few best ways to hear a clip, and how probable each is beside the others."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice
from math import log
from typing import NamedTuple

import numpy as np

from ownwords.frames import Candidates, Frame
from ownwords.personal.hmm.clips import FRAME, WHOLE, labels_of, whole_frame, whole_label
from ownwords.personal.hmm.compounds import Compounds
from ownwords.personal.hmm.emissions import Emissions
from ownwords.personal.hmm.parser import Network, Parse, Parser
from ownwords.personal.hmm.search import NEVER
from ownwords.personal.hmm.usage import NEW

SHARPNESS = 6.0
"""Log odds between two readings, per unit of summed cosine."""
REACH = 3.0
"""A parse this far behind the best, in summed cosines, is too improbable to vary."""
CLOSE = 0.5
"""After a second word this close behind, a third is tried."""
WHOLE_RIVALS = 5
PLAUSIBLE = 0.02
MOST_MEANINGS = 8
"""Meanings kept for one parse whose words each cover several values."""
IMPOSSIBLE = 0.05
"""How often a user asks for something that is not among the candidates."""
FORCE = 100.0
"""A bonus that no parse can refuse."""


@dataclass(frozen=True)
class Interpretation:
    """`parse` may mean `frame` (None: nothing that can be done), with the prior log probability `prior`."""

    frame: Frame | None
    parse: Parse
    prior: float


class Ranked(NamedTuple):
    frame: Frame
    share: float
    parse: Parse


def options(parser: Parser, emissions: Emissions, candidates: Candidates | None) -> list[Interpretation]:
    """Candidates compete with what would be heard without them, so that they cannot force a reading."""
    free = [option for parse in _free_parses(parser, emissions) for option in _meanings(parser, parse)]
    if candidates is None:
        return free
    actions = [a for a in dict.fromkeys(candidates.actions) if a.name not in candidates.open]
    each = -log(max(1, len(actions)))
    hopeful = emissions.expecting_new_words(parser.level)
    found = [
        Interpretation(action, parse, each)
        for action in actions
        for parse in _action_parses(parser, hopeful, action)
    ]
    covered = {id(o.parse) for o in free if o.frame and any(o.frame.fits(action) for action in actions)}
    for option in free:
        if option.frame and option.frame.name in candidates.open:
            found.append(option)
        elif id(option.parse) not in covered:
            found.append(
                Interpretation(None, option.parse, option.prior + (log(IMPOSSIBLE) if option.frame else 0))
            )
    return found


def _action_parses(parser: Parser, emissions: Emissions, action: Frame) -> Iterator[Parse]:
    networks = []
    if whole_label(action).meaning in parser.words_for:
        networks.append(parser.action(WHOLE, [whole_label(action)]))
    if action.slots and any(network.pattern == action.name for network in parser.free):
        labels = labels_of(action, parser.schema)
        unheard = [label for label in labels if label.meaning not in parser.words_for]
        networks.append(parser.action(action.name, labels, new=unheard))
    return (parse for network in networks if (parse := network.parse(emissions)).hits)


def _free_parses(parser: Parser, emissions: Emissions) -> list[Parse]:
    bests = [(network, parse) for network in parser.free if (parse := network.parse(emissions)).hits]
    top = max((parse.score for _, parse in bests), default=0.0)
    distinct: dict[tuple[object, ...], Parse] = {}
    for network, best in bests:
        near = best.score > top - REACH or network.pattern == WHOLE
        for parse in (best, *(_variations(network, emissions, best) if near else ())):
            if parse.hits:
                distinct.setdefault((parse.pattern, *sorted(hit[:2] for hit in parse.hits)), parse)
    return list(distinct.values())


def _variations(network: Network, emissions: Emissions, best: Parse) -> Iterator[Parse]:
    """The best parse without each of its words in turn, and with each slot that it lacks."""
    if network.pattern == WHOLE:
        bonuses = network.bonuses.copy()
        for _ in range(WHOLE_RIVALS):
            if best.hits:
                bonuses[network.offers.index(best.hits[0][:2])] = NEVER
                yield (best := network.parse(emissions, bonuses))
        return
    for hit in best.hits:
        bonuses = network.bonuses.copy()
        bonuses[network.offers.index(hit[:2])] = NEVER
        yield (second := network.parse(emissions, bonuses))
        for other in second.hits:
            if other.slot == hit.slot and (
                NEW in (hit.word, other.word) or second.score > best.score - CLOSE
            ):
                bonuses[network.offers.index(other[:2])] = NEVER
                yield network.parse(emissions, bonuses)
    slots = np.array([slot for slot, _ in network.offers])
    for slot in dict.fromkeys(slot for slot, _ in network.offers).keys() - {hit.slot for hit in best.hits}:
        parse = network.parse(emissions, network.bonuses + np.float32(FORCE) * (slots == slot))
        if any(hit.slot == slot for hit in parse.hits):
            yield Parse(parse.pattern, parse.score - FORCE, parse.hits)


def _meanings(parser: Parser, parse: Parse) -> list[Interpretation]:
    """Share a parse among the values that its words can mean."""
    kinds = parser.slots(parse.pattern)
    ways: list[tuple[float, dict[str, str]]] = [(1.0, {})]
    for hit in parse.hits:
        shares = parser.senses(parse.pattern, kinds[hit.slot], hit.word)
        ways = nlargest(
            MOST_MEANINGS,
            (
                (share * part, slots | {hit.slot: value})
                for share, slots in ways
                for value, part in islice(shares.items(), MOST_MEANINGS)
            ),
            key=lambda way: way[0],
        )
    found = []
    for share, slots in ways:
        slots.pop(FRAME, None)
        frame = whole_frame(slots[WHOLE]) if parse.pattern == WHOLE else Frame(parse.pattern, slots)
        found.append(Interpretation(frame, parse, log(share)))
    if (rest := 1 - sum(share for share, _ in ways)) > 1e-6:
        found.append(Interpretation(None, parse, log(rest)))
    return found


def ranked(found: list[Interpretation], compounds: Compounds) -> list[Ranked]:
    """Each frame with its share of the probability and its best parse, best first.

    A frame that is part of a command learnt whole counts for that command, if the command is plausible.
    """
    if not found:
        return []
    weights = np.array([SHARPNESS * option.parse.score + option.prior for option in found])
    chances = np.exp(weights - weights.max())
    chances /= chances.sum()
    whole_commands = [
        o.frame
        for o, p in zip(found, chances, strict=True)
        if o.frame and o.parse.pattern == WHOLE and p > PLAUSIBLE
    ]
    shares: dict[Frame, float] = defaultdict(float)
    parses: dict[Frame, Parse] = {}
    for i in np.argsort(-weights, kind="stable"):
        if (frame := found[i].frame) is not None:
            fuller = (
                {whole for whole in whole_commands if frame.fits(whole)}
                if found[i].parse.pattern != WHOLE
                else set()
            )
            frame = fuller.pop() if len(fuller) == 1 else frame
            if (joined := compounds.join(frame)) is not None:
                shares[joined] += float(chances[i])
                parses.setdefault(joined, found[i].parse)
    return sorted(
        (Ranked(frame, share, parses[frame]) for frame, share in shares.items()), key=lambda r: -r.share
    )
