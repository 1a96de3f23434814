"""By voice alone and in the user's own language, in Chromium, with synthetic speech."""

import json
import re
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect
from support.speaker import Speaker
from support.speech import takes

from ownwords.assistant.transfer import MANIFEST
from ownwords.devices.controls import CHOOSE

YES, NO, STOP, UNDO = "نعم صحيح", "لا أريد", "توقف الآن", "ارجع للخلف"
ONE_THING, ANYTHING = "مروحة كبيرة", "أعطني النور"
ON_SCREEN = """() => {
  const names = [...document.querySelectorAll("body [lang]")].map((it) => it.innerText);
  return [...names, "ownwords"].reduce((text, name) => text.replaceAll(name, ""), document.body.innerText);
}"""


def shows_no_english(window):
    assert re.findall("[A-Za-z]+", window.page.evaluate(ON_SCREEN)) == []


def teach(user, words):
    """Answer the guide's prompt. Gives the action that was asked for."""
    asked = user.of("prompt")[-1]["action"]
    if user.say(words, "taught", "question")["type"] == "question":
        user.say(YES, "taught")
    assert user.of("taught")[-1]["action"] == asked
    return asked


def test_an_arabic_user_teaches_commands_and_takes_a_third_option_after_one_press(chromium, server):
    with chromium.window(server.url, locale="ar-EG") as window:
        user, page = Speaker(server.session, window, "ar", lambda: shows_no_english(window)), window.page
        expect(page.locator("html[dir=rtl] [aria-pressed=true] [lang=ar]")).to_be_visible()
        expect(page.locator(".steps li")).to_have_count(3)
        shows_no_english(window)
        page.locator(".welcome .primary").click()
        expect(page.locator(".prompt h3")).to_have_text("نعم")
        expect(page.locator(".status")).to_have_attribute("data-look", "listening")

        controls = [teach(user, words)["frame"] for words in (YES, NO, STOP, UNDO) for _ in range(2)]
        assert controls[::2] == ["control_yes", "control_no", "control_stop", "control_undo"]
        first = teach(user, ONE_THING)
        for _ in range(3):
            teach(user, ANYTHING)
        assert user.say(STOP, "prompt")["action"] is None

        if user.say(ONE_THING, "acted", "question")["type"] == "question":
            user.say(YES, "acted")
        assert user.of("acted")[-1]["action"] == first
        expect(window.device("{room}/{device}".format(**first["slots"]))).to_have_attribute(
            "data-state", "on"
        )

        third = user.say(ANYTHING, "question")["options"][2]
        for _ in range(2):
            user.say(NO, "question")
        expect(page.locator("#question-text")).to_contain_text(third["label"])
        assert user.say(YES, "acted")["action"]["slots"] == third["slots"]
        assert len(user.of("acted")) == 2 and window.faults == []


SLOW_LANGUAGES = """
if (!sessionStorage.loaded) {
  const [fetchNow, held] = [fetch, new Promise((release) => (window.release = release))];
  window.fetch = async (url, options) => {
    if (url === "/api/languages") await held;
    return fetchNow(url, options);
  };
}
sessionStorage.loaded = true;
"""


@pytest.mark.parametrize("early", [False, True], ids=["on the first screen", "while it loads"])
def test_a_switch_user_of_another_language_is_asked_for_their_words_the_first_time_only(
    chromium, server, early
):
    with chromium.window(server.url, locale="nl-BE", script=SLOW_LANGUAGES) as window:
        window.prefer(repeatSeconds=0)
        if not early:
            window.page.evaluate("release()")
            expect(window.page.locator(".welcome")).to_be_visible()
        for _ in range(2):
            window.page.keyboard.press("Space")
        window.page.evaluate("release()")
        expect(prompt := window.page.locator(".prompt h3")).to_have_text("Ja")
        server.session.stop_guide()
        window.page.reload()
        expect(window.page.locator(".status")).to_have_attribute("data-look", "listening")
        window.page.evaluate("fetch('/api/words')")
        window.settle()
        expect(prompt).to_have_count(0)


def test_a_cause_that_exists_only_in_english_goes_to_the_terminal(server, window, tmp_path, caplog):
    with zipfile.ZipFile(damaged := tmp_path / "my-words.zip", "w") as archive:
        archive.writestr(MANIFEST, "[")
    window.enter(microphone=False).visit("My words")
    window.use_language(server.session, "ar")
    with window.page.expect_file_chooser() as chooser:
        window.page.locator(".heading button").click()
    chooser.value.set_files(damaged)
    expect(window.page.locator(".reply.error")).to_be_visible()
    window.receive({"type": "model", "state": "failed", "text": "could not download it"})
    shows_no_english(window)
    assert MANIFEST in caplog.text


def test_a_view_is_changed_by_voice_and_a_taught_sound_chooses_what_was_highlighted(server, window):
    for take in takes("bazooka", 3):
        server.session.assistant.demonstrate(np.pad(take, 4000), CHOOSE)
    server.session.wait()
    window.enter().prefer(cues=False)
    user = Speaker(server.session, window)
    user.say("show my words", "steer")
    expect(window.page.locator("h1")).to_have_text("My words")

    clock = window.stop_clock()
    user.say("bazooka", "steer")
    expect(window.page.locator("#dialog [data-highlight]")).to_be_visible()  # scanning is on trial
    for control in ("Keep this way", "Go back"):
        while not window.button(control).get_attribute("data-highlight"):
            clock.run_for(500)
    window.receive({"type": "steer", "control": "control_choose", "ago": 1})
    expect(window.page.locator("#dialog")).to_be_hidden()
    assert json.loads(window.page.evaluate("localStorage.ownwords"))["switches"] == 1
