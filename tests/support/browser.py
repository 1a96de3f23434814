"""Real Chromium, with a recording for its microphone, and speech that is mixed into that."""

import os
import re
import shutil
import time
from base64 import b64encode
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import expect, sync_playwright
from scipy.signal import resample_poly

from ownwords.frames import SAMPLE_RATE
from support.speech import say, silence, write_wav
from support.web import PATIENCE_SECONDS

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET_START = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --mute-audio"
)
LEAD_SECONDS = 1.5
# A busy machine tears holes in a microphone's sound, but not in what is mixed in on the page's audio thread.
# The hiss keeps the microphone from seeming dead.
MIXER = """{
  const realTimeout = setTimeout; // a test may stop the page's clock
  window.sleep = (ms) => new Promise((over) => realTimeout(over, ms));
  const create = AudioContext.prototype.createMediaStreamSource;
  AudioContext.prototype.createMediaStreamSource = function (stream) {
    const mixer = Object.assign(new GainNode(this), { microphone: create.call(this, stream) });
    mixer.microphone.connect(mixer);
    window.mixIn = (samples, sampleRate, { after = 0, loop = false }) => {
      const buffer = new AudioBuffer({ length: samples.length, sampleRate });
      buffer.copyToChannel(Float32Array.from(samples), 0);
      const source = new AudioBufferSourceNode(this, { buffer, loop });
      source.connect(mixer);
      source.start(this.currentTime + after);
    };
    let seed = 1;
    const hiss = () => (seed = (seed * 16807) % 2147483647) / 2147483647 / 400 - 1 / 800;
    mixIn(Array.from({ length: this.sampleRate }, hiss), this.sampleRate, { loop: true });
    return mixer;
  };
}"""
# A short sound starts a moment after its event, and the server is deaf until its echo has died away.
SPEAK = """async ([encoded, rate]) => {
  const { isSounding } = await import("/static/sound.js");
  do await sleep(150);
  while (isSounding());
  const bytes = Uint8Array.from(atob(encoded), (each) => each.charCodeAt(0));
  mixIn(new Float32Array(bytes.buffer), rate, { after: 0.6 });
}"""
REOPEN = "async () => (await import('/static/microphone.js')).startMicrophone()"
IN_LANGUAGE = """async (code) => {
  const [{ state }, words, reports] = await Promise.all(
    ["state", "language", "reports"].map((name) => import(`/static/${name}.js`)),
  );
  while (state.settings.language !== code || words.language.code !== code) await sleep(20);
  const before = Object.keys(state.reports).map((path) => [path, state.reports[path]]);
  reports.refreshReports();
  for (const [path, stale] of before) while (reports.report(path) === stale) await sleep(20);
}"""

expect.set_options(timeout=1000 * PATIENCE_SECONDS)


def find_chromium():
    return os.environ.get("OWNWORDS_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


class Chromium:
    def __init__(self, browser, recording):
        self.browser, self.recording = browser, recording

    def load(self, samples):
        """What the microphone plays, once, from when it is next opened."""
        write_wav(self.recording, np.concatenate([silence(LEAD_SECONDS), samples]))

    @contextmanager
    def window(self, url, *, microphone=True, width=1280, height=800, script="", **options):
        """A browser that has never seen the page. `script` runs before the page's own, at every load."""
        self.load(silence(0))
        permissions = ["microphone"] if microphone else []
        viewport = {"width": width, "height": height}
        with self.browser.new_context(permissions=permissions, viewport=viewport, **options) as context:
            context.set_default_timeout(1000 * PATIENCE_SECONDS)
            context.add_init_script(MIXER + script)
            yield Window(self, context, url)


@contextmanager
def chromium(folder):
    recording = folder / "microphone.wav"
    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={recording}%noloop"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_START.split() + fake)
        try:
            yield Chromium(browser, recording)
        finally:
            browser.close()


class Window:
    """One tab. `faults` gathers script errors, breaches of its security policy and requests to elsewhere."""

    def __init__(self, chromium, context, url):
        self.chromium, self.context, self.page, self.faults = chromium, context, context.new_page(), []
        home = "/".join(url.split("/")[:3])
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", lambda note: "Policy" in note.text and self.faults.append(note.text))
        self.page.on("request", lambda sent: sent.url.startswith(home) or self.faults.append(sent.url))
        self.page.goto(url)

    def prefer(self, **preferences):
        self.page.evaluate("async (p) => (await import('/static/state.js')).prefer(p)", preferences)

    def use_language(self, session, code):
        """Until the page has its catalogue, and all that the server words for it."""
        session.configure(language=code)
        self.page.evaluate(IN_LANGUAGE, code)

    def stop_clock(self):
        """The page's timers then run only when told to. Those already set go on, so call it first."""
        self.page.clock.install(time=0)
        self.page.clock.pause_at(PATIENCE_SECONDS)
        return self.page.clock

    def receive(self, event):
        """As if the server had sent it."""
        self.page.evaluate("async (event) => (await import('/static/events.js')).handle(event)", event)

    def enter(self, microphone=True):
        """Past the first screen. A test presses faster than any tremor, so repeats are let through."""
        self.prefer(repeatSeconds=0)
        self.button("Start listening" if microphone else "Look around first").click()
        self.shows("Listening" if microphone else "Microphone off")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def visit(self, view):
        self.link(view).click()
        expect(self.page.locator("h1")).to_have_text(view)

    def shows(self, status):
        expect(self.page.locator(".status h2")).to_have_text(status)

    def says(self, text):
        expect(self.page.locator(".talk")).to_contain_text(text)

    def type(self, command):
        self.page.get_by_label("Type a command").fill(command)
        self.button("Send").click()
        expect(self.page.get_by_label("Type a command")).to_have_value("")

    def speak(self, words):
        """Once the page is quiet. It returns as the speech is about to start."""
        self.settle()
        samples = resample_poly(say(words) if isinstance(words, str) else words, 3, 1).astype("<f4")
        self.page.evaluate(SPEAK, [b64encode(samples.tobytes()).decode(), 3 * SAMPLE_RATE])

    def until(self, found):
        """Wait for something on the server's side, and give it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := found()):
            assert time.monotonic() < deadline, self.page.locator(".voice").inner_text()
            self.page.wait_for_timeout(100)
        return result

    def settle(self):
        """Wait until the session's turn is over and has been shown, by asking for an empty one after it."""
        ask = "async () => (await import('/static/connection.js')).request({ type: 'type', text: '' })"
        self.page.evaluate(ask)

    def device(self, name):
        return self.page.locator(f'[data-device="{name}"]')

    def pile(self, name):
        return self.page.locator(f'[data-pile="{name}"]')


def starting(text):
    return re.compile(f"^{re.escape(text)}")
