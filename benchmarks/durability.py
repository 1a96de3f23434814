"""Kill `learn` and `serve` at 100 random moments, while both are adding to one profile; then fill the disk.

After every kill the profile must open, pass SQLite's own check, and hold each acknowledged demonstration.
"""

import json
import random
import re
import resource
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from benchmarks.harness import Bench, Row, timed
from benchmarks.year import perturbed
from ownwords import OwnwordsError, Profile, read_audio
from ownwords.audio import encode_audio
from ownwords.frames import SAMPLE_RATE, Samples
from ownwords.frames.documents import frame_to_data

LEARN_KILLS, SERVE_KILLS, FULL_DISKS = 80, 20, 6
CLIPS_PER_MANIFEST = 3
OWNWORDS = [sys.executable, "-u", "-m", "ownwords"]


class Trial:
    def __init__(self, bench: Bench) -> None:
        self.folder, self.profile = bench.scratch, bench.scratch / "shared.profile"
        self.device = bench.corpora / "grid/device.yaml"
        self.originals = [(read_audio(e.audio), e.frame) for e in bench.entries("grid", "train")[:30]]
        self.imported: list[bytes] = []
        self.taught: list[int] = []
        self.lost: set[bytes | int] = set()
        self.broken = 0

    def check(self) -> None:
        imported, taught = set(self.imported), set(self.taught)
        try:
            with Profile(self.profile, create=False) as profile:
                recordings = {d.id: profile.recording(d.id) for d in profile.demonstrations()}
            with closing(sqlite3.connect(self.profile, 60)) as connection:
                self.broken += connection.execute("PRAGMA integrity_check").fetchall() != [("ok",)]
        except OwnwordsError, sqlite3.Error:
            self.broken += 1
        else:
            self.lost |= (imported - set(recordings.values())) | (taught - recordings.keys())

    def learn(self, seed: int, kill_after: float | None = None, room: int | None = None) -> bool:
        """Import new recordings. Says whether the run was cut short."""
        rng, lines, recordings = np.random.default_rng(seed), [], []
        for number in rng.choice(len(self.originals), CLIPS_PER_MANIFEST, replace=False):
            samples, frame = self.originals[number]
            recordings.append(encode_audio(perturbed(samples, rng)))
            (self.folder / f"{number}.flac").write_bytes(recordings[-1])
            lines.append(json.dumps({"audio": f"{number}.flac", **frame_to_data(frame)}))
        (manifest := self.folder / "more.jsonl").write_text("\n".join(lines))
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room)) if room else None
        command = [*OWNWORDS, "learn", self.profile, manifest, "--device", self.device]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, preexec_fn=limit, **pipes) as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(kill_after)
            process.kill()
            printed = process.stdout.read()
        if "Traceback" in printed or (process.returncode > 0 and "full" not in printed):
            raise RuntimeError(printed)
        if "Added" in printed:
            self.imported += recordings
        self.check()
        return process.returncode != 0

    def serve(self, seed: int, kill_after: float) -> bool:
        """Teach through the page's WebSocket until the server is killed, `kill_after` its first lesson."""
        rng = np.random.default_rng(seed)
        command = [*OWNWORDS, "serve", "--profile", self.profile, "--port", "0", "--no-open", "--no-key"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                host = next(
                    found[1] for line in process.stdout if (found := re.search(r"http://([^/\s]+)", line))
                )
                with (
                    suppress(ConnectionClosed),
                    connect(f"ws://{host}/socket", origin=f"http://{host}") as socket,
                ):
                    _until(socket, type="model", state="ready")
                    socket.send(json.dumps({"type": "microphone", "rate": SAMPLE_RATE}))
                    self.taught.append(_teach(socket, perturbed(self.originals[0][0], rng)))
                    threading.Timer(kill_after, process.kill).start()
                    while True:
                        self.taught.append(_teach(socket, perturbed(self.originals[0][0], rng)))
            finally:
                process.kill()
        self.check()
        return True


def _until(socket: ClientConnection, **wanted: str) -> dict:
    events = iter(lambda: json.loads(socket.recv(120)), None)
    return next(event for event in events if wanted.items() <= event.items())


def _teach(socket: ClientConnection, samples: Samples) -> int:
    socket.send(json.dumps({"type": "teach", "frame": "dealcard", "ref": 1}))
    _until(socket, type="done")
    stream = np.pad(samples, (SAMPLE_RATE, 6 * SAMPLE_RATE))
    for start in range(0, len(stream), 8000):
        socket.send(stream[start : start + 8000].tobytes())
    while (event := json.loads(socket.recv(120)))["type"] != "taught":
        if event["type"] == "question":  # the take may sound like another speaker or action
            socket.send(json.dumps({"type": "answer", "id": event["id"], "choice": 0}))
        elif event["type"] == "trouble" and event["kind"] == "gap" and event["text"]:
            return _teach(socket, samples)  # a busy machine has dropped the take
    return event["id"]


def _kill(work: Callable[[int, float], bool], count: int, within: float, first_seed: int) -> int:
    rng, kills, seed = random.Random(first_seed), 0, first_seed
    while kills < count:
        kills += work(seed := seed + 1, rng.uniform(0, within))
    return kills


def run(bench: Bench) -> Iterator[Row]:
    trial = Trial(bench)
    trial.learn(0)
    seconds = timed(lambda: trial.learn(1))
    with ThreadPoolExecutor() as pool:
        learning = pool.submit(_kill, trial.learn, LEARN_KILLS, 1.5 * seconds, 1_000)
        kills = _kill(trial.serve, SERVE_KILLS, seconds / 2, 2_000) + learning.result()
    yield Row("kills, with `learn` and `serve` on one profile", kills, at_least=100)
    size = Path(trial.profile).stat().st_size
    refused = sum(trial.learn(2 + n, room=size + 40_000 * n) for n in range(FULL_DISKS))
    yield Row("imports refused by a full disk (a limit on file size)", refused, at_least=1)
    yield Row("demonstrations acknowledged by `learn`", len(trial.imported), at_least=1)
    yield Row("demonstrations acknowledged by `serve`", len(trial.taught), at_least=1)
    yield Row("acknowledged demonstrations lost", len(trial.lost), at_most=0)
    yield Row("times the profile failed to open or was unsound", trial.broken, at_most=0)
