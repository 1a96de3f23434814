import json

import pytest
from support.grammars import frame, grammar_of, home, meaning

from ownwords.frames import OwnwordsError
from ownwords.grammar import Addition

HOME = home()


def taught(text, meant, grammar=HOME):
    """The grammar after a lesson that has been through storage."""
    stored = json.dumps([addition.to_json() for addition in grammar.lessons(text, meant)])
    learnt = grammar.with_additions([*grammar.additions, *map(Addition.from_json, json.loads(stored))])
    assert meaning(learnt, text) == meant
    return learnt


def test_a_synonym_for_a_value_works_in_other_sentences_and_can_be_removed():
    learnt = taught("Turn on the lounge light.", frame("switch", state="on", room="living_room"))
    assert learnt.additions == (Addition("lounge", means="living room"),)
    other = "set the lounge lights to ten percent"
    assert meaning(learnt, other) == frame("dim", room="living_room", level="10")
    assert meaning(learnt.with_additions([]), other) is None


def test_a_new_value_joins_its_list():
    learnt = taught("turn on the shed light", frame("switch", state="on", room="shed"))
    assert meaning(learnt, "switch the shed lights off") == frame("switch", state="off", room="shed")


def test_a_new_value_may_contain_known_words():
    learnt = taught("open the cellar door", frame("open", thing="hatch"))
    assert learnt.additions == (Addition("cellar door", list_name="thing", value="hatch"),)


def test_a_synonym_for_a_templates_word_works_with_other_values():
    learnt = taught("unbolt the window", frame("open", thing="window"))
    assert meaning(learnt, "unbolt the front door") == frame("open", thing="front door")


def test_two_unknown_words_are_learnt_at_once():
    learnt = taught("flick on the galley light", frame("switch", state="on", room="kitchen"))
    assert meaning(learnt, "set the galley light to 5%") == frame("dim", room="kitchen", level="5")
    assert meaning(learnt, "flick off the bedroom light") == frame("switch", state="off", room="bedroom")


def test_a_word_that_adds_nothing_becomes_a_skip_word():
    learnt = taught("open the window mate", frame("open", thing="window"))
    assert meaning(learnt, "mate, stop") == frame("stop")


def test_a_word_that_changed_the_meaning_is_not_skipped_everywhere():
    learnt = taught("open the window halfway", frame("open", thing="window", amount="50"))
    assert meaning(learnt, "open the front door halfway").slots == {"thing": "front door", "amount": "50"}
    assert meaning(learnt, "halfway stop") is None


def test_a_whole_phrase_takes_other_values():
    learnt = taught("make the bedroom nice and cosy", frame("dim", room="bedroom", level="30"))
    assert meaning(learnt, "make the kitchen nice and cosy") == frame("dim", room="kitchen", level="30")


def test_a_correction_outranks_the_written_sentence():
    taught("lights off", frame("switch", state="off", room="bedroom"))


def test_a_sentence_that_already_works_teaches_nothing():
    assert HOME.lessons("open the window", frame("open", thing="window")) == ()


def test_a_phrase_is_text_and_never_a_template():
    learnt = HOME.with_additions([Addition("go {task} (now|", frame=frame("stop"))])
    assert meaning(learnt, "go task now") == frame("stop")
    assert meaning(learnt, "go shopping now") is None


def test_a_word_is_learnt_in_a_language_without_spaces():
    chinese = grammar_of({"on": "打开{x}", "off": "关闭{x}"}, "zh", lists={"x": {"values": ["电视", "灯"]}})
    assert meaning(taught("打开屏幕", frame("on", x="电视"), chinese), "关闭屏幕") == frame("off", x="电视")


def test_an_addition_to_a_list_that_is_gone_lies_dormant():
    assert not HOME.with_additions([Addition("latte", list_name="drink")]).knows("latte")


@pytest.mark.parametrize(
    "record", [{}, {"phrase": "?", "means": "a"}, {"phrase": "a"}, {"phrase": "a", "means": "b", "list": "c"}]
)
def test_a_malformed_addition_is_refused(record):
    with pytest.raises(OwnwordsError):
        Addition.from_json(record)
