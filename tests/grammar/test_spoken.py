"""The real model, on synthetic speech."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.grammars import document, frame, grammar_of, home
from support.speech import noise, say, silence

from ownwords.frames import SAMPLE_RATE, Candidates, OwnwordsError, Status
from ownwords.grammar import Grammar, GrammarRecognizer, Thresholds
from ownwords.grammar.transcripts import token_starts

KITCHEN_ON = frame("switch", state="on", room="kitchen")
GERMAN = document(
    {"heat": "stelle die Heizung auf {degrees} Grad", "halt": "stopp"},
    "de",
    lists={"degrees": {"range": {"from": 10, "to": 30}}},
)


@pytest.fixture(scope="module")
def recognizer(whisper):
    return GrammarRecognizer(whisper, home())


@pytest.fixture(scope="module")
def hear(whisper, recognizer):
    return lambda samples, candidates=None: recognizer.hear(whisper.hear(samples), candidates)


def acted_on(hearing):
    return hearing.readings[0].frame if hearing.status() == Status.ACCEPTED else None


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("stop", frame("stop")),
        ("lights off", frame("dark")),
        ("please turn on the kitchen light", KITCHEN_ON),
        ("set the living room lights to forty five percent", frame("dim", room="living_room", level="45")),
        ("remind me to call the doctor", frame("note", task="call the doctor")),
    ],
)
def test_a_command_is_acted_on(hear, text, meant):
    hearing = hear(say(text))
    assert acted_on(hearing) == meant
    assert sum(reading.confidence for reading in hearing.readings) <= 1


def test_each_language_of_a_mixed_grammar_is_understood(whisper):
    mixed = GrammarRecognizer(
        whisper,
        Grammar(
            {"en": document({"open": "open the window"}), "de": GERMAN, "kw": document({"go": "ke"}, "kw")}
        ),
    )
    german = mixed.hear(whisper.hear(say("stelle die Heizung auf zwanzig Grad", "de")))
    assert acted_on(german) == frame("heat", degrees="20")
    assert acted_on(mixed.hear(whisper.hear(say("open the window")))) == frame("open")


def test_a_language_without_spaces_is_decoded(whisper):
    chinese = grammar_of({"on": "打开{room}的灯"}, "zh-CN", lists={"room": {"values": ["厨房", "卧室"]}})
    evidence = GrammarRecognizer(whisper, chinese).analyse(
        whisper.hear(say("da3 kai1 chu2 fang2 de deng1", "cmn"))
    )
    assert evidence.readings[0].frame == frame("on", room="厨房")


def test_an_unknown_word_is_named_then_learnt_and_heard_in_another_sentence(whisper, recognizer, hear):
    hearing = hear(say("turn on the library light"))
    assert [word.text for word in hearing.unknown_words] == ["library"]
    assert (hearing.readings[0].frame, hearing.status()) == (frame("switch", state="on"), Status.CONFIRM)

    lessons = recognizer.grammar.lessons(hearing.text, frame("switch", state="on", room="living_room"))
    taught = GrammarRecognizer(whisper, recognizer.grammar.with_additions(lessons))
    hearing = taught.hear(whisper.hear(say("set the library lights to ten percent")))
    assert acted_on(hearing) == frame("dim", room="living_room", level="10")


def test_thresholds_decide_what_is_named_without_decoding_again(whisper, recognizer):
    evidence = recognizer.analyse(whisper.hear(say("open the refrigerator")))
    assert [word.text for word in evidence.hearing(Thresholds()).unknown_words] == ["refrigerator"]
    for silencing in (Thresholds(grammar=0), Thresholds(utterance=1), Thresholds(word=1)):
        hearing = evidence.hearing(silencing)
        assert not hearing.unknown_words
        assert acted_on(hearing) is None
    with pytest.raises(OwnwordsError, match="word threshold must be between 0 and 1"):
        Thresholds(word=45)


@pytest.mark.parametrize(
    "text", ["don't stop", "what a lovely morning", "do not open the window", "turn on the"]
)
def test_other_talk_is_not_acted_on(hear, text):
    assert acted_on(hear(say(text))) is None


@pytest.mark.parametrize(
    "samples",
    [
        silence(0),
        silence(2),
        noise(3),
        np.r_[noise(0.5, 0.001), noise(0.4, 0.3, seed=1), noise(0.5, 0.001)],
        np.r_[noise(0.5, 0.001), np.sin(np.arange(8000, dtype=np.float32) / 4) / 4, noise(0.5, 0.001)],
    ],
    ids=["empty", "silence", "hiss", "a puff", "a beep"],
)
def test_silence_and_noise_give_no_words(hear, samples):
    hearing = hear(samples)
    assert (hearing.status(), hearing.text, hearing.unknown_words, hearing.words) == (
        Status.REJECTED,
        None,
        (),
        (),
    )


def test_a_minute_with_long_pauses_is_one_command_with_its_words_in_place(hear):
    opening = np.r_[silence(10), say("turn on the"), silence(25)]
    samples = np.r_[opening, say("kitchen light"), silence(25)]
    hearing = hear(samples + noise(len(samples) / SAMPLE_RATE, 0.0005))
    assert acted_on(hearing) == KITCHEN_ON
    assert hearing.finished
    middles = {word.slot: (word.start + word.end) / 2 for word in hearing.words}
    assert middles["state"] == pytest.approx(10.5, abs=0.5)
    assert middles["room"] == pytest.approx(len(opening) / SAMPLE_RATE + 0.2, abs=0.5)


def test_long_repetitive_talk_ends_and_is_refused(hear):
    assert acted_on(hear(np.tile(say("and round and round it goes"), 8))) is None


def test_a_command_that_cannot_be_done_is_not_turned_into_one_that_can(hear):
    only_off = Candidates((frame("switch", state="off", room="kitchen"),))
    assert acted_on(hear(say("turn on the kitchen light"), only_off)) is None


def test_threads_share_a_recogniser(hear):
    with ThreadPoolExecutor(3) as pool:
        heard = list(pool.map(hear, [say("open the window"), say("open the front door"), say("stop")]))
    assert [hearing.text.rstrip(".").lower() for hearing in heard] == [
        "open the window",
        "open the front door",
        "stop",
    ]


def test_a_language_that_whisper_lacks_is_named(whisper):
    with pytest.raises(OwnwordsError, match="does not know the grammar's language 'kw'"):
        GrammarRecognizer(whisper, grammar_of({"go": "ke"}, "kw")).warm()


def test_tokens_are_placed_where_their_attention_was_planted():
    attention = np.random.default_rng(0).uniform(0, 0.1, (3, 60)).astype(np.float32)
    for token, (start, end) in enumerate([(10, 20), (20, 45), (45, 60)]):
        attention[token, start:end] += 1
    assert token_starts(attention).tolist() == [10, 20, 45]
