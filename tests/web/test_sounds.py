"""What the page gives to someone who does not read it: speech, short sounds and pictures."""

import pytest
from playwright.sync_api import expect
from support.browser import REOPEN, starting
from support.speech import say

from ownwords.listening import Listener
from ownwords.locale import language

# Headless Chromium has no voices, so these stand in. As on an iPad, speech is dropped without an event
# until some has been asked for inside a press.
VOICES = """{
  const voice = (name, lang, local) => ({ name, voiceURI: name, lang, default: !local, localService: local });
  let unlocked = false;
  window.spoken = [];
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  speechSynthesis.getVoices = () =>
    [voice("online", "en", false), voice("Dutch", "nl-BE", true), voice("offline", "en", true)];
  speechSynthesis.speak = (utterance) => {
    unlocked ||= window.event?.type === "click";
    if (unlocked && utterance.text) spoken.push(utterance);
  };
}"""
NO_VOICE_FOR_IT = (
    "This device has no offline voice for this language. Install one, or have a helper record the prompts."
)
TONES = """{
  window.tones = [];
  const set = AudioParam.prototype.setValueAtTime;
  const start = OscillatorNode.prototype.start;
  AudioParam.prototype.setValueAtTime = function (hertz, at) {
    this.notes = [...(this.notes ?? []), hertz];
    return set.call(this, hertz, at);
  };
  OscillatorNode.prototype.start = function () {
    tones.push(String(this.frequency.notes));
    start.call(this);
  };
}"""


@pytest.fixture
def window(chromium, server):
    with chromium.window(server.url, script=VOICES + TONES) as opened:
        yield opened.enter()
        assert opened.faults == []


@pytest.fixture
def states(server):
    seen = []
    server.session.subscribe(lambda event: event["type"] == "state" and seen.append(event["state"]))
    return seen


def test_speech_is_unlocked_by_the_first_press_and_mutes_only_while_it_sounds(server, window, states):
    window.prefer(cues=False)
    window.stop_clock()
    server.session.configure(speak_replies=True)
    server.session.type("turn on the hall light")
    [(text, voice)] = window.until(lambda: window.page.evaluate("spoken.map((s) => [s.text, s.voice.name])"))
    assert "hall light" in text and voice == "offline"
    window.settle()
    assert "muted" not in states
    window.page.evaluate("spoken[0].onstart()")
    window.shows("Playing sound")
    window.page.evaluate("spoken[0].onend()")
    window.shows("Listening")


def test_a_language_that_no_voice_here_speaks_is_pointed_out(server, window):
    window.visit("Settings")
    for code, advice in (("nl", "Only voices that work offline are used."), ("de", NO_VOICE_FOR_IT)):
        window.use_language(server.session, code)
        expect(window.page.get_by_text(language(code).catalogue[advice]["other"])).to_be_visible()


def test_speech_that_the_browser_drops_is_shown_instead(window, states):
    window.page.reload()
    window.shows("Listening")
    clock = window.stop_clock()
    window.receive({"type": "say", "text": "Please come"})
    clock.fast_forward(6000)
    window.says("Please come (The browser would not speak")
    assert "muted" not in states


def test_done_asking_failed_and_not_understood_each_have_a_sound_that_is_not_listened_to(
    server, window, states
):
    with server.session.device("my-buttons") as buttons:
        buttons.add("Help", url=f"{server.origin}/no-such-hook")
    tones = []
    for command in ("turn on the hall light", "turn on the cooker", "help", "the"):
        server.session.type(command)
        tones += window.until(lambda: window.page.evaluate("tones.splice(0)"))
    assert len(tones) == len(set(tones)) == 4
    window.until(lambda: "muted" in states)


def test_no_sound_cuts_into_speech_or_answers_other_talk(window):
    clock = window.stop_clock()
    window.receive({"type": "heard", "status": "rejected", "source": "voice", "teachable": False})
    clock.fast_forward(1000)
    window.receive({"type": "state", "state": "hearing"})
    window.receive({"type": "undone", "reply": "Undone."})
    clock.fast_forward(1000)
    assert window.page.evaluate("tones") == []


def test_the_options_of_a_question_differ_in_their_pictures(server, window):
    pictures = window.page.locator(".question .picture")
    window.type("turn on the pantry light")
    expect(pictures).to_have_count(4)
    assert len(set(pictures.evaluate_all("(all) => all.map((it) => it.innerHTML)"))) == 4

    move = server.view("patience")["moves"][0]
    window.receive({"type": "question", "id": 99, "kind": "choose", "text": "?", "options": [move]})
    expect(pictures.locator(".card").first).to_have_attribute("data-card", move["card"])


def test_a_helper_records_a_phrase_which_is_played_and_not_obeyed(server, window, events, monkeypatch):
    with server.session.device("my-buttons") as buttons:
        own = buttons.add("Light", "Turn on the kitchen light")
    window.visit("Settings")
    window.button("Buttons' phrases").click()
    window.chromium.load(say("turn on the kitchen light"))
    window.button(starting("Record")).evaluate(f"async (it) => {{ await ({REOPEN})(); it.click(); }}")
    window.shows("Playing sound")
    began = events[-1]["at"]
    window.until(lambda: events[-1]["at"] > began + 4)  # seconds of audio, which hold the whole phrase
    window.button("Stop recording").click()
    expect(window.button(starting("Play"))).to_be_visible()
    assert not any(event["type"] == "acted" for event in events)

    [key] = server.session.assistant.profile.voices()
    window.shows("Listening")
    told = []
    monkeypatch.setattr(Listener, "playing", lambda _, *what: told.append(what))
    with window.page.expect_request(f"**/api/voices/{key}"):
        server.session.act(own.frame)
    # Knowing the words, it can still listen for a stop.
    window.until(lambda: (True, "Turn on the kitchen light") in told)
    window.button(starting("Delete")).click()
    window.button("Delete it").click()
    expect(window.button(starting("Play"))).to_have_count(0)
