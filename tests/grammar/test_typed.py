import pytest
from home_assistant_intents import get_intents
from support.grammars import document, frame, grammar_of, home, meaning

from ownwords.devices.house import House
from ownwords.frames import Candidates, OwnwordsError, Status
from ownwords.frames.yaml_files import read_yaml
from ownwords.grammar import Grammar
from ownwords.grammar import automaton as automaton_module
from ownwords.grammar.parser import ChartParser
from ownwords.profile import Profile

HOME = home()
KITCHEN_ON = frame("switch", state="on", room="kitchen")


@pytest.mark.parametrize(
    "text",
    [
        "turn on the kitchen light",
        "Switch the KITCHEN lights on!",
        "could you, uh, turn on the kitchen-light please?",
        "turn on the kitchenlight",
    ],
)
def test_case_punctuation_spacing_and_skip_words_do_not_matter(text):
    hearing = HOME.read(text)
    assert (hearing.readings[0].frame, hearing.status()) == (KITCHEN_ON, Status.ACCEPTED)


@pytest.mark.parametrize(
    "level", ["45 percent", "45%", "forty-five percent", "forty five per cent", "４５ %"]
)
def test_numbers_match_as_digits_or_words(level):
    assert meaning(HOME, f"set the bedroom light to {level}") == frame("dim", room="bedroom", level="45")


@pytest.mark.parametrize("level", ["101", "-5", "4.5", "4 5", "4" * 300])
def test_a_number_outside_the_range_is_not_bent_into_it(level):
    assert HOME.read(f"set the bedroom light to {level} percent").status() != Status.ACCEPTED


def test_numbers_in_values_match_either_way_and_keep_their_point():
    sizes = grammar_of(
        {"pour": "{size}"}, lists={"size": {"values": ["twelve ounce", "lamp 2", "1.5", "15"]}}
    )
    said = [meaning(sizes, text).slots["size"] for text in ("12-oz.", "Lamp two", "1,5", "fifteen")]
    assert said == ["twelve ounce", "lamp 2", "1.5", "15"]


def test_fractions_negatives_and_vast_ranges():
    lists = {
        "t": {"range": {"from": -10, "to": 30, "fractions": "halves"}},
        "n": {"range": {"from": 0, "to": 10**12}},
    }
    numbers = grammar_of({"heat": "heat {t}", "count": "count {n}"}, lists=lists)
    assert meaning(numbers, "heat twenty one point five") == frame("heat", t="21.5")
    assert meaning(numbers, "heat minus three") == frame("heat", t="-3")
    assert meaning(numbers, "heat 21.3") is None
    assert meaning(numbers, "count 1,234,567") == frame("count", n="1234567")


def test_a_wildcard_keeps_the_users_own_text():
    assert meaning(HOME, "Please remind me to ring Zoë at 5") == frame("note", task="ring Zoë at 5")


def test_the_grammars_own_words_beat_a_wildcard():
    music = grammar_of({"any": "play {song}", "radio": "play the radio"}, lists={"song": {"wildcard": True}})
    assert meaning(music, "play the radio") == frame("radio")


def test_a_language_without_spaces():
    lists = {"room": {"values": ["厨房", "卧室"]}, "n": {"range": {"from": 0, "to": 100}}}
    chinese = grammar_of({"dim": "把{room}[的]灯调到{n}"}, "zh-CN", lists=lists)
    assert meaning(chinese, "把 厨房的灯调到五十。") == frame("dim", room="厨房", n="50")
    hearing = chinese.read("把阳台的灯调到50")
    assert [word.text for word in hearing.unknown_words] == ["阳台"]
    assert hearing.readings[0].frame == frame("dim", n="50")


def test_accents_match_however_they_are_encoded_and_marks_stay_in_their_word():
    grammar = grammar_of(
        {"open": "ouvre l'{place}", "light": "बत्ती जलाओ"}, "fr", lists={"place": {"values": ["entrée"]}}
    )
    assert meaning(grammar, "Ouvre l’entre\u0301e") == frame("open", place="entrée")
    assert [word.text for word in grammar.read("बत्ती बुझाओ").unknown_words] == ["बुझाओ"]


def test_an_unknown_word_is_named_and_its_slot_left_open():
    hearing = HOME.read("turn on the conservatory light")
    assert [word.text for word in hearing.unknown_words] == ["conservatory"]
    assert hearing.readings[0].frame == frame("switch", state="on")
    assert hearing.status(caution=0) == Status.CONFIRM


def test_an_unknown_word_inside_a_value_does_not_pick_another_value():
    assert HOME.read("open the cellar door").readings[0].frame == frame("open")


def test_a_stray_known_word_is_asked_about():
    hearing = HOME.read("stop turn on the kitchen light")
    assert (hearing.readings[0].frame, hearing.status()) == (KITCHEN_ON, Status.CONFIRM)


@pytest.mark.parametrize(
    "text", ["", "?!", "please", "we went to the seaside on Sunday", "put it on the table"]
)
def test_other_text_is_refused(text):
    assert HOME.read(text).status() == Status.REJECTED


def test_an_ambiguous_sentence_is_asked_about():
    hearing = grammar_of({"room": "hall lights", "lamp": "hall light[s]"}).read("hall lights")
    assert [reading.confidence for reading in hearing.readings] == [0.5, 0.5]
    assert hearing.status() == Status.CONFIRM


def test_finished_means_that_no_command_goes_on():
    grammar = grammar_of({"stop": "stop[s]", "play": "play [music]"})
    assert [grammar.read(text).finished for text in ("stop", "play", "play music")] == [True, False, True]


def test_candidates_complete_split_and_rule_out_readings():
    grammar = grammar_of({"move": "move {card}"}, lists={"card": {"values": ["ace", "two", "king"]}})
    ace, two_left, two_right = (
        frame("move", card=c, to=t) for c, t in [("ace", "1"), ("two", "2"), ("two", "3")]
    )
    candidates = Candidates((ace, two_left, two_right))

    def read(text):
        return {reading.frame: reading.confidence for reading in grammar.read(text, candidates).readings}

    assert read("move ace") == {ace: 1}
    assert read("move two") == {two_left: 0.5, two_right: 0.5}
    assert read("move king") == {}


def test_documents_keep_their_own_lists_and_borrow_missing_ones():
    grammar = Grammar(
        {
            "a": document({"paint": "paint {x} {shade}"}, lists={"x": {"values": ["red"]}}),
            "b": document(
                {"eat": "eat {x}"}, lists={"x": {"values": ["pie"]}, "shade": {"values": ["dark"]}}
            ),
        }
    )
    assert meaning(grammar, "paint red dark") == frame("paint", x="red", shade="dark")
    assert meaning(grammar, "eat red") is None


def test_a_file_as_people_save_it(tmp_path):
    text = """language: en
intents:
  set:
    data:
      - sentences: ["{state} {n} {rest}"]
        slots: {sure: yes}
lists:
  state: {values: [on, off, 3]}
  n: {range: {from: 1, to: 5}}
  rest: {wildcard: true}
"""
    (path := tmp_path / "g.yaml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    grammar = Grammar({"g": read_yaml(path).data})
    assert meaning(grammar, "off two now") == frame("set", state="off", n="2", rest="now", sure="yes")


def test_home_assistants_templates_respect_each_names_domain():
    data = get_intents("en") | {"prefer_slot": "name"}
    names = [{"in": n, "context": {"domain": d}} for n, d in (("hall lights", "light"), ("gate", "lock"))]
    data["lists"] |= {"name": {"values": names}, "area": {"values": ["hall"]}, "floor": {"values": []}}
    grammar = Grammar({"ha": data})
    assert meaning(grammar, "turn on the hall lights") == frame("HassTurnOn", name="hall lights")
    assert meaning(grammar, "lock the gate") == frame("HassTurnOn", name="gate")
    assert meaning(grammar, "lock the hall lights") is None
    assert meaning(grammar, "turn on the lights") is None  # which room is not known
    here = Grammar({"ha": data | {"context": {"area": "hall"}}})
    assert meaning(here, "turn on the lights") == frame("HassTurnOn", area="hall", domain="light")


def test_a_grammar_of_astronomically_many_sentences_is_never_enumerated():
    grammar = grammar_of({"spell": "<l> " * 60}, expansion_rules={"l": "[alfa|bravo|charlie|delta]"})
    assert meaning(grammar, "alfa delta " * 15) == frame("spell")


def test_the_automaton_forgets_rather_than_grows(monkeypatch):
    monkeypatch.setattr(automaton_module, "MAX_STATES", 5)
    automaton = home().automaton
    first = automaton.start
    assert first.read("open the window").accepts
    assert automaton.start is not first
    assert automaton.start.read("open the window").accepts


def test_names_that_begin_alike_share_their_states():
    names = [f"guest room light {number:b}".replace("0", "a").replace("1", "e") for number in range(2000)]
    grammar = grammar_of({"on": "turn on {name}"}, lists={"name": {"values": [*names, "guest room"]}})
    assert meaning(grammar, f"turn on {names[-1]}") == frame("on", name=names[-1])
    assert meaning(grammar, "turn on guest room") == frame("on", name="guest room")
    assert len(grammar.automaton._terms.made) < 200


def test_overlong_text_is_refused():
    with pytest.raises(OwnwordsError, match="at most 2,000 characters"):
        HOME.read("on " * 1000)


def test_words_point_to_the_frame_whose_sentences_have_most_of_them():
    said = {"order": ["a large coffee please"], "light": ["turn on the light please", "a light"]}
    intents = {name: {"data": [{"sentences": sentences}]} for name, sentences in said.items()}
    grammar = Grammar({"both": {"language": "en", "intents": intents}})
    assert [grammar.frame_for(words.split()) for words in ("a large toffee", "on the night")] == list(said)
    assert set(grammar.sentences(5, frame="order")) == {"a large coffee please"}


@pytest.mark.parametrize(
    "talk",
    [
        "and then she said that it would be better to go on down the hall and out of the house",
        "so what we need to do is to make it a bit more like the one that we had in the first place",
        "the king of France was in the garden with all of his men when the news came",
    ],
)
def test_long_talk_is_given_up_after_its_first_few_lines(talk, monkeypatch):
    house, charts = Grammar({"house": House(Profile.in_memory()).grammar()}), []
    monkeypatch.setattr(
        ChartParser, "matches", lambda *both, own=ChartParser.matches: charts.append(1) or own(*both)
    )
    assert house.read(talk).status() == Status.REJECTED
    assert len(charts) <= 5
