"""Finding which things a command is about: rooms, plurals, conjunction, ellipsis and pronouns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product

from ownwords.devices.house.frames import ASK, DO, STATE, VERB_SLOTS, WHAT, WHERE, Verb
from ownwords.devices.house.layout import EVERYTHING, EVERYWHERE, HERE, LIGHT, LIGHTS, Layout
from ownwords.devices.house.things import KINDS, STEPS, Thing, ThingState
from ownwords.devices.house.wording import cannot, no_such
from ownwords.frames import Frame, OwnwordsError
from ownwords.locale import msg

MAX_READINGS = 24
"""Three vague nouns can be combined in hundreds of ways, and a question offers only the first few."""

CONJUNCTS = ("", "2", "3")
_PRONOUNS = {"it": msg("pronoun|it"), "them": msg("pronoun|them")}


@dataclass(frozen=True)
class Topic:
    """What the last command was about. While a question is open, `offered` has its choices."""

    verb: Verb | None = None
    things: tuple[Thing, ...] = ()
    noun: str | None = None
    offered: frozenset[Thing] = frozenset()


@dataclass(frozen=True)
class Meaning:
    """One whole reading of a command. `scope` is the room and noun that reach its things, where any do."""

    verb: Verb
    things: tuple[Thing, ...]
    scope: tuple[str, str] | None = None


@dataclass(frozen=True)
class Discourse:
    """The house as it is when something is said."""

    layout: Layout
    actions: Mapping[Frame, tuple[Thing, ...]]
    states: Mapping[Thing, ThingState]
    topic: Topic

    def meanings(self, said: Frame) -> dict[Frame, Meaning]:
        """The whole actions that `said` may mean, likeliest first, or an OwnwordsError to say why none."""
        if said.name not in VERB_SLOTS:
            raise OwnwordsError(msg("The house cannot do “{action}”.", action=said.name))
        verb = verb_of(said)
        if verb and said in self.actions:
            return {said: Meaning(verb, self.actions[said], (said.slots["room"], said.slots["device"]))}
        # Words that lean on the dialogue would teach the wrong thing, so their actions are off the schema.
        teachable = said.slots.keys().isdisjoint(("refer", "follow", "things"))
        if verb:
            found = self._with_verb(verb, said.slots)
        elif "follow" in said.slots and self.topic.verb:
            found = self._with_verb(self.topic.verb, said.slots, self.topic.noun)
        elif found := self._answers(said.slots):
            teachable = False
        else:
            found = self._without_verb(said.slots)
        return {self._frame(meaning, teachable): meaning for meaning in found}

    def _frame(self, meaning: Meaning, teachable: bool) -> Frame:
        first = meaning.things[0]
        for scope in (meaning.scope, (first.room, first.name)) if teachable else ():
            if scope and self.actions.get(frame := meaning.verb.on(*scope)) == meaning.things:
                return frame
        return meaning.verb.on_things(meaning.things)

    def _answers(self, slots: Mapping[str, str]) -> list[Meaning]:
        """Those of the things on offer that words such as "the kitchen one" pick out."""
        verb, offered = self.topic.verb, self.topic.offered
        if verb is None or not offered:
            return []
        if slots.get("room") == EVERYWHERE:
            return [Meaning(verb, tuple(thing for thing in self.layout.things if thing in offered))]
        named = self._with_verb(verb, slots, self.topic.noun)
        return [meaning for meaning in named if offered.issuperset(meaning.things)]

    def _without_verb(self, slots: Mapping[str, str]) -> list[Meaning]:
        """A thing was named and nothing says what to do with it, so offer both ways to switch it."""
        if not any(f"device{conjunct}" in slots for conjunct in CONJUNCTS):
            raise OwnwordsError(msg("Please say what to do, and to which device."))
        found = []
        for named in self._with_verb(Verb(ASK, STATE), slots):
            first = named.things[0]
            for active in (not self.states[first].active, self.states[first].active):
                verb = Verb(DO, KINDS[first.kind].actions[active])
                found.append(Meaning(verb, tuple(filter(verb.suits, named.things)), named.scope))
        return found

    def _with_verb(self, verb: Verb, slots: Mapping[str, str], noun: str | None = None) -> list[Meaning]:
        """`noun` stands in where none was said."""
        if "things" in slots:
            return [Meaning(verb, self._listed(verb, slots["things"]))]
        if refer := slots.get("refer"):
            return self._pronoun(verb, refer)
        choices = [self._noun_phrase(verb, *conjunct) for conjunct in self._conjuncts(slots, noun)]
        if len(choices) == 1:
            return choices[0]
        return [
            Meaning(verb, tuple(dict.fromkeys(thing for part in parts for thing in part.things)))
            for parts in islice(product(*choices), MAX_READINGS)
        ]

    def _listed(self, verb: Verb, ids: str) -> tuple[Thing, ...]:
        try:
            return self._able(verb, [self.layout.by_id[name] for name in ids.split(", ")])
        except KeyError as error:
            raise OwnwordsError(msg("The house has no “{thing}”.", thing=error.args[0])) from None

    def _pronoun(self, verb: Verb, refer: str) -> list[Meaning]:
        """`refer` is "it", "them", or "light" where only the verb implies one: "a bit brighter"."""
        if refer == LIGHT and not any(map(verb.suits, self.topic.things)):
            return self._noun_phrase(verb, LIGHT, None)
        if not self.topic.things:
            raise OwnwordsError(
                msg(
                    "I don't know what “{word}” means now. Please name the device.",
                    word=_PRONOUNS.get(refer, refer),
                )
            )
        things = self._able(verb, self.topic.things)
        return self._each(verb, things) if refer == "it" else [Meaning(verb, things)]

    def _conjuncts(
        self, slots: Mapping[str, str], implied: str | None
    ) -> Iterator[tuple[str | None, str | None]]:
        """Each noun with its room. "The hall and kitchen lights" share a noun, and "the kitchen light and
        radio" a room, as do "the light and the radio in the kitchen" (the slot `where`)."""
        parts = [(slots.get(f"device{n}"), slots.get(f"room{n}")) for n in CONJUNCTS]
        parts = [part for part in parts if any(part)] or [(None, None)]
        shared_noun = next((noun for noun, _ in parts if noun), implied)
        shared_room = slots.get("where")
        for number, (own_noun, room) in enumerate(parts, 1):
            noun = own_noun or shared_noun
            if room is None and number == len(parts):
                room = slots.get("where")
            if room is None and shared_room and self.layout.find(noun or EVERYTHING, shared_room):
                room = shared_room
            shared_room = slots.get("where") or room or shared_room
            yield noun, room

    def _noun_phrase(self, verb: Verb, said: str | None, room: str | None) -> list[Meaning]:
        """With no noun, as when it was an unknown word, any thing may have been meant."""
        layout, noun = self.layout, said or EVERYTHING
        if room == HERE and layout.here:
            room = layout.here
        if room not in (None, HERE, EVERYWHERE, *layout.rooms):
            raise OwnwordsError(msg("The house has no room “{room}”.", room=room or ""))
        place = EVERYWHERE if room is None or room == HERE else room
        if not (found := layout.find(noun, place)):
            raise OwnwordsError(no_such(layout, noun, place))
        things = self._able(verb, found)
        if said is None and verb.word != WHAT:
            if verb.frame == ASK:  # "Where are my glasses?" is seldom meant for us.
                raise OwnwordsError(msg("Please say which device."))
            return self._each(verb, things)
        if verb.word == WHERE or room == EVERYWHERE:
            return [Meaning(verb, things, (place, noun))]
        if not layout.is_group(noun):
            return self._each(verb, things)
        whole = Meaning(verb, things, (place, noun))
        by_room = {
            name: Meaning(verb, inside, (name, noun))
            for name in dict.fromkeys(thing.room for thing in self._likeliest(verb, things))
            if (inside := tuple(thing for thing in things if thing.room == name))
        }
        if room == HERE:
            return list(by_room.values())
        if room or noun == EVERYTHING or verb.frame == ASK or len(by_room) == 1:
            return [whole]
        # "The lights", with no room: those where the user is, if the house file says where that is.
        return (
            [by_room[layout.here]]
            if layout.here in by_room and noun == LIGHTS
            else [whole, *by_room.values()]
        )

    def _able(self, verb: Verb, things: Sequence[Thing]) -> tuple[Thing, ...]:
        if able := tuple(filter(verb.suits, things)):
            return able
        raise OwnwordsError(cannot(verb, things))

    def _each(self, verb: Verb, things: Sequence[Thing]) -> list[Meaning]:
        return [Meaning(verb, (thing,)) for thing in self._likeliest(verb, things)]

    def _likeliest(self, verb: Verb, things: Sequence[Thing]) -> list[Thing]:
        """The order of a question's options: what the action would change, was just mentioned, is nearby."""
        rooms = {thing.room for thing in self.topic.things}

        def likelihood(thing: Thing) -> tuple[bool, ...]:
            state = self.states[thing]
            changes = verb.frame == DO and thing.after(verb.word, state) != state
            return (
                changes,
                thing in self.topic.things,
                thing.room in rooms,
                state.active,
                thing.room == self.layout.here,
            )

        return sorted(things, key=likelihood, reverse=True)


def verb_of(said: Frame) -> Verb | None:
    """The action or question, with any number that was said folded into it."""
    verb = Verb.of(said)
    if "level" in said.slots:
        return Verb(DO, f"{said.slots['level']}%")
    if verb and verb.word in STEPS and "by" in said.slots:
        return Verb(DO, f"{'+' if STEPS[verb.word] > 0 else '-'}{said.slots['by']}%")
    return verb
