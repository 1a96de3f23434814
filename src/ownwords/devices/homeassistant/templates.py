"""A home's written grammar: the sentences of `home-assistant-intents`, with the home's own names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ownwords.devices.homeassistant.actions import ACTIONS, Ability
from ownwords.devices.homeassistant.calls import TARGET
from ownwords.devices.homeassistant.commands import OR
from ownwords.devices.homeassistant.connection import Json
from ownwords.devices.homeassistant.home import EVERYWHERE, Home
from ownwords.grammar.builtin import builtin_sentences, template_language

RULE = re.compile(r"<([^<>]+)>")
LIST = re.compile(r"\{([^{}:]+)(?::([^{}]+))?\}")


def speakable(name: str) -> str:
    """A name with nothing in it that a template would take for syntax."""
    return " ".join(re.sub(r"[][(){}<>|;\\_]", " ", name).split())


def grammar_of(home: Home, language: str) -> Json | None:
    """None if the language has no sentences, or the home has nothing for them to name."""
    if (code := template_language(language)) is None:
        return None
    source = builtin_sentences(code)
    rules = source.get("expansion_rules", {})
    lists = source.get("lists", {}) | {
        scope: _names((place.key, place.names) for place in home.places if place.scope == scope)
        for scope in ("area", "floor")
    }
    present = {entity.domain for entity in home.entities}
    intents: dict[str, Json] = defaultdict(lambda: {"data": []})
    for action in ACTIONS.values():
        for block in source["intents"].get(action.intent, {}).get("data", ()):
            if not (domains := sorted(_domains(action, block) & present)):
                continue
            # Each set of domains has its own list of names, so "lock" is only ever followed by a lock.
            names = "_".join(domains)
            if names not in lists:
                named = (entity for entity in home.entities if entity.domain in domains)
                lists[names] = _names((entity.key, (entity.name, *entity.aliases)) for entity in named)
            sentences = [
                _with_names(sentence, rules, f"{{{names}:{TARGET}}}")
                for sentence in block["sentences"]
                if _serves(action, block, sentence, rules)
            ]
            slots = dict(block.get("slots", {}))
            if action.intent == "HassFanSetSpeed":
                slots["domain"] = "fan"
            if block["metadata"].get("slot_combination") == "domain_all":
                slots["area"] = EVERYWHERE.key
            if sentences:
                intents[action.name]["data"].append({"sentences": sentences, "slots": slots})
    if not intents:
        return None
    used = [text for intent in intents.values() for block in intent["data"] for text in block["sentences"]]
    used_lists = {name for text in used for name, _ in _lists_in(text, rules)}
    spoken = [value["in"] for name in used_lists for value in lists[name].get("values", ()) if "in" in value]
    return {
        "language": code,
        "intents": dict(intents),
        # A user's own sentences may borrow the names.
        "lists": {name: lists[name] for name in sorted({*used_lists, "area", "floor"})}
        | {"name": _borrowed(home)},
        "expansion_rules": {name: rules[name] for text in used + spoken for name in _rules_in(text, rules)},
        "skip_words": source.get("skip_words", []),
        "settings": source.get("settings", {}),
        "prefer_slot": TARGET,
    }


def named_domains(block: Mapping[str, Any]) -> set[str] | None:
    """The domains that a block of sentences is for, or None if it does not say."""
    domains = block.get("requires_context", {}).get("domain") or block.get("slots", {}).get("domain")
    return ({domains} if isinstance(domains, str) else set(domains)) if domains else None


def _domains(action: Ability, block: Json) -> set[str]:
    return set(action.services) & (named_domains(block) or set(action.services))


def _serves(action: Ability, block: Json, sentence: str, rules: Mapping[str, str]) -> bool:
    """One intent sets a light's brightness, colour and warmth, where we have a frame for each."""
    slots = {slot for _, slot in _lists_in(sentence, rules)} | set(block.get("slots", ()))
    return action.setting is None or action.setting.slot in slots


def _names(named: Iterable[tuple[str, Iterable[str]]]) -> Json:
    """A hassil list. A name that several share means all their keys, for `resolve` to choose among."""
    keys: dict[str, dict[str, None]] = defaultdict(dict)
    for key, names in named:
        for name in names:
            if any(letter.isalnum() for letter in name):
                keys[speakable(name).lower()][key] = None
    return {"values": [{"in": name, "out": OR.join(sharing)} for name, sharing in keys.items()]}


def _borrowed(home: Home) -> Json:
    """The list `{name}` as Home Assistant's custom sentences expect it."""
    return {
        "values": [
            {"in": speakable(name), "out": entity.entity_id, "context": {"domain": entity.domain}}
            for entity in home.entities
            for name in dict.fromkeys((entity.name, *entity.aliases))
            if any(letter.isalnum() for letter in name)
        ]
    }


def _with_names(template: str, rules: Mapping[str, str], names: str) -> str:
    """Replace `{name}`, writing out any rule that hides one."""

    def written_out(rule: re.Match[str]) -> str:
        hides = any(name == "name" for name, _ in _lists_in(rule[0], rules))
        return f"({_with_names(rules[rule[1]], rules, names)})" if hides else rule[0]

    return RULE.sub(written_out, template).replace("{name}", names)


def _rules_in(template: str, rules: Mapping[str, str]) -> Iterator[str]:
    for name in RULE.findall(template):
        yield name
        yield from _rules_in(rules[name], rules)


def _lists_in(template: str, rules: Mapping[str, str]) -> set[tuple[str, str]]:
    """Each list that a template uses, with the slot that it fills."""
    texts = [template, *(rules[name] for name in _rules_in(template, rules))]
    return {(name, slot or name) for text in texts for name, slot in LIST.findall(text)}
