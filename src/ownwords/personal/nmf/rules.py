"""Hand-written rules: the orders in which each frame's slots may be said."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from hassil import parse_sentence
from hassil.parser import ParseError
from hassil.sample import sample_expression

from ownwords.frames import OwnwordsError, Schema
from ownwords.frames.keys import check_keys
from ownwords.frames.text import read_text

SHIPPED = {"patience": Path(__file__).with_name("patience.rules")}
MAX_RULES = 2000
MAX_MARKS = 100
"""Brackets and separators in one line: plenty for a person, and few enough to expand at once."""
MAX_PERMUTED = 6


@dataclass(frozen=True)
class Rule:
    """One order of a frame's slots, and how much it is used beside the frame's other orders."""

    frame: str
    slots: tuple[str, ...]
    count: int = 1


def read_rules(source: str | Path) -> str:
    """The text of a shipped set, given its name, or of a rules file. Its syntax is checked."""
    path = SHIPPED.get(str(source), Path(source))
    parse_rules(text := read_text(path), str(path))
    return text


def parse_rules(text: str, name: str = "the rules") -> tuple[Rule, ...]:
    """Read lines such as `movecard: [from_suit] from_value (to_column|to_foundation)`."""
    rules: dict[Rule, None] = {}
    for number, line in enumerate(unicodedata.normalize("NFC", text).splitlines(), 1):
        if not (line := line.partition("#")[0].strip()):
            continue
        try:
            rules |= dict.fromkeys(_expand(line))
        except OwnwordsError as error:
            raise OwnwordsError(f"{name}, line {number}: {error}") from error
        if len(rules) > MAX_RULES:
            raise OwnwordsError(f"{name}, line {number}: there are more than {MAX_RULES} slot orders")
    if not rules:
        raise OwnwordsError(f"{name}: there are no rules")
    return tuple(rules)


def rules_for(schema: Schema, rules: Sequence[Rule]) -> list[Rule]:
    """The rules about this schema's frames. One file may also cover devices that are not here."""
    check_keys({rule.frame for rule in rules}, schema.frames, what="frame")
    relevant = [rule for rule in rules if rule.frame in schema.frames]
    if rules and not relevant:
        raise OwnwordsError(f"the rules are for frames that the device lacks, such as {rules[0].frame!r}")
    for rule in relevant:
        for slot in rule.slots:
            if slot not in schema.frames[rule.frame]:
                raise OwnwordsError(f"the rules name a slot {slot!r} that frame {rule.frame!r} lacks")
    return relevant


def log_priors(rules: Sequence[Rule]) -> list[float]:
    """log P(order | frame) for each rule."""
    totals: Counter[str] = Counter()
    for rule in rules:
        totals[rule.frame] += rule.count
    return [math.log(rule.count / totals[rule.frame]) for rule in rules]


def _expand(line: str) -> list[Rule]:
    frame, colon, template = (part.strip() for part in line.partition(":"))
    if not colon or not frame:
        raise OwnwordsError("a rule is a frame's name, a colon, and its slots in order")
    if not template:
        return [Rule(frame, ())]
    if set(template) & set("{}<>,:"):
        raise OwnwordsError("write bare slot names, with spaces between them")
    if sum(map(template.count, "([|;")) > MAX_MARKS or template.count(";") >= MAX_PERMUTED:
        raise OwnwordsError("the rule is too intricate; split it over several lines")
    if template.count("(") != template.count(")") or template.count("[") != template.count("]"):
        raise OwnwordsError("the brackets do not match")
    try:
        orders = list(islice(sample_expression(parse_sentence(template).expression), MAX_RULES + 1))
    except (ParseError, AssertionError) as error:  # hassil asserts that brackets hold something.
        raise OwnwordsError("the brackets are empty or do not match") from error
    if len(orders) > MAX_RULES:
        raise OwnwordsError(f"there are more than {MAX_RULES} slot orders")
    rules = [Rule(frame, tuple(order.split())) for order in orders]
    if any(len(set(rule.slots)) < len(rule.slots) for rule in rules):
        raise OwnwordsError("a slot can be said only once in a command")
    return rules
