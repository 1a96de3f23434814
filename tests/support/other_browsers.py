"""Firefox and WebKitGTK as Debian packages them, which Playwright cannot drive. Both speak WebDriver."""

import json
import os
import socket
from contextlib import contextmanager, suppress
from itertools import count
from urllib.request import ProxyHandler, Request, build_opener

from websockets.sync.client import connect

from support.home_assistant import eventually
from support.programs import running
from support.web import PATIENCE_SECONDS

FIREFOX_SETTINGS = {"media.navigator.permission.disabled": True}
# The page may shift between aiming and clicking. A click that then lands elsewhere does nothing.
AIM = """(selector) => {
  const element = document.querySelector(selector);
  if (!element) return null;
  const check = (click) => {
    window.hit = element.contains(click.target);
    if (hit) return;
    click.preventDefault();
    click.stopPropagation();
  };
  window.hit = null;
  addEventListener("click", check, { capture: true, once: true });
  element.scrollIntoView({ block: "center" });
  const box = element.getBoundingClientRect();
  return { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
}"""


class Tab:
    """`evaluate` gives a script's value as JSON, and `perform` carries out WebDriver actions."""

    def __init__(self, evaluate, perform):
        self._evaluate, self._perform = evaluate, perform

    def run(self, function, argument=None):
        call = f"({function})({json.dumps(argument)})"
        return json.loads(self._evaluate(f"(async () => JSON.stringify((await {call}) ?? null))()"))

    def shows(self, selector, text=""):
        found = "([selector, text]) => document.querySelector(selector)?.textContent.includes(text)"
        eventually(lambda: self.run(found, [selector, text]))

    def click(self, selector):
        def hits():
            move = {"type": "pointerMove", **eventually(lambda: self.run(AIM, selector))}
            press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
            self._perform({"type": "pointer", "id": "mouse", "actions": [move, *press]})
            eventually(lambda: self.run("() => hit !== null"))
            return self.run("() => hit")

        eventually(hits)

    def type(self, text):
        keys = text.replace("\n", "\ue006")
        presses = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._perform({"type": "key", "id": "keyboard", "actions": presses})


@contextmanager
def firefox(url, folder, environment):
    """By WebDriver BiDi, which Firefox serves itself."""
    (profile := folder / "firefox").mkdir()
    settings = (
        f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in FIREFOX_SETTINGS.items()
    )
    (profile / "user.js").write_text("\n".join(settings))
    port, ids = _free_port(), count(1)
    arguments = ("--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", port)
    with (
        running("firefox-esr", *arguments, env=os.environ | environment),
        _once_up(lambda: connect(f"ws://127.0.0.1:{port}/session", proxy=None)) as link,
    ):

        def ask(method, **params):
            link.send(json.dumps({"id": next(ids), "method": method, "params": params}))
            answer = json.loads(link.recv(PATIENCE_SECONDS))
            assert answer["type"] == "success", answer
            return answer["result"]

        def evaluate(script):
            outcome = ask("script.evaluate", expression=script, target=tab, awaitPromise=True)
            assert outcome["type"] == "success", outcome
            return outcome["result"]["value"]

        ask("session.new", capabilities={})
        tab = {"context": ask("browsingContext.getTree")["contexts"][0]["context"]}
        ask("browsingContext.navigate", url=url, wait="complete", **tab)
        yield Tab(evaluate, lambda source: ask("input.performActions", actions=[source], **tab))


@contextmanager
def webkit(url, folder, environment):
    """By classic WebDriver. It needs a screen."""
    port, direct = _free_port(), build_opener(ProxyHandler({}))

    def ask(path, method="POST", **body):
        request = Request(f"http://127.0.0.1:{port}/session{path}", json.dumps(body).encode(), method=method)
        with direct.open(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)["value"]

    environment = (
        os.environ | environment | {"XDG_CACHE_HOME": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    )
    with running("WebKitWebDriver", f"--port={port}", env=environment):
        _once_up(lambda: socket.create_connection(("127.0.0.1", port))).close()
        session = "/" + ask("", capabilities={})["sessionId"]
        try:
            ask(f"{session}/url", url=url)
            yield Tab(
                lambda script: ask(f"{session}/execute/sync", script=f"return {script}", args=[]),
                lambda source: ask(f"{session}/actions", actions=[source]),
            )
        finally:
            ask(session, "DELETE")


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _once_up(reach):
    def attempt():
        with suppress(ConnectionRefusedError):
            return reach()

    return eventually(attempt)
