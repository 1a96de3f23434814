import json

import pytest
from home_assistant_intents import get_languages
from support.grammars import document, frame, meaning

from ownwords.frames import OwnwordsError
from ownwords.grammar import Grammar, read_grammar
from ownwords.grammar.builtin import builtin_definitions

CUSTOM = """\
language: en
intents:
  HassTurnOn:
    data:
      - sentences: ["rouse [the] {name}", "<turn> <name> straight on"]
        requires_context: {domain: light}
      - sentences: ["brighten things up"]
        slots: {domain: light}
        requires_context: {area: {slot: true}}
  Paint:
    data:
      - sentences: ["paint it {color}", "paint it like {scene}"]
        slots: {data: {fade: 2}}
lists:
  scene: {values: [{in: dusk, out: {rgb: [9, 0, 3]}}]}
"""
NAMES = [{"in": n, "context": {"domain": d}} for n, d in (("desk lamp", "light"), ("gate", "lock"))]


def loaded(tmp_path, text, **others):
    (path := tmp_path / "g.yaml").write_text(text)
    return Grammar({"g.yaml": read_grammar(path), **others})


def test_custom_sentences_have_home_assistants_rules_lists_and_skip_words_and_the_homes_names(tmp_path):
    grammar = loaded(tmp_path, CUSTOM, home=document({}, lists={"name": {"values": NAMES}}))
    assert meaning(grammar, "could you switch my desk lamp straight on") == frame(
        "HassTurnOn", name="desk lamp"
    )
    assert meaning(grammar, "rouse the gate") is None
    assert meaning(grammar, "paint it red").slots["color"] == "red"
    assert not grammar.warnings


def test_without_a_home_only_its_own_lists_may_be_missing_and_that_is_said(tmp_path):
    grammar = loaded(tmp_path, CUSTOM)
    assert any(
        "only a connected Home Assistant fills {name}, {area} and {floor}" in w for w in grammar.warnings
    )
    assert any("require the context 'domain'" in warning for warning in grammar.warnings)
    with pytest.raises(OwnwordsError, match=r"there is no list \{names\}"):
        loaded(tmp_path, CUSTOM.replace("{name}", "{names}"))


def test_a_sentence_for_the_speakers_own_area_never_means_the_whole_home(tmp_path):
    for more, area in [("", "here"), ("context: {area: hall}", "hall")]:
        meant = meaning(loaded(tmp_path, CUSTOM + more), "brighten things up")
        assert meant == frame("HassTurnOn", domain="light", area=area)


def test_mappings_in_slots_and_values_become_json(tmp_path):
    slots = meaning(loaded(tmp_path, CUSTOM), "paint it like dusk").slots
    assert {name: json.loads(value) for name, value in slots.items()} == {
        "scene": {"rgb": ["9", "0", "3"]},
        "data": {"fade": "2"},
    }


def test_a_folder_is_merged_with_its_files_of_responses_and_lists(tmp_path):
    for name, text in {
        "a": "intents: {Go: {data: [{sentences: ['go {where}']}]}}",
        "b": "intents: {Go: {data: [{sentences: ['run {where}']}]}}\nlists: {where: {values: [home]}}",
        "c": "responses: {intents: {Go: {default: 'Going {{ slots.where }}'}}}",
    }.items():
        (tmp_path / f"{name}.yaml").write_text(f"language: en\n{text}")
    grammar = Grammar({"folder": read_grammar(tmp_path)})
    assert meaning(grammar, "go home") == meaning(grammar, "run home") == frame("Go", where="home")
    (tmp_path / "d.yaml").write_text("language: de\nskip_words: [bitte]")
    with pytest.raises(OwnwordsError, match=r"d\.yaml, line 1: .*in 'en'"):
        read_grammar(tmp_path)


def test_every_misspelt_key_is_named_from_the_line_of_the_first(tmp_path):
    faulty = CUSTOM.replace("requires_context: {domain", "Requires_context: {domain")
    with pytest.raises(OwnwordsError, match=r"g\.yaml, line 6: .*'Requires_context'.*Paint.*'slot'"):
        loaded(tmp_path, faulty.replace("slots: {data", "slot: {data"))


def test_keys_that_resemble_none_of_ours_are_passed_over(tmp_path):
    grammar = loaded(
        tmp_path, CUSTOM.replace("  Paint:\n", "  Paint:\n    description: Colours\n") + "author: x"
    )
    assert meaning(grammar, "paint it blue")


def test_the_definitions_of_every_language_can_be_borrowed():
    assert all("name" in builtin_definitions(code).expansion_rules for code in [*get_languages(), "tlh"])
