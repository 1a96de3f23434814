"""Whether what a user adds refers to things that their grammar has."""

from collections.abc import Sequence
from decimal import Decimal

from ownwords.frames import Frame, OwnwordsError
from ownwords.frames.meaning import some_of
from ownwords.grammar.additions import Addition
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.patterns import Range, Slot, Template, Values, Wildcard, walk
from ownwords.grammar.rewrites import is_number
from ownwords.grammar.spelling import keys, letters, split_words


def check_addition(addition: Addition, grammar: Grammar) -> None:
    """Refuse words, lists, frames, slots and values that do not exist. A phrase may name a new value."""
    for word in split_words(addition.means or ""):
        if not grammar.knows(word):
            raise OwnwordsError(f"has no word {word!r}")
    if addition.list_name is not None:
        _check_list(addition.list_name, addition.value or addition.phrase, addition.phrase, grammar.templates)
    if addition.frame is not None:
        _check_frame(addition.frame, addition.phrase, grammar)


def _check_list(name: str, value: str, phrase: str, templates: Sequence[Template]) -> None:
    lists = [slot.source for slot in _slots(templates) if isinstance(slot.source, Values)]
    if name not in (names := sorted({values.name for values in lists})):
        raise OwnwordsError(f"uses no list of values called {name!r} (it uses {some_of(names)})")
    known = _outputs([values for values in lists if values.name == name])
    if value not in known and not _is_new(value, phrase, known):
        raise OwnwordsError(
            f"list {name!r} has no value {value!r} (it has {some_of(known)}); "
            "to make it a new one, first add it as a phrase of its own"
        )


def _check_frame(frame: Frame, phrase: str, grammar: Grammar) -> None:
    if not (templates := [template for template in grammar.templates if template.frame == frame.name]):
        raise OwnwordsError(f"has no intent {frame.name!r} (it has {some_of(grammar.frames)})")
    slots = _slots(templates)
    fixed = [pair for template in templates for pair in template.slots.items()]
    copied = {key for template in templates for key in template.requires}
    names = sorted({slot.name for slot in slots if slot.name} | {name for name, _ in fixed} | copied)
    for name, value in frame.slots.items():
        if name not in names:
            raise OwnwordsError(f"intent {frame.name!r} has no slot {name!r} (it has {some_of(names)})")
        sources = [slot.source for slot in slots if slot.name == name]
        lists = [source for source in sources if isinstance(source, Values)]
        known = [*_outputs(lists), *(own for slot, own in fixed if slot == name)]
        if value in known or (lists and _is_new(value, phrase, known)) or not (sources or known):
            continue
        if not any(_takes(source, value) for source in sources):
            listed = f" (it has {some_of(dict.fromkeys(known))})" if known else ""
            raise OwnwordsError(f"slot {name!r} has no value {value!r}{listed}")


def _slots(templates: Sequence[Template]) -> list[Slot]:
    return [pattern for pattern in walk(t.pattern for t in templates) if isinstance(pattern, Slot)]


def _outputs(lists: Sequence[Values]) -> list[str]:
    return list(dict.fromkeys(e.out for values in lists for e in values.entries if e.out is not None))


def _is_new(value: str, phrase: str, known: Sequence[str]) -> bool:
    """Whether the phrase says the value, and the value is no known one spelt another way."""
    said = f" {' '.join(keys(value))} " in f" {' '.join(keys(phrase))} "
    return said and letters(value) not in map(letters, known)


def _takes(source: Values | Range | Wildcard, value: str) -> bool:
    if isinstance(source, Values):
        return any(entry.out is None for entry in source.entries)  # its value is whatever was said
    if isinstance(source, Range):
        number = keys(value) == (value,) and is_number(value) and source.multiplier != 0
        return number and Decimal(value) / source.multiplier in source
    return True
