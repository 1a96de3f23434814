import json
from collections import Counter

import pytest
from support.speech import say, write_wav

from ownwords.evaluation.backoff import Decoded, error_rates, tabulate, without_words
from ownwords.frames import Frame, Hearing, OwnwordsError, Reading
from ownwords.grammar.evidence import Evidence, HeardWord, Thresholds

LAMP = Frame("on", {"thing": "lamp"})


def decoded(truth, confidence, lacking, **unknown):
    words = (HeardWord("on", 1, True), *(HeardWord(word, sure, False) for word, sure in unknown.items()))
    evidence = Evidence(Hearing((Reading(LAMP, confidence),), text="on lamp"), Hearing(), words, 1.0)
    return Decoded(truth, evidence, Counter(lacking), ())


def test_the_tables_count_as_the_papers_do(truths):
    (truth,) = truths({"frame": "on"})
    clips = [
        decoded(truth, 0.1, ["kettle"], kettle=0.9),
        decoded(truth, 0.1, ["heater"], heater=0.4, eater=0.4),
        decoded(truth, 0.99, ["lamb"], lamb=0.9),  # The grammar accepts it, so the back-off never sees it.
    ]
    assert tabulate(clips, Thresholds(word=0.3)).figures() == {
        "true_positives": 2,
        "false_positives": 1,
        "omissions_included": 0,
        "omissions_total": 1,
        "precision": pytest.approx(200 / 3),
        "recall": 100,
        "total_recall": pytest.approx(200 / 3),
    }
    strict = tabulate(clips, Thresholds(word=0.5)).figures()
    assert (strict["precision"], strict["recall"], strict["omissions_total"]) == (100, 50, 2)


def test_word_errors_are_counted_only_where_there_is_a_transcript(truths):
    kettle = {"frame": "on", "slots": {"thing": "kettle"}, "text": "On, kettle!"}
    first, second = truths(kettle, {"frame": "on", "slots": {"thing": "lamp"}})
    assert error_rates([decoded(first, 0.1, [], kettle=1), decoded(second, 1, [])]) == {
        "grammar": {"word_error_rate": 50, "semantic_error_rate": 50},
        "back-off": {"word_error_rate": 0, "semantic_error_rate": 100},
    }


def test_a_word_is_taken_out_with_every_value_that_has_it():
    values = ["soy milk", {"in": "Almond milk", "out": "nut"}, "almond"]
    document = {"lists": {"milk": {"values": values}, "cups": {"range": {"from": 1, "to": 3}}}}
    assert without_words(document, ["almond"])["lists"] == document["lists"] | {
        "milk": {"values": ["soy milk"]}
    }
    with pytest.raises(OwnwordsError, match="'oat'"):
        without_words(document, ["oat"])


def test_a_word_taken_out_of_the_grammar_is_named_in_speech(cli, manifest, tmp_path):
    (grammar := tmp_path / "grammar.yaml").write_text(
        "language: en\nintents: {on: {data: [{sentences: ['please turn on the {thing}']}]}}\n"
        "lists: {thing: {values: [radio, television, computer]}}\n"
    )
    lines = []
    for thing in ("radio", "television"):
        write_wav(tmp_path / f"{thing}.wav", say(text := f"please turn on the {thing}"))
        lines.append({"audio": f"{thing}.wav", "frame": "on", "slots": {"thing": thing}, "text": text})
    options = "--grammar", grammar, "--without", "television", "--word-threshold", 0.1, "--json"
    ran = cli("evaluate", "backoff", manifest(lines), *options)
    table, grammar_alone, _ = map(json.loads, ran.out.splitlines())
    assert (table["true_positives"], table["false_positives"], table["total_recall"]) == (1, 0, 100)
    assert grammar_alone["semantic_error_rate"] == 50
