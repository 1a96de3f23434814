import pytest

from ownwords.locale import languages
from ownwords.locale.catalogue import entries, read_entries, texts
from ownwords.locale.extraction import extract, faults, translated
from ownwords.locale.folders import CATALOGUE, TEMPLATE

ADVICE = "run `python -m ownwords.locale`"


def english(catalogue):
    return {name: texts(entry.id) for name, entry in entries(catalogue)}


def test_the_template_holds_every_message_in_the_source():
    assert english(read_entries(TEMPLATE)) == english(extract()), ADVICE


def test_every_catalogue_is_complete_and_keeps_its_placeholders():
    template = read_entries(TEMPLATE)
    found = [
        (each.code, fault) for each in translated() for fault in faults(each.folder / CATALOGUE, template)
    ]
    assert not found, ADVICE


@pytest.mark.parametrize("code", languages())
def test_a_language_runs_the_way_that_its_script_does(code):
    assert languages()[code].direction == languages()[code].formats.text_direction


def test_messages_are_found_in_python_and_javascript(tmp_path):
    (tmp_path / "a.py").write_text(
        'msg("Not {a}", a=msg("colours|Light"))\nplural("a cat", "cats", n)', "utf-8"
    )
    (tmp_path / "b.js").write_text(
        'h("p", {}, msg("Say “{b}”", { b: f(msg("it")) }), `${plural("a dog", "dogs", n)}`);', "utf-8"
    )
    assert english(extract(tmp_path)) == {
        "Not {a}": ["Not {a}"],
        "colours|Light": ["Light"],
        "a cat": ["a cat", "cats"],
        "Say “{b}”": ["Say “{b}”"],
        "it": ["it"],
        "a dog": ["a dog", "dogs"],
    }


def test_a_translation_must_leave_out_a_cause_that_is_only_in_english(tmp_path):
    (tmp_path / "a.py").write_text('msg("Lost: {english}"), msg("Late: {english}")')
    (path := tmp_path / CATALOGUE).write_text(
        'msgid "Lost: {english}"\nmsgstr "Kwijt."\n\nmsgid "Late: {english}"\nmsgstr "Te laat: {english}"\n'
    )
    [fault] = faults(path, extract(tmp_path))
    assert fault.startswith("'Te laat")


def test_missing_stale_and_mistyped_translations_are_reported(tmp_path):
    (tmp_path / "a.py").write_text('msg("Yes"), msg("No"), msg("Not {this}")')
    (path := tmp_path / CATALOGUE).write_text(
        'msgid "Yes"\nmsgstr "Ja"\n\nmsgid "Not {this}"\nmsgstr "Niet {dit}"\n\nmsgid "Old"\nmsgstr "Oud"\n'
    )
    assert list(faults(path, extract(tmp_path))) == [
        "'No' is not translated",
        "'Niet {dit}' does not have the placeholders of 'Not {this}'",
        "'Old' is no longer used",
    ]
