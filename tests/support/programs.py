"""Real programs that stand for the world outside: an X server, a broker and a sound server."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from tempfile import TemporaryDirectory

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from ownwords.devices.computer.desktop import DESKTOP
from support.home_assistant import eventually


@contextmanager
def running(name, *arguments, **options):
    if not (program := shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        pytest.skip(f"{name} is not installed")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, *map(str, arguments)], **quiet | options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(60)
            process.kill()  # one that hangs must not hang the suite


class Screen:
    """One window that fills an X screen, and the keys and buttons that reach it."""

    def __init__(self, name):
        from Xlib import X, display

        self._display, self._events = display.Display(name), []
        self._kinds = {X.KeyPress: "key", X.KeyRelease: "key up", X.ButtonPress: "button"}
        self._kinds[X.ButtonRelease] = "button up"
        self._root = self._display.screen().root
        mask = X.KeyPressMask | X.KeyReleaseMask | X.ButtonPressMask | X.ButtonReleaseMask
        window = self._root.create_window(0, 0, 800, 600, 0, X.CopyFromParent, event_mask=mask)
        window.map()
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._display.sync()

    def reset(self):
        self._root.warp_pointer(400, 300)
        self.events.clear()

    @property
    def pointer(self):
        found = self._root.query_pointer()
        return found.root_x, found.root_y

    @property
    def events(self):
        """Each is its kind, the keysym or button, and where the pointer was."""
        self._display.sync()
        while self._display.pending_events():
            if kind := self._kinds.get((event := self._display.next_event()).type):
                is_key = kind.startswith("key")
                what = (
                    self._display.keycode_to_keysym(event.detail, event.state & 1) if is_key else event.detail
                )
                self._events.append((kind, what, (event.root_x, event.root_y)))
        return self._events

    def of(self, *kinds):
        return [what if len(kinds) == 1 else (kind, what) for kind, what, _ in self.events if kind in kinds]


@contextmanager
def x_screen():
    """A screen of our own, to which keys and clicks go instead of the real one."""
    arguments = ("-displayfd", 1, "-screen", 0, "800x600x24", "-nolisten", "tcp")
    with (
        running("Xvfb", *arguments, stdout=subprocess.PIPE) as server,
        pytest.MonkeyPatch.context() as patch,
        TemporaryDirectory() as state,
    ):
        patch.setenv("XDG_STATE_HOME", state)
        patch.setenv("DISPLAY", name := f":{int(server.stdout.readline())}")
        patch.setenv("XDG_SESSION_TYPE", "x11")
        try:
            yield Screen(name)
        finally:
            DESKTOP.disconnect()


class Broker:
    def __init__(self, port):
        self.url, self.messages = f"mqtt://127.0.0.1:{port}", []
        self.client, subscribed = Client(CallbackAPIVersion.VERSION2), SimpleQueue()
        self.client.on_message = lambda _c, _u, sent: self.messages.append(
            (sent.topic, sent.payload.decode())
        )
        self.client.on_subscribe = lambda *_: subscribed.put(True)
        self.client.connect("127.0.0.1", port)
        self.client.subscribe("#")
        self.client.loop_start()
        subscribed.get(timeout=60)

    def payloads(self, count):
        eventually(lambda: len(self.messages) >= count)
        return [payload for _, payload in self.messages]


@contextmanager
def mosquitto():
    """Given only a port, it listens on loopback alone."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def connected():
        with suppress(ConnectionRefusedError):
            return Broker(port)

    with running("mosquitto", "-p", port):
        broker = eventually(connected)
        try:
            yield broker
        finally:
            broker.client.disconnect()
            broker.client.loop_stop()


class Sound:
    """PulseAudio with two virtual devices. What is played to `room` is what the microphone hears."""

    def __init__(self, folder):
        (folder / ".asoundrc").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")
        self._socket = folder / "pulse.socket"
        self.environment = {
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "XDG_CONFIG_HOME": str(folder),
            "PULSE_SERVER": f"unix:{self._socket}",
            "PULSE_SOURCE": "room.monitor",
            "PULSE_SINK": "loudspeaker",
        }

    @contextmanager
    def plugged_in(self):
        """Gives a function that takes both devices away."""
        sinks = [
            f"module-null-sink sink_name={name} channels=1 norewinds=1" for name in ("room", "loudspeaker")
        ]
        modules = [*sinks, f"module-native-protocol-unix auth-anonymous=1 socket={self._socket}"]
        loads = [part for module in modules for part in ("-L", module)]
        with running(
            "pulseaudio", "-n", "--exit-idle-time=-1", *loads, env=os.environ | self.environment
        ) as server:
            eventually(self._socket.exists)
            self.server = server
            yield lambda: (server.terminate(), server.wait())

    def play(self, samples):
        command = ["pacat", "--device=room", "--format=float32le", "--rate=16000", "--channels=1"]
        subprocess.run(command, input=samples.tobytes(), env=os.environ | self.environment, check=True)

    def recording(self, file):
        arguments = ("--record", "--device=loudspeaker.monitor", "--format=s16le", "--latency-msec=100")
        return running("pacat", *arguments, stdout=file, env=os.environ | self.environment)
