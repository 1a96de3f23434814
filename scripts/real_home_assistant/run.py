"""Start and stop the real Home Assistant, cut off from every network, and act in it as a person would.

    python -m scripts.real_home_assistant.run [--wyoming PORT]

prints the address and tokens of a fresh demo home, and runs it until Enter is pressed. Linux only.
"""

import argparse
import asyncio
import itertools
import json
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from websockets.sync.client import connect

from . import install
from .tunnel import forwarding_to

HERE = Path(__file__).parent
ISOLATED = ("unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")
PATIENCE = 180
"""Seconds. It boots in about ten, but tests share their machine."""


def why_not():
    """What stops Home Assistant from running here, or None."""
    if not install.installed():
        return "Home Assistant is not installed: run python scripts/real_home_assistant/install.py"
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        return "Home Assistant is run in a network namespace, which needs Linux, unshare and ip"
    return None


class RealHomeAssistant:
    """`address` stays the same across restarts. Inside, 127.0.0.1:10300 leads to our `wyoming_port`."""

    def __init__(self, more_configuration=""):
        self._folder = tempfile.TemporaryDirectory(prefix="ha")  # socket paths must be short
        self.folder = Path(self._folder.name)
        configuration = (HERE / "configuration.yaml").read_text() + more_configuration
        (self.folder / "configuration.yaml").write_text(configuration)
        shutil.copytree(HERE / "custom_components", self.folder / "custom_components")
        self.wyoming_port = None
        self.tokens = {}
        self._process = self._door = None
        self._port = 0
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        outward = forwarding_to(lambda: asyncio.open_connection("127.0.0.1", self.wyoming_port or 0))
        self._await(asyncio.start_unix_server(outward, self.folder / "wyoming.sock"))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._folder.cleanup()

    @property
    def address(self):
        return f"http://127.0.0.1:{self._port}"

    def start(self):
        inward = forwarding_to(lambda: asyncio.open_unix_connection(self.folder / "api.sock"))
        self._door = self._await(asyncio.start_server(inward, "127.0.0.1", self._port))
        self._port = self._door.sockets[0].getsockname()[1]
        with (self.folder / "log").open("a") as log:
            command = [*ISOLATED, install.python(), HERE / "boot.py", self.folder]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
            )
        watchdog = threading.Timer(PATIENCE, self._process.kill)
        watchdog.start()
        ready = self._process.stdout.readline()
        watchdog.cancel()
        if not ready:
            raise RuntimeError(f"Home Assistant did not start:\n{(self.folder / 'log').read_text()[-5000:]}")
        self.tokens = json.loads(ready)

    def stop(self):
        if process := self._process:
            self._process = None
            try:
                process.communicate(timeout=PATIENCE)
            finally:
                process.kill()
                self._loop.call_soon_threadsafe(self._door.close)

    @contextmanager
    def stalled(self):
        """Like a network that has stopped delivering: connections stay open, and nothing answers."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    @contextmanager
    def session(self, user="helper"):
        """A WebSocket that is logged in, and a function that sends it a request."""
        url = f"ws://127.0.0.1:{self._port}/api/websocket"
        with connect(url, max_size=None, proxy=None, open_timeout=PATIENCE) as socket:
            socket.recv(PATIENCE)
            socket.send(json.dumps({"type": "auth", "access_token": self.tokens[user]}))
            socket.recv(PATIENCE)
            ids = itertools.count(1)

            def ask(kind, **fields):
                socket.send(json.dumps({"id": next(ids), "type": kind, **fields}))
                reply = json.loads(socket.recv(PATIENCE))
                if not reply["success"]:
                    raise RuntimeError(f"{kind}: {reply['error']}")
                return reply["result"]

            yield socket, ask

    def ask(self, kind, **fields):
        with self.session() as (_, ask):
            return ask(kind, **fields)

    def rest(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.tokens['helper']}"}
        request = urllib.request.Request(f"{self.address}/api/{path}", data, headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=PATIENCE) as response:
            return json.load(response)

    def press(self, service, entity_id, **data):
        """What Home Assistant's app sends when the helper presses a control."""
        domain, name = service.split(".")
        self.ask("call_service", domain=domain, service=name, service_data={"entity_id": entity_id, **data})

    def state(self, entity_id):
        return self.rest(f"states/{entity_id}")

    def expose(self, *entity_ids, exposed=True):
        fields = {"assistants": ["conversation"], "entity_ids": entity_ids, "should_expose": exposed}
        self.ask("homeassistant/expose_entity", **fields)

    def amend(self, entity_id, **changes):
        """Change an entity's name, area, labels or options, as in its settings."""
        self.ask("config/entity_registry/update", entity_id=entity_id, **changes)

    def amend_device(self, entity_id, **changes):
        """The same for the device that an entity belongs to. Returns the device's id."""
        device = self.ask("config/entity_registry/get", entity_id=entity_id)["device_id"]
        return self.ask("config/device_registry/update", device_id=device, **changes)["id"]

    def add_wyoming(self):
        """Add our service as a user would, and wait for its entities. Returns the entry's id."""
        flow = self.rest("config/config_entries/flow", {"handler": "wyoming"})
        done = self.rest(
            f"config/config_entries/flow/{flow['flow_id']}", {"host": "127.0.0.1", "port": 10300}
        )
        deadline = time.monotonic() + PATIENCE
        ours = {f"{domain}.ownwords" for domain in ("stt", "conversation", "wake_word")}
        while not ours <= {state["entity_id"] for state in self.rest("states")}:
            if time.monotonic() > deadline:
                raise RuntimeError(f"the Wyoming service was not added: {done}")
            time.sleep(0.1)
        return done["result"]["entry_id"]

    def pipeline(self, agent, language="en"):
        """A new Assist pipeline that wakes and hears with ownwords. Returns its id."""
        engine = self.ask("tts/engine/list")["providers"][0]["engine_id"]
        voice = {"tts_engine": engine, "tts_language": "en", "tts_voice": None}
        waking = {"wake_word_entity": "wake_word.ownwords", "wake_word_id": "ownwords"}
        languages = dict.fromkeys(("language", "conversation_language", "stt_language"), language)
        engines = {"conversation_engine": agent, "stt_engine": "stt.ownwords"}
        return self.ask(
            "assist_pipeline/pipeline/create", name=agent, **engines, **languages, **voice, **waking
        )["id"]

    def tell_satellite(self, pcm):
        """The satellite hears 16 kHz audio, through the preferred pipeline. Returns the answer."""
        (path := self.folder / "heard.pcm").write_bytes(pcm)
        call = {"domain": "recorded_satellite", "service": "hear", "service_data": {"path": str(path)}}
        return self.ask("call_service", **call, return_response=True)["response"]

    def speak(self, pipeline, pcm, end=True, stages=("stt", "intent"), **fields):
        """Run 16 kHz audio through a pipeline, and `end` it or go on in silence. Gives events by type."""
        events, handler = {}, b""
        with self.session() as (socket, ask):
            audio = {"sample_rate": 16000, "timeout": 0}  # the wait for a wake word counts audio, not time
            run = {"start_stage": stages[0], "end_stage": stages[1], "input": audio}
            ask("assist_pipeline/run", pipeline=pipeline, **run, **fields)
            deadline = time.monotonic() + PATIENCE
            while "run-end" not in events and "error" not in events:
                try:
                    event = json.loads(socket.recv(0.1 if handler else PATIENCE))["event"]
                except TimeoutError:
                    if time.monotonic() > deadline:
                        raise
                    socket.send(handler + bytes(3200))
                    continue
                events[event["type"]] = event["data"]
                if event["type"] == f"{stages[0]}-start":
                    handler = bytes([events["run-start"]["runner_data"]["stt_binary_handler_id"]])
                    for start in range(0, len(pcm), 3200):
                        socket.send(handler + pcm[start : start + 3200])
                    if end:
                        socket.send(handler)
                        handler = b""
        return events

    def _await(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--wyoming", type=int, help="the local port that its 127.0.0.1:10300 leads to")
    port = parser.parse_args().wyoming
    if reason := why_not():
        raise SystemExit(reason)
    with RealHomeAssistant() as home:
        home.wyoming_port = port
        print(json.dumps({"address": home.address, "tokens": home.tokens}), flush=True)
        input()


if __name__ == "__main__":
    main()
