import io
import re
import sqlite3
import threading
import time
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from support.lamp import CALL, GRAMMAR, LAMP, OFF, ON, RADIO, WORDS, spoken, teach, write_task
from support.speech import noise, say, silence, takes, write_wav

from ownwords import Assistant, Frame, OwnwordsError, Schema, Status
from ownwords.decision import Context


class Watch:
    """A progress display that notes the work it is shown, and can hold up learning."""

    def __init__(self):
        self.seen, self.waiting, self.allowed = [], threading.Event(), threading.Event()
        self.allowed.set()

    def __call__(self, items, description):
        self.seen += [description.split()[0]] * len(items)
        if items and not self.allowed.is_set():
            self.waiting.set()
            self.allowed.wait()
        return items


@pytest.fixture(scope="module")
def taught_bytes(tmp_path_factory, whisper):
    path = tmp_path_factory.mktemp("taught") / "p"
    with Assistant(path, whisper=whisper) as assistant:
        teach(assistant)
        assistant.learn()
    return path.read_bytes()


@pytest.fixture
def path(tmp_path, taught_bytes):
    (tmp_path / "p").write_bytes(taught_bytes)
    return tmp_path / "p"


@pytest.fixture
def taught(path, whisper):
    with Assistant(path, whisper=whisper) as assistant:
        yield assistant


def acted_on(result):
    return result.frame if result.status is Status.ACCEPTED else None


def test_taught_words_are_acted_on_and_other_sounds_are_not(taught):
    assert [acted_on(taught.recognize(spoken(frame))) for frame in WORDS] == list(WORDS)
    for other in (silence(1), noise(1), say("what a lovely day it is")):
        assert acted_on(taught.recognize(other)) is None


def test_candidates_rule_out_what_cannot_be_done(taught):
    assert acted_on(taught.recognize(spoken(ON), [ON, CALL])) == ON
    assert acted_on(taught.recognize(spoken(ON), [OFF, CALL])) is None
    assert taught.recognize(spoken(ON), []).frame is None


def test_with_nothing_taught_everything_is_refused(whisper):
    assert Assistant(whisper=whisper).recognize(spoken(ON)).status is Status.REJECTED


@pytest.mark.parametrize("learner", ["hmm", "nmf"])
def test_warming_up_teaches_nothing(whisper, learner):
    assistant = Assistant(whisper=whisper, learner=learner)
    assistant.warm()
    assert assistant.lexicon().words == () and assistant.demonstrations() == []


def test_a_second_start_computes_nothing_again(path, whisper):
    with Assistant(path, whisper=whisper, progress=(watch := Watch())) as assistant:
        assert assistant.recognize(spoken(CALL)).frame == CALL
        assert watch.seen == []
        assistant.demonstrate(say("krandle"), RADIO)
        assert assistant.recognize(say("krandle", speed=150)).frame == RADIO
        assert watch.seen == ["Listening", "Learning"]


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE features; DROP TABLE models",
        "UPDATE models SET arrays = 'junk'; UPDATE features SET arrays = NULL WHERE demonstration = 2",
        "UPDATE models SET arrays = substr(arrays, 1, 999); UPDATE features SET arrays = "
        "CAST(substr(arrays, 1, 500) || zeroblob(99) || substr(arrays, 600) AS BLOB)",
    ],
)
def test_a_damaged_cache_is_rebuilt_once(path, whisper, damage):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(damage)
    for work in ({"Listening", "Learning"}, set()):
        with Assistant(path, whisper=whisper, progress=(watch := Watch())) as assistant:
            assert acted_on(assistant.recognize(spoken(OFF))) == OFF
        assert set(watch.seen) == work


def test_a_changed_device_keeps_what_no_longer_fits_for_its_return(taught):
    taught.add_device(Schema("lamp", LAMP.types, {"switch": {"state": "state"}}))
    assert taught.recognize(spoken(CALL)).frame != CALL
    assert len(taught.review().unused) == 3
    taught.add_device(LAMP)
    assert acted_on(taught.recognize(spoken(CALL))) == CALL


def test_undoing_a_demonstration_or_adding_a_device_relearns_nothing(path, whisper):
    with Assistant(path, whisper=whisper, progress=(watch := Watch())) as assistant:
        before = assistant.recognize(spoken(CALL)).hearing
        mistake = assistant.demonstrate(spoken(CALL), RADIO)
        assert assistant.recognize(spoken(CALL)).hearing != before
        watch.seen.clear()
        assistant.delete(mistake.id)
        assert assistant.recognize(spoken(CALL)).hearing == before
        assistant.add_device(Schema("bell", {}, {"ring": {}}))
        assert acted_on(assistant.recognize(spoken(CALL))) == CALL
        assert watch.seen == []
        assistant.demonstrate(say("krandle"), Frame("ring"))
        assert assistant.recognize(say("krandle", speed=150)).frame == Frame("ring")


def test_a_deleted_word_is_forgotten(taught):
    taught.learn()
    taught.delete(*(d.id for d in taught.demonstrations() if d.frame == CALL))
    assert taught.recognize(spoken(CALL)).frame != CALL
    assert {take.key for word in taught.lexicon().words for take in word.takes} <= set(range(1, 7))


def test_a_recording_is_kept_exactly_and_only_once(taught, tmp_path):
    samples = say("krandle")
    stored = taught.demonstrate(samples, RADIO, [RADIO, CALL], source="confirmed")
    assert np.array_equal(taught.audio(stored.id), samples)
    assert taught.demonstrate(samples, RADIO) == stored
    file = write_wav(tmp_path / "loud.wav", samples * 9, rate=22050)
    assert taught.profile.recording(taught.demonstrate(file, RADIO).id) == file.read_bytes()


@pytest.mark.parametrize(
    ("audio", "frame", "cause"),
    [
        (noise(1), Frame("switch", {"state": "dim"}), "no value 'dim'"),
        (silence(1), ON, "completely silent"),
        (np.zeros((2, 900), np.float32), ON, "one channel"),
        (b"RIFF", ON, "not an audio file"),
    ],
)
def test_a_faulty_demonstration_is_refused(taught, audio, frame, cause):
    with pytest.raises(OwnwordsError, match=cause):
        taught.demonstrate(audio, frame)
    assert len(taught.demonstrations()) == 9


def test_a_no_to_one_program_reaches_another_on_the_same_profile(taught, path, whisper):
    with Assistant(path, whisper=whisper) as other:
        before = other.recognize(spoken(CALL)).confidence
        taught.refuse(taught.hypothesize(spoken(CALL), Context()), [CALL])
        assert other.recognize(spoken(CALL)).confidence < before


def test_caution_is_checked_and_remembered(taught, path, whisper):
    taught.caution = 0.8
    with pytest.raises(OwnwordsError, match="between 0 and 1"):
        taught.caution = 2
    with Assistant(path, whisper=whisper) as again:
        assert again.caution == 0.8


def test_an_export_as_one_archive_can_be_imported(taught, tmp_path, whisper):
    zipfile.ZipFile(io.BytesIO(taught.export_zip())).extractall(tmp_path / "out")
    copy = Assistant(whisper=whisper)
    copy.import_manifest(tmp_path / "out/demonstrations.jsonl", tmp_path / "out/device.yaml")
    assert [(d.frame, d.digest) for d in copy.demonstrations()] == [
        (d.frame, d.digest) for d in taught.demonstrations()
    ]


def test_recognition_and_storing_go_on_while_learning_is_held_up(path, whisper):
    with Assistant(path, whisper=whisper, background=True, progress=(watch := Watch())) as assistant:
        assert assistant.wait()
        watch.allowed.clear()
        first, *others = takes("krandle", 3)
        assistant.demonstrate(first, RADIO)
        assert watch.waiting.wait(60)
        for take in others:
            assistant.demonstrate(take, RADIO)
        assert assistant.learning and acted_on(assistant.recognize(spoken(ON))) == ON
        watch.allowed.set()
        assert assistant.wait() and not assistant.learning
        assert acted_on(assistant.recognize(say("krandle", speed=153))) == RADIO


def test_a_running_assistant_notices_what_another_connection_stores(tmp_path, whisper):
    write_task(tmp_path)
    with Assistant(tmp_path / "p", whisper=whisper, background=True) as running:
        assert running.wait()
        running.subscribe((changed := threading.Event()).set)
        with Assistant(tmp_path / "p", whisper=whisper) as other:
            other.import_manifest(tmp_path / "demos.jsonl", tmp_path / "device.yaml")
        assert changed.wait(120)
        assert acted_on(running.recognize(spoken(CALL))) == CALL


def test_made_up_words_and_written_sentences_work_side_by_side(taught):
    taught.set_grammar("lamp", GRAMMAR)
    own, written = taught.recognize(spoken(CALL)), taught.recognize(say("play some music"))
    assert (acted_on(own), own.source, own.hearing.unknown_words) == (CALL, "personal", ())
    assert (acted_on(written), written.source) == (RADIO, "grammar")


def once_the_grammar_is_spared(assistant, audio):
    deadline = time.monotonic() + 60
    while (result := assistant.recognize(audio)).grammar is not None:
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return result


def test_the_grammar_is_spared_only_for_words_that_it_makes_nothing_of(whisper):
    with Assistant(whisper=whisper, grammar=GRAMMAR, background=True) as assistant:
        assistant.add_device(LAMP)
        taught = {"krandle": CALL, "turn the conservatory light off": OFF, "turn the light on": ON}
        for words, frame in taught.items():
            for take in takes(words, 3):
                assistant.demonstrate(take, frame)
        assert assistant.wait()
        made_up, *familiar = (say(words, speed=153) for words in taught)
        assert acted_on(once_the_grammar_is_spared(assistant, made_up)) == CALL
        assert all(assistant.recognize(sentence).grammar is not None for sentence in familiar)
        assert acted_on(assistant.recognize(say("play some music"))) == RADIO

        assistant.learn_words("turn the lantern off", OFF)
        assert acted_on(once_the_grammar_is_spared(assistant, made_up)) == CALL


@pytest.mark.parametrize("background", [False, True])
def test_a_confirmed_sentence_does_not_block_a_similar_one_in_the_grammar(whisper, background):
    with Assistant(whisper=whisper, grammar=GRAMMAR, background=background) as assistant:
        assistant.add_device(LAMP)
        for take in takes("turn the light on", 3):
            assistant.demonstrate(take, ON)
        assert assistant.wait()
        assert acted_on(assistant.recognize(say("turn the light off"))) == OFF
        assert acted_on(assistant.recognize(say("turn the light on"))) == ON
        assert assistant.learning_error is None


def test_a_confirmed_sentence_does_not_swallow_an_unknown_word(whisper):
    sentence = {"data": [{"sentences": ["please turn on the light in the {room}"]}]}
    grammar = {
        "language": "en",
        "intents": {"light": sentence},
        "lists": {"room": {"values": ["kitchen", "garden"]}},
    }
    assistant = Assistant(whisper=whisper, grammar=grammar)
    assistant.add_device(Schema("house", {"room": ("kitchen", "garden")}, {"light": {"room": "room"}}))
    for take in takes("please turn on the light in the kitchen", 3):
        assistant.demonstrate(take, Frame("light", {"room": "kitchen"}))
    result = assistant.recognize(say("please turn on the light in the basement", speed=150))
    assert acted_on(result) is None
    assert [word.text for word in result.hearing.unknown_words] == ["basement"]


def test_words_taught_against_the_grammar_bring_a_question_until_it_is_answered(taught):
    taught.set_grammar("lamp", GRAMMAR)
    for take in takes("play some music", 3):
        taught.demonstrate(take, ON)
    result = taught.recognize(say("play some music", speed=153))
    assert result.status is Status.CONFIRM
    assert {reading.frame for reading in result.hearing.readings[:2]} == {ON, RADIO}
    taught.demonstrate(result.speech, ON, source="confirmed")
    assert acted_on(taught.recognize(say("play some music", speed=156))) == ON


def test_a_learnt_word_works_in_other_sentences_is_stored_and_can_be_removed(tmp_path, whisper):
    with Assistant(tmp_path / "p", grammar=GRAMMAR, whisper=whisper) as assistant:
        assert acted_on(assistant.recognize_text("turn the lantern on")) is None
        (word,) = assistant.learn_words("turn the lantern on", ON)
    with Assistant(tmp_path / "p", grammar=GRAMMAR, whisper=whisper) as assistant:
        assert acted_on(assistant.recognize_text("switch the lantern off")) == OFF
        assistant.remove_word(word.id)
        assert acted_on(assistant.recognize_text("switch the lantern off")) is None


def test_a_faulty_grammar_leaves_the_others_working(whisper):
    assistant = Assistant(whisper=whisper, grammar=GRAMMAR)
    with pytest.raises(OwnwordsError, match="nowhere"):
        assistant.set_grammar(
            "bad", {"language": "en", "intents": {"x": {"data": [{"sentences": ["<nowhere>"]}]}}}
        )
    assert acted_on(assistant.recognize_text("call for help")) == CALL


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    for name, samples in {"on": say(WORDS[ON]), "off": say(WORDS[OFF]), "command": spoken(OFF)}.items():
        write_wav(f"{name}.wav", samples)
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    assert "switch state=off" in capsys.readouterr().out
