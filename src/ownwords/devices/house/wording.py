"""What the house says: its actions in plain words, its replies and its answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ownwords.devices.house.frames import ASK, DO, STATE, WHAT, WHERE, WHICH, Verb
from ownwords.devices.house.layout import EVERYTHING, EVERYWHERE, Layout
from ownwords.devices.house.things import COLOURS, KINDS, STEPS, Thing, ThingState, level_of, step_of
from ownwords.frames import Frame

LONG_LIST = 4
"""From this many things up, a reply sums them up where it can."""

_PARTICIPLES = {"open": "opened", "close": "closed", "lock": "locked", "unlock": "unlocked"}


def name(layout: Layout, things: Sequence[Thing], scope: tuple[str, str] | None = None) -> str:
    """The things as a noun phrase: "the radio and the TV", or by their scope, "everything in the hall"."""
    scope = scope or _scope_of(layout, things)
    if scope is None or (len(things) == 1 and scope[1] != EVERYTHING):
        return _the(things)
    room, noun = scope
    if room == EVERYWHERE:
        return noun if noun == EVERYTHING else f"all the {noun}" if layout.is_group(noun) else _the(things)
    place = layout.room_label(room)
    return f"everything in the {place}" if noun == EVERYTHING else f"the {place} {noun}"


def describe(layout: Layout, verb: Verb, things: Sequence[Thing], scope: tuple[str, str] | None) -> str:
    """The action or question as the user might put it. Risky things inside a group are spelt out."""
    what, word = name(layout, things, scope), verb.word
    if word == WHAT:
        return f"Say what is in {_rooms(layout, things)}"
    if word == WHERE:
        return f"Say where to find {what}"
    if word.startswith(WHICH):
        if scope is None or not layout.is_group(scope[1]):
            return f"Check {what}"
        which = "what is" if scope[1] == EVERYTHING else f"which {scope[1]} are"
        return f"Say {which} {word.removeprefix(WHICH)}{_in(layout, scope[0])}"
    if verb.frame == ASK:
        return f"Check {what}"
    if (risky := [thing for thing in things if thing.risky]) and what != _the(things):
        what += f", including {_the(risky)}"
    if (step := step_of(word)) is not None:
        return f"{'Brighten' if step > 0 else 'Dim'} {what}" + ("" if word in STEPS else f" by {abs(step)}%")
    if word in COLOURS or level_of(word) is not None:
        return f"Set {what} to {word}"
    return f"{word.capitalize()} {what}" if word in _PARTICIPLES else f"Turn {word} {what}"


def describe_part(frame: Frame) -> str:
    """A command that does not yet say enough: "Control the house: off, lamp"."""
    said = ", ".join(value for slot, value in frame.slots.items() if slot != "follow")
    return ("Ask about the house" if frame.name == ASK else "Control the house") + (said and f": {said}")


def restoring(layout: Layout, before: Mapping[Thing, ThingState], now: Mapping[Thing, ThingState]) -> str:
    """What putting things back as they were would do: "Unlock the front door"."""

    def change(thing: Thing) -> str:
        was = before[thing]
        return KINDS[thing.kind].actions[was.active] if was.active != now[thing].active else ""

    changed = [thing for thing in before if before[thing] != now[thing]]
    if not changed:
        return f"Leave {name(layout, list(before))} unchanged"
    parts = [
        describe(layout, Verb(DO, word), some, None) if word else f"Put {name(layout, some)} back as before"
        for word, some in _grouped(changed, change).items()
    ]
    return ". ".join(parts)


def report(
    layout: Layout, things: Sequence[Thing], states: Mapping[Thing, ThingState], scope: tuple[str, str] | None
) -> str:
    """How the things are now, with those that are alike in one sentence."""
    alike = _grouped(things, lambda thing: thing.summary(states[thing]))
    usual = max(alike, key=lambda summary: len(alike[summary]))
    rest = ""
    if scope and len(alike) > 1 and len(alike[usual]) >= LONG_LIST:
        del alike[usual]
        rest = f" The rest are {usual}."
    return (
        " ".join(
            _is(layout, some, scope if len(some) == len(things) else None, summary)
            for summary, some in alike.items()
        )
        + rest
    )


def answer(
    layout: Layout,
    question: str,
    things: Sequence[Thing],
    states: Mapping[Thing, ThingState],
    scope: tuple[str, str] | None,
) -> tuple[str, Sequence[Thing]]:
    """The answer, and the things that it mentions, to which "them" refers next."""
    if question == STATE:
        return report(layout, things, states, scope), things
    if question == WHAT:
        rooms = _grouped(things, lambda thing: layout.room_label(thing.room))
        lists = {room: _and(f"the {thing.written}" for thing in some) for room, some in rooms.items()}
        return " ".join(f"The {room} has {listed}." for room, listed in lists.items()), things
    if question == WHERE:
        sentences = [
            f"The {noun} is in {_rooms(layout, some)}."
            if len(some) == 1
            else f"There is one {noun} in each of {_rooms(layout, some)}."
            for noun, some in _grouped(things, lambda thing: thing.written).items()
        ]
        return " ".join(sentences), things
    state = question.removeprefix(WHICH)
    if found := [thing for thing in things if thing.word_for(states[thing]) == state]:
        return _is(layout, found, scope if len(found) == len(things) else None, state), found
    if scope is None:
        return report(layout, things, states, None), things
    room, noun = scope
    none = "Nothing is" if noun == EVERYTHING else f"No {layout.plurals.get(noun, noun)} is"
    return f"{none} {state}{_in(layout, room)}.", ()


def cannot(verb: Verb, things: Sequence[Thing]) -> str:
    subject = _the(things) if len(things) < LONG_LIST else "those"
    word = verb.word.removeprefix(WHICH)
    if word in COLOURS:
        return _sentence(f"{subject} cannot change colour")
    if step_of(word) is not None or level_of(word) is not None:
        return _sentence(f"{subject} cannot be dimmed or brightened")
    if word in ("on", "off"):
        return _sentence(f"{subject} cannot be turned {word}")
    return _sentence(f"{subject} cannot be {_PARTICIPLES.get(word, word)}")


def no_such(layout: Layout, noun: str, room: str) -> str:
    place = layout.room_label(room)
    if noun == EVERYTHING:
        return f"There is nothing in the {place}."
    singular = layout.plurals.get(noun, noun)
    elsewhere = layout.find(noun)
    hint = f" Try {_rooms(layout, elsewhere)}." if len(elsewhere) == 1 else ""
    return f"There is no {layout.spellings.get(singular, singular)} in the {place}.{hint}"


def _scope_of(layout: Layout, things: Sequence[Thing]) -> tuple[str, str] | None:
    """The plural that says a long list more briefly, if one does."""
    if len(things) < LONG_LIST:
        return None
    scopes = [(room, noun) for room in (EVERYWHERE, things[0].room) for noun in layout.plurals]
    return next((scope for scope in scopes if set(layout.find(scope[1], scope[0])) == set(things)), None)


def _is(layout: Layout, things: Sequence[Thing], scope: tuple[str, str] | None, summary: str) -> str:
    subject = name(layout, things, scope)
    singular = len(things) == 1 or subject.startswith(EVERYTHING)
    return _sentence(f"{subject} {'is' if singular else 'are'} {summary}")


def _in(layout: Layout, room: str) -> str:
    return "" if room == EVERYWHERE else f" in the {layout.room_label(room)}"


def _grouped(things: Iterable[Thing], key: Callable[[Thing], str]) -> dict[str, list[Thing]]:
    groups: dict[str, list[Thing]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def _the(things: Iterable[Thing]) -> str:
    return _and(f"the {thing.label}" for thing in things)


def _rooms(layout: Layout, things: Iterable[Thing]) -> str:
    return _and(dict.fromkeys(f"the {layout.room_label(thing.room)}" for thing in things))


def _and(phrases: Iterable[str]) -> str:
    *first, last = phrases
    return f"{', '.join(first)} and {last}" if first else last


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
