"""By voice alone and in the user's own language, in Chromium, with synthetic speech."""

import json
import re

import numpy as np
from playwright.sync_api import expect
from support.browser import REOPEN, starting
from support.live import house
from support.speech import say, takes

from ownwords.devices.controls import CHOOSE

YES, NO, STOP, UNDO = "نعم صحيح", "لا أريد", "توقف الآن", "ارجع للخلف"
ONE_THING, ANYTHING = "مروحة كبيرة", "أعطني النور"
VOICES = ((135, 46), (150, 53), (143, 49), (139, 51))
"""Speed and pitch. A user who is not understood says it again."""
ON_SCREEN = """() => {
  const names = [...document.querySelectorAll("body [lang]")].map((it) => it.innerText);
  return [...names, "ownwords"].reduce((text, name) => text.replaceAll(name, ""), document.body.innerText);
}"""


class Speaker:
    def __init__(self, server, window, events, voice):
        self.server, self.window, self.events, self.voice, self.said = server, window, events, voice, 0

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def sees_no_english(self):
        assert re.findall("[A-Za-z]+", self.window.page.evaluate(ON_SCREEN)) == []

    def say(self, words, *until):
        """Gives the first event of those kinds."""
        for _ in VOICES:
            before, self.said = len(self.events), self.said + 1
            self.window.speak(say(words, self.voice, *VOICES[self.said % len(VOICES)]))
            self.window.until(lambda: any(e["type"] in ("heard", "steer") for e in self.events[before:]))  # noqa: B023
            self.server.session.wait()
            if self.voice == "ar":
                self.sees_no_english()
            if found := [event for event in self.events[before:] if event["type"] in until]:
                return found[0]
        raise AssertionError(f"{words} never led to {until}")

    def teach(self, words):
        """Gives the action that was asked for."""
        asked = self.of("prompt")[-1]["action"]
        if self.say(words, "taught", "question")["type"] == "question":
            self.say(YES, "taught")
        assert self.of("taught")[-1]["action"] == asked
        return asked


def test_an_arabic_user_teaches_commands_and_takes_a_third_option_after_one_press(chromium, server, events):
    server.session.configure(pause=1)
    with chromium.window(server.url, locale="ar-EG") as window:
        user, page = Speaker(server, window, events, "ar"), window.page
        expect(page.locator("html[dir=rtl] [aria-pressed=true] [lang=ar]")).to_be_visible()
        page.wait_for_load_state("networkidle")
        user.sees_no_english()
        page.locator(".welcome .primary").click()
        expect(page.locator(".prompt h3")).to_have_text("نعم")

        controls = [user.teach(words)["frame"] for words in (YES, NO, STOP, UNDO) for _ in range(2)]
        assert controls[::2] == ["control_yes", "control_no", "control_stop", "control_undo"]
        first = user.teach(ONE_THING)
        for _ in range(3):
            user.teach(ANYTHING)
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


def test_a_view_is_changed_by_voice_and_a_taught_sound_chooses_what_was_highlighted(server, window, events):
    for take in takes("bazooka", 3):
        server.session.assistant.demonstrate(np.pad(take, 4000), CHOOSE)
    server.session.wait()
    window.enter().prefer(cues=False)
    user = Speaker(server, window, events, "en-us")
    user.say("show my words", "steer")
    expect(window.page.locator("h1")).to_have_text("My words")

    user.say("bazooka", "steer")
    expect(window.page.locator("#dialog [data-highlight]")).to_be_visible()  # scanning is on trial
    window.page.clock.install()
    window.page.clock.pause_at(window.page.evaluate("Date.now() / 1000 + 1"))
    window.page.evaluate("async () => (await import('/static/access/scanning.js')).pauseScanning(false)")
    for control in ("Keep this way", "Go back"):
        while not window.button(control).get_attribute("data-highlight"):
            window.page.clock.run_for(500)
    window.receive({"type": "steer", "control": "control_choose", "ago": 1})
    expect(window.page.locator("#dialog")).to_be_hidden()
    assert json.loads(window.page.evaluate("localStorage.ownwords"))["switches"] == 1


def test_my_words_names_each_command_with_its_rivals_and_an_export_is_imported(server, window, tmp_path):
    assistant, page = server.session.assistant, window.page
    taught = {("hall", "light"): "bazooka", ("garden", "light"): "bazooka", ("kitchen", "radio"): "krandle"}
    for number, (thing, words) in enumerate(taught.items()):
        for take in takes(words, 6)[number % 2 :: 2]:
            assistant.demonstrate(np.pad(take, 4000), house("on", *thing))
    server.session.wait()
    window.enter(microphone=False).visit("My words")
    rows = page.locator("section", has=page.get_by_role("heading", name="Commands")).locator("li")
    labels = ["Turn on the hall light", "Turn on the garden light", "Turn on the radio"]
    expect(rows.locator("h3")).to_have_text(labels)
    expect(rows.first).to_contain_text("sounds like “Turn on the garden light”")
    expect(rows.last).to_contain_text("100% recognised")
    expect(page.get_by_role("heading", name="Control the house")).to_have_count(0)
    rows.last.get_by_role("button", name=starting("Teach more")).click()
    expect(page.locator(".prompt h3")).to_have_text("Turn on the radio")

    with page.expect_download() as export:
        window.link("Export").click()
    export.value.save_as(file := tmp_path / "my-words.zip")
    assistant.delete(*(each.id for each in assistant.demonstrations()))
    for given, told in ((tmp_path / "user.profile", "not an export"), (file, "9 recordings added")):
        with page.expect_file_chooser() as chooser:
            window.button("Import").click()
        chooser.value.set_files(given)
        window.says(told)
    expect(rows.locator("h3")).to_have_text(labels)


def test_a_helper_records_a_phrase_which_is_played_and_not_obeyed(server, window, events):
    with server.session.device("my-buttons") as buttons:
        own = buttons.add("Light", "Turn on the kitchen light")
    window.enter().visit("Settings")
    window.button("Buttons' phrases").click()
    window.chromium.load(say("turn on the kitchen light"))
    window.button(starting("Record")).evaluate(f"async (it) => {{ await ({REOPEN})(); it.click(); }}")
    window.shows("Playing sound")
    window.page.wait_for_timeout(5000)
    window.button("Stop recording").click()
    expect(window.button(starting("Play"))).to_be_visible()
    assert not any(event["type"] == "acted" for event in events)

    [key] = server.session.assistant.profile.voices()
    window.shows("Listening")
    with window.page.expect_request(f"**/api/voices/{key}"):
        before = len(events)
        server.session.act(own.frame)
    window.until(lambda: any(event.get("state") == "muted" for event in events[before:]))
    window.button(starting("Delete")).click()
    window.button("Delete it").click()
    expect(window.button(starting("Play"))).to_have_count(0)
