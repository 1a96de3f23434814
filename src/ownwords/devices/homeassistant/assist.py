"""Hand an action to Assist: as an intent, or as a sentence that its own agent carries out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from hassil.intents import IntentData, Intents, RangeSlotList, SlotList, TextSlotList
from hassil.recognize import recognize_all
from hassil.sample import sample_expression, sample_sentence
from hassil.util import remove_punctuation

from ownwords.devices.homeassistant.actions import ACTIONS, INTENTS
from ownwords.devices.homeassistant.calls import TARGET
from ownwords.devices.homeassistant.commands import value_of
from ownwords.devices.homeassistant.home import Home, Target
from ownwords.devices.homeassistant.templates import LIST
from ownwords.frames import Frame
from ownwords.grammar.builtin import builtin_sentences, template_language

WORDINGS_TRIED = 12
"""If this many templates all come out ambiguous, the names are the cause and more would not help."""


@dataclass(frozen=True)
class AssistIntent:
    name: str
    slots: Mapping[str, Any]


def intent_of(home: Home, frame: Frame) -> AssistIntent | None:
    """The intent that does just this whole action, naming things by id. Alarms and exact calls have none."""
    action, target = ACTIONS.get(frame.name), home.targets.get(frame.slots[TARGET])
    if action is None or action.intent is None or target is None:
        return None
    slots: dict[str, Any] = {"domain": target.domain}
    if target.place is None:
        slots["name"] = target.entities[0].entity_id
    elif target.place.id:
        slots[target.place.scope] = target.place.id
    if target.place and target.domain == "cover":
        slots["device_class"] = target.entities[0].device_class
    if action.setting:
        slots[action.setting.slot] = value_of(frame)
    return AssistIntent(action.intent, slots)


def sentence_of(home: Home, frame: Frame, language: str) -> str | None:
    """A sentence that Home Assistant can read only as this whole action, if its language has one."""
    intent, code = intent_of(home, frame), template_language(language)
    if intent is None or code is None:
        return None
    target = home.targets[frame.slots[TARGET]]
    for names in _namings(home, target):
        slots = {slot: value for slot, value in intent.slots.items() if slot not in ("name", "area", "floor")}
        for sentence in islice(_wordings(code, intent.name, slots | names), WORDINGS_TRIED):
            meant = {(intent.name, frozenset((slots | names).items()))}
            if _meanings(code, sentence, _names_in(home, sentence), target.domain) == meant:
                return sentence
    return None


def is_for_here(said: Frame) -> bool:
    """Whether a command is to all of a kind, such as the lights, in whichever room it is heard in."""
    return "domain" in said.slots and said.slots.keys().isdisjoint((TARGET, "area", "floor"))


def sentence_for_here(said: Frame, language: str) -> str | None:
    """A sentence that leaves it to Home Assistant which room that is."""
    action, code = ACTIONS[said.name], template_language(language)
    if action.intent is None or code is None:
        return None
    slots = dict(said.slots)
    meant = {(action.intent, frozenset((slots | {"area": "here"}).items()))}
    wordings = islice(_wordings(code, action.intent, slots, here=True), WORDINGS_TRIED)
    return next((each for each in wordings if _meanings(code, each, (), slots["domain"]) == meant), None)


def unexposed_in(home: Home, sentence: str, language: str) -> str | None:
    """The name of the entity that a sentence would command, if only it were exposed."""
    text, code = sentence.casefold(), template_language(language)
    hidden = [("name", name, domain) for name, domain in home.unexposed if name.casefold() in text]
    if code is None or not hidden:
        return None
    exposed = _names_in(home, sentence)
    meanings = _meanings(code, remove_punctuation(sentence), (*hidden, *exposed), "")
    named = {dict(slots).get("name") for intent, slots in meanings if intent in INTENTS}
    return next((name for _, name, _ in hidden if name in named - {name for _, name, _ in exposed}), None)


def prepare(language: str) -> None:
    """Parse a language's sentences now, so that no command waits for it."""
    if code := template_language(language):
        _plain_templates(code)
        _meanings(code, "", (), "")


def _namings(home: Home, target: Target) -> Iterator[dict[str, str]]:
    """The ways to say which target is meant that fit no other."""
    if (place := target.place) is not None:
        taken = {name.casefold() for other in home.places if other != place for name in other.names}
        names = [name for name in place.names if name.casefold() not in taken]
        yield from [{place.scope: name} for name in names] if place.id else [{}]
        return
    entity = target.entities[0]
    for alias in filter(None, entity.aliases):
        folded = alias.casefold()
        others = [e for e in home.entities if e is not entity and folded in map(str.casefold, e.aliases)]
        if not others:
            yield {"name": alias}
        elif (area := home.area_of(entity)) and all(other.area != entity.area for other in others):
            yield {"name": alias, "area": area.names[0]}


def _wordings(code: str, intent: str, slots: Mapping[str, Any], here: bool = False) -> Iterator[str]:
    """The templates that have a place for just these slots, filled in. Some mean the room that is `here`."""
    for block, text in _plain_templates(code).get(intent, ()):
        domains = block.requires_context.get("domain") or [slots["domain"]]
        fixed = all(str(slots.get(slot)) == str(value) for slot, value in block.slots.items())
        if slots["domain"] in domains and fixed and here == ("area" in block.requires_context):
            words = {name: _words_for(_intents(code), name, slots) for name, _ in LIST.findall(text)}
            if None not in words.values() and len(words) == len(slots.keys() - {"domain", *block.slots}):
                yield _filled(text, words)


def _filled(text: str, words: Mapping[str, str | None]) -> str:
    return " ".join(LIST.sub(lambda found: words[found[1]] or "", text).split())


@lru_cache(maxsize=4)
def _plain_templates(code: str) -> dict[str, list[tuple[IntentData, str]]]:
    """The plainest wording of each template, by intent."""
    intents = _intents(code)
    rules = intents.expansion_rules
    return {
        name: [
            (block, next(iter(sample_sentence(each, {}, rules, expand_lists=False, skip_optionals=True))))
            for block in intent.data
            for each in block.sentences
        ]
        for name, intent in intents.intents.items()
        if name in INTENTS
    }


def _words_for(intents: Intents, list_name: str, slots: Mapping[str, Any]) -> str | None:
    if list_name in ("name", "area", "floor"):
        return slots.get(list_name)
    values = [value for slot, value in slots.items() if slot not in ("name", "area", "floor", "domain")]
    choices = intents.slot_lists[list_name]
    if isinstance(choices, RangeSlotList):
        return next((value.lstrip("-") for value in values if value[-1].isdigit()), None)
    for choice in choices.values if isinstance(choices, TextSlotList) else ():
        if str(choice.value_out) in values:
            return next(
                iter(sample_expression(choice.text_in, {}, intents.expansion_rules, skip_optionals=True))
            )
    return None


def _names_in(home: Home, sentence: str) -> tuple[tuple[str, str, str], ...]:
    """The home's names that occur in a sentence, each with its list and domain. The rest cannot matter."""
    text = sentence.casefold()
    named = [("name", alias, entity.domain) for entity in home.entities for alias in entity.aliases]
    named += [(place.scope, name, "") for place in home.places for name in place.names]
    return tuple(dict.fromkeys(each for each in named if each[1].casefold() in text))


@lru_cache(maxsize=4096)
def _meanings(
    code: str, sentence: str, names: tuple[tuple[str, str, str], ...], domain: str
) -> set[tuple[str, frozenset[tuple[str, Any]]]]:
    """What Home Assistant's agent may take a sentence for. As there, a named thing beats a room."""
    lists: dict[str, SlotList] = {
        scope: TextSlotList.from_tuples(
            [
                (remove_punctuation(name).strip(), name, {"domain": its_domain} if its_domain else {})
                for its_scope, name, its_domain in names
                if its_scope == scope
            ],
            allow_template=False,
        )
        for scope in ("name", "area", "floor")
    }
    results = list(recognize_all(sentence, _intents(code), lists, intent_context={"area": "here"}))
    results = [r for r in results if not any(entity.is_wildcard for entity in r.entities_list)]
    results = [result for result in results if "name" in result.entities] or results
    return {
        (
            result.intent.name,
            frozenset(
                ({"domain": domain} | {slot: _plain(e.value) for slot, e in result.entities.items()}).items()
            ),
        )
        for result in results
    }


def _plain(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


@lru_cache(maxsize=4)
def _intents(code: str) -> Intents:
    return Intents.from_dict(builtin_sentences(code))
