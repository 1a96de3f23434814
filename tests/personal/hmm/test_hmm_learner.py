import random
from itertools import product

import pytest
from support.planted import Voice

from ownwords.decision.model import calibrated
from ownwords.frames import Candidates, Frame, Schema, Status
from ownwords.personal.hmm import HmmLearner, seeds

SUITS, VALUES, COLUMNS = ("c", "d", "h", "s"), tuple("abcdef"), ("1", "2", "3")
MOVE = {"suit": "suit", "value": "value", "column": "column", "onto": "value"}
CARDS = Schema(
    "cards", {"suit": SUITS, "value": (*VALUES, "g"), "column": COLUMNS}, {"deal": {}, "move": MOVE}
)
BUTTONS = Schema("buttons", {}, {"help": {}, "water": {}, "music": {}})


def moves(count, phrase, seed=0):
    """`phrase` turns a random move's slots into what the user says. The column is never said."""
    pick = random.Random(seed).choice
    actions = [
        {"suit": pick(SUITS), "value": pick(VALUES), "column": pick(COLUMNS), "onto": pick(VALUES)}
        for _ in range(count)
    ]
    return [(phrase(slots), "move", slots) for slots in actions]


def plainly(slots):
    return "suit_{suit} card_{value} on card_{onto}".format(**slots)


def learn(schema, commands, seed=0):
    voice = Voice(seed)
    return voice, HmmLearner().fit(schema, voice.demonstrations(commands))


@pytest.fixture(scope="module")
def player():
    return learn(CARDS, moves(60, plainly) + [("more", "deal", {}), ("next one", "deal", {})] * 3)


def hear(model, features, candidates=None):
    return calibrated(model.recognize(features, candidates), "personal")


def acted_on(hearing):
    return hearing.readings[0].frame if hearing.status() is Status.ACCEPTED else None


def test_one_demonstration_of_one_command_is_enough():
    voice, model = learn(BUTTONS, [("zibble", "help", {})])
    assert acted_on(hear(model, voice.say("zibble"))) == Frame("help")
    assert hear(model, voice.say("other")).status() is Status.REJECTED


def test_one_sound_taught_for_two_commands_is_asked_about():
    voice, model = learn(BUTTONS, [("same", "help", {}), ("same", "water", {}), ("la", "music", {})] * 3)
    assert [hear(model, voice.say("same")).status() for _ in range(5)].count(Status.CONFIRM) >= 4


def test_a_long_command_with_one_word_changed_is_not_acted_on():
    voice, model = learn(BUTTONS, [("please bring me the water", "water", {})] * 3)
    assert acted_on(hear(model, voice.say("please bring me the water"))) == Frame("water")
    assert acted_on(hear(model, voice.say("please bring me the phone"))) is None


def test_only_what_was_said_is_filled_in_every_combination(player):
    voice, model = player
    for suit, value in product(SUITS, VALUES):
        slots = {"suit": suit, "value": value, "onto": "a"}
        assert hear(model, voice.say(plainly(slots))).readings[0].frame == Frame("move", slots)


def test_words_are_reported_in_the_order_said(player):
    voice, model = player
    words = hear(model, voice.say("suit_h card_b on card_e")).words
    assert [(word.slot, word.value) for word in words] == [("suit", "h"), ("value", "b"), ("onto", "e")]
    assert words[0].end <= words[1].start < words[1].end + 0.1 < words[2].start


def test_a_frame_can_have_several_words(player):
    voice, model = player
    assert {acted_on(hear(model, voice.say(text))) for text in ("more", "next one")} == {Frame("deal")}


def test_a_false_start_and_a_leading_ah_do_no_harm(player):
    voice, model = player
    heard = hear(model, voice.say("ah suit_c card_d- card_d on card_a"))
    assert acted_on(heard) == Frame("move", {"suit": "c", "value": "d", "onto": "a"})


def test_half_a_command_is_neither_finished_nor_acted_on(player):
    voice, model = player
    half, whole = (hear(model, voice.say(t)) for t in ("suit_c card_d", "suit_c card_d on card_a"))
    assert (half.finished, acted_on(half), whole.finished) == (False, None, True)


def test_the_grammar_is_counted(player):
    phrasings = {(p.frame, p.slots): p.count for p in player[1].lexicon().phrasings}
    assert phrasings == {("move", ("suit", "value", "onto")): 60, ("deal", ()): 6}


def candidate(value, column="1"):
    return Frame("move", {"suit": "h", "value": value, "column": column, "onto": "a"})


def test_a_candidate_is_returned_whole(player):
    voice, model = player
    legal = Candidates((Frame("deal"), candidate("b"), candidate("c")))
    assert acted_on(hear(model, voice.say("suit_h card_c on card_a"), legal)) == candidate("c")


def test_words_that_fit_two_candidates_are_asked_about(player):
    voice, model = player
    heard = hear(
        model, voice.say("suit_h card_c on card_a"), Candidates((candidate("c"), candidate("c", "2")))
    )
    assert heard.status() is Status.CONFIRM
    assert {reading.frame.slots["column"] for reading in heard.readings} == {"1", "2"}


@pytest.mark.parametrize("text", ["nice weather for ducks", "suit_s card_f on card_e"])
def test_candidates_turn_neither_chatter_nor_an_illegal_move_into_a_move(player, text):
    voice, model = player
    assert hear(model, voice.say(text), Candidates((candidate("c"),))).status() is Status.REJECTED


def test_a_word_never_demonstrated_is_resolved_by_elimination(player):
    voice, model = player
    heard = hear(model, voice.say("suit_h card_g on card_a"), Candidates((candidate("b"), candidate("g"))))
    assert heard.readings[0].frame == candidate("g")
    assert heard.status() is not Status.REJECTED


def test_candidates_that_the_model_has_never_met_are_ignored(player):
    voice, model = player
    for legal in (Candidates(), Candidates((Frame("fly"), candidate("z")))):
        assert hear(model, voice.say("more"), legal).readings == ()


def test_one_word_can_mean_several_values():
    colours = {"c": "black", "s": "black", "d": "red", "h": "red"}
    voice, model = learn(
        CARDS, moves(80, lambda s: f"{colours[s['suit']]} card_{s['value']} on card_{s['onto']}")
    )
    assert {word.values for word in model.lexicon().words if word.kind == "suit"} == {("c", "s"), ("d", "h")}
    heard = hear(model, voice.say("red card_a on card_b"))
    assert heard.status() is Status.CONFIRM
    assert {reading.frame.slots["suit"] for reading in heard.readings[:2]} == {"d", "h"}


def test_a_user_may_phrase_a_move_in_several_ways():
    ways = ["put suit_{suit} card_{value} on card_{onto}", "card_{value} suit_{suit} please"]
    pick = random.Random(1).choice
    voice, model = learn(CARDS, moves(90, lambda slots: pick(ways).format(**slots)))
    slots = {"suit": "d", "value": "e", "onto": "b"}
    long, short = (hear(model, voice.say(way.format(**slots))).readings[0].frame.slots for way in ways)
    assert (long, short) == (slots, {"suit": "d", "value": "e"})


def test_of_several_starts_the_one_that_learns_is_kept(monkeypatch):
    def heard_rightly(*comparisons):
        monkeypatch.setattr(seeds, "COMPARISONS", comparisons)
        _, model = learn(CARDS, moves(50, plainly))
        return sum(record.right and len(record.said.slots) == 3 for record in model.records)

    good, blind = seeds.COMPARISONS[0], seeds.Comparison(dimensions=1, place=0.0)
    assert heard_rightly(blind) < 25
    assert heard_rightly(blind, good) == heard_rightly(good, blind) > 45


@pytest.mark.parametrize("seed", range(3))
def test_many_demonstrations_teach_no_less_than_a_few(seed):
    voice, model = learn(CARDS, moves(450, plainly), seed)
    for text, _, slots in moves(20, plainly, seed=9):
        heard = hear(model, voice.say(text)).readings[0].frame.slots
        assert {**heard, "column": slots["column"]} == slots


def test_words_from_long_ago_are_kept_in_a_large_profile():
    rare = [(plainly(slots := {**move, "value": "g"}), "move", slots) for _, _, move in moves(3, plainly)]
    hearts = {"suit": "h", "value": "a", "column": "1", "onto": "b"}
    once_called = [("love card_a on card_b", "move", hearts)] * 3
    voice, model = learn(CARDS, rare + once_called + moves(450, plainly))
    for text, value in (("suit_h card_g on card_c", "g"), ("love card_d on card_c", "d")):
        said = Frame("move", {"suit": "h", "value": value, "onto": "c"})
        assert hear(model, voice.say(text)).readings[0].frame == said


def test_wrongly_labelled_demonstrations_are_outvoted_and_pointed_out():
    commands = moves(60, plainly)
    spoilt = [
        (text, name, commands[i - 5][2] if i % 10 == 0 else s) for i, (text, name, s) in enumerate(commands)
    ]
    voice, model = learn(CARDS, spoilt)
    for text, _, slots in moves(20, plainly, seed=9):
        assert hear(model, voice.say(text)).readings[0].frame.slots.items() < slots.items()
    assert {trial.key for trial in model.lexicon().trials if not trial.right} == set(range(0, 60, 10))


def test_one_made_up_word_can_stand_for_a_frame_and_its_slots():
    home = Schema("home", {"thing": ("lamp", "fan")}, {"on": {"thing": "thing"}, "off": {"thing": "thing"}})
    taught = [
        ("blorp", "on", {"thing": "lamp"}),
        ("flim", "off", {"thing": "lamp"}),
        ("zook", "on", {"thing": "fan"}),
    ]
    voice, model = learn(home, taught * 4)
    for text, name, slots in taught:
        assert acted_on(hear(model, voice.say(text))) == Frame(name, slots)


def test_a_word_can_name_the_frame():
    rooms = ("hall", "den", "loft", "yard")
    home = Schema("home", {"room": rooms}, {"on": {"room": "room"}, "off": {"room": "room"}})
    shown = [(f"{name} {room}", name, {"room": room}) for name, room in product(home.frames, rooms)][:-1]
    voice, model = learn(home, shown * 3)
    assert hear(model, voice.say("off yard")).readings[0].frame == Frame("off", {"room": "yard"})


@pytest.mark.parametrize("in_parts", [True, False])
def test_compound_values_are_learnt_in_parts_only_if_they_are_said_so(in_parts):
    values = tuple(map(" ".join, product(("some", "no", "more"), ("milk", "cream", "ice"))))
    shown = values[:-1] if in_parts else values
    said = {value: value if in_parts else value.replace(" ", "_") for value in values}
    cafe = Schema("cafe", {"extra": values}, {"add": {"extra": "extra"}})
    voice, model = learn(cafe, [(said[value], "add", {"extra": value}) for value in shown] * 4)
    for value in values:
        assert hear(model, voice.say(said[value])).readings[0].frame.slots == {"extra": value}


def test_twelve_slots_and_five_hundred_values():
    types = {f"t{i}": tuple(f"{i}.{v}" for v in range(42)) for i in range(12)}
    wide = Schema("wide", types, {"set": {kind: kind for kind in types}})
    shuffle = random.Random(0).sample
    columns = [shuffle(values * 3, 126) for values in types.values()]
    rows = [dict(zip(types, row, strict=True)) for row in zip(*columns, strict=True)]
    voice, model = learn(wide, [(" ".join(slots.values()), "set", slots) for slots in rows])
    slots = {kind: values[i] for i, (kind, values) in enumerate(types.items())}
    assert hear(model, voice.say(" ".join(slots.values()))).readings[0].frame.slots == slots


def test_one_more_demonstration_adds_a_word_without_relearning(player):
    voice, model = player
    slots = {"suit": "s", "value": "g", "column": "1", "onto": "b"}
    old = voice.demonstrations([("unused", "deal", {})] * 66)
    new = voice.demonstrations([(plainly(slots), "move", slots), ("again", "deal", {})], first=66)
    later = HmmLearner().fit(CARDS, old + new, previous=model)
    assert later.space is model.space
    assert hear(later, voice.say("suit_c card_a on card_g")).readings[0].frame.slots["onto"] == "g"
    assert acted_on(hear(later, voice.say("again"))) == Frame("deal")


def test_a_changing_voice_is_followed():
    voice, model = learn(BUTTONS, [("help", "help", {}), ("water", "water", {})] * 16)
    examples, first = voice.demonstrations([("unused", "help", {})] * 32), voice.sounds["help"].copy()
    last = voice.random.standard_normal(first.shape)
    for day in range(1, 61):
        voice.sounds["help"] = (first * (60 - day) + last * day) / ((60 - day) ** 2 + day**2) ** 0.5
        examples += voice.demonstrations([("help", "help", {})], first=len(examples))
    assert acted_on(hear(model, voice.say("help"))) is None
    assert acted_on(hear(HmmLearner().fit(BUTTONS, examples, model), voice.say("help"))) == Frame("help")


def test_a_restored_model_is_the_same_model(player):
    voice, model = player
    restored, features = HmmLearner().restore(CARDS, model.arrays()), voice.say("suit_d card_a on card_c")
    assert hear(restored, features) == hear(model, features)
    assert restored.lexicon() == model.lexicon()


@pytest.mark.parametrize("seed", range(25))
def test_any_demonstrations_give_probabilities_of_possible_frames(seed):
    chance, voice = random.Random(seed), Voice(seed)

    def babble():
        return " ".join(chance.choices(["a", "b", "c-", "d", "e-"], k=chance.randint(1, 4)))

    commands = [
        (babble(), name, dict(chance.sample(list(slots.items()), chance.randint(0, len(slots)))))
        for _, name, slots in chance.sample(
            moves(40, plainly, seed) + [("", "deal", {})] * 9, chance.randint(1, 40)
        )
    ]
    examples = voice.demonstrations(commands)
    model = HmmLearner().fit(CARDS, examples, HmmLearner().fit(CARDS, examples[: max(1, len(examples) - 3)]))
    assert [trial.key for trial in model.lexicon().trials] == list(range(len(examples)))
    for legal in (None, Candidates((candidate("a"), Frame("deal"))), Candidates(open=frozenset({"move"}))):
        readings = hear(model, voice.say(babble()), legal).readings
        confidences = [reading.confidence for reading in readings]
        assert confidences == sorted(confidences, reverse=True)
        assert 0 <= sum(confidences) <= 1 + 1e-6
        assert not any(CARDS.fault(reading.frame) for reading in readings)
