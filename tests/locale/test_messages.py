import copy
import json
import pickle
import re
from dataclasses import dataclass, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from ownwords.frames import OwnwordsError
from ownwords.locale import PSEUDO, Text, from_data, language, msg, plural, sentences, to_data, translate

CATALOGUE = r"""
msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\n"

msgid "{count} word"
msgid_plural "{count} words"
msgstr[0] "jedno słowo"
msgstr[1] "{count} słowa"
msgstr[2] "{count} słów"

msgid "Forget {things} in {seconds} s"
msgstr "{things:capital}: zapomnij za {seconds} s"

msgctxt "colours"
msgid "Light"
msgstr "Jasny"

#, fuzzy
msgid "Dark"
msgstr "Zgadnięte"
"""


@pytest.fixture
def polish(tmp_path):
    (tmp_path / "messages.po").write_text(CATALOGUE, "utf-8")
    return replace(language("en"), code="pl", tag="pl", folder=tmp_path)


def words(count):
    return plural("{count} word", "{count} words", count)


def test_a_message_is_its_english_text():
    assert [words(0), words(1), words(1200)] == ["0 words", "1 word", "1200 words"]
    assert msg("colours|Light") == "Light"
    assert msg("{all:capital}, or {one:or}", all=["a", "b", "c"], one=["d", "e"]) == "A, b and c, or d or e"
    assert sentences("", msg("Yes."), "No.") == "Yes. No."
    with pytest.raises(AttributeError):
        words(1).id = "other"


def test_plurals_follow_the_language(polish):
    said = [translate(words(count), polish) for count in (1, 2, 5, 22, 112)]
    assert said == ["jedno słowo", "2 słowa", "5 słów", "22 słowa", "112 słów"]


def test_messages_are_translated_inside_messages_lists_and_events(polish):
    text = msg("Forget {things} in {seconds} s", things=[words(1), "{seconds}"], seconds=2.5)
    assert translate({"id": 3, "options": [{"label": text}]}, polish) == {
        "id": 3,
        "options": [{"label": "Jedno słowo i {seconds}: zapomnij za 2,5 s"}],
    }


def test_what_has_no_sure_translation_stays_english(polish):
    given = [msg("colours|Light"), msg("Light"), msg("Dark"), plural("a cat", "{count} cats", 2)]
    assert translate(given, polish) == ["Jasny", "Light", "Dark", "2 cats"]


@dataclass(frozen=True)
class Asked:
    label: Text


ARGUMENTS = st.recursive(
    st.text() | st.integers(-999, 999) | st.integers(0, 200).map(words),
    lambda inner: st.lists(inner, max_size=3) | inner.map(lambda each: msg("Not {this}", this=each)),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(ARGUMENTS)
def test_a_message_survives_json_and_copying(argument):
    message, adapter = msg("Undo {what}", what=argument), TypeAdapter(Asked)
    for back in (
        from_data(json.loads(json.dumps(to_data(message)))),
        adapter.validate_json(adapter.dump_json(Asked(message))).label,
        copy.deepcopy(message),
        pickle.loads(pickle.dumps(message)),
    ):
        assert (back, to_data(back)) == (message, to_data(message))


def test_a_language_is_found_by_a_browsers_tag():
    assert language("en-US") is language("EN_gb") is language("en")
    with pytest.raises(OwnwordsError, match=r"no language '\.\./xx' \(there are .*en"):
        language("../xx")


def test_the_pseudo_language_leaves_plain_letters_only_in_placeholders():
    templates = [text for forms in language(PSEUDO).catalogue.values() for text in forms.values()]
    assert templates
    assert not re.search("[A-Za-z]", re.sub(r"\{.*?\}", "", "".join(templates)))
