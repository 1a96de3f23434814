"""Wyoming's overhead, clients at once, and a home of 2,000 entities, against the real Home Assistant.

The speech is one speaker's recorded Arabic words, each taught to turn on a different light. Each word
is sent as the first of its test clips that is understood without Wyoming, so that only the service is judged.
Satellites stream audio as it is spoken; a clip sent all at once also waits for its endpointing.
"""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import median
from unittest.mock import patch

import yaml
from wyoming.audio import AudioChunk, AudioStop

from benchmarks.harness import Bench, Row, median_ms, timed
from ownwords import Assistant, Frame
from ownwords.assistant.live import Satellites, Session
from ownwords.assistant.live.commands import Command
from ownwords.audio import read_audio
from ownwords.devices import Device, Outcome, homeassistant
from ownwords.devices.homeassistant.commands import heard_in
from ownwords.frames import SAMPLE_RATE, Samples, Schema, Status
from ownwords.wyoming import Service
from scripts.real_home_assistant.run import RealHomeAssistant, why_not
from tests.support.wyoming import CHUNK_BYTES, Line, pcm, running, transcribe, understand

Span = tuple[float, float]

TASK = "words-arabic-1"
CLIENTS = 8
ROUNDS = 3
OWNERS = "Anna Ben Cara Dev Ella Finn Gita Hugo Iris Jon Kim Leo Mia Noor Omar Pia Raj Sam Tess Uma"
LOOKS = "tall short round square brass glass paper wooden corner middle"
THINGS = "lamp lantern spotlight sconce pendant chandelier torch beacon strip bulb"
NAMES = [f"{a} {b} {c}" for a in OWNERS.split() for b in LOOKS.split() for c in THINGS.split()]


def _accepted(satellites: Satellites, command: Command) -> Frame | None:
    heard = satellites.decide(command, partial(heard_in, None))
    return heard.options[0].action.frame if heard.status is Status.ACCEPTED else None


def run(bench: Bench) -> Iterator[Row]:
    if reason := why_not():
        raise RuntimeError(reason)
    with RealHomeAssistant() as server:
        yield from _wyoming(bench, server)
    lights = [{"name": name, "unique_id": name, "turn_on": [], "turn_off": []} for name in NAMES]
    with RealHomeAssistant(yaml.safe_dump({"template of many": [{"light": lights}]})) as server:
        yield from _large_home(bench, server)


def _teach(bench: Bench, assistant: Assistant, targets: list[str]) -> dict[Frame, Frame]:
    """Teach one word to turn on each target. Gives the action for each of the corpus's frames."""
    taught = bench.entries(TASK, "train")
    actions = (Frame("ha_turn_on", {"target": target}) for target in targets)
    words = dict(zip(dict.fromkeys(entry.frame for entry in taught), actions, strict=False))
    for entry in taught:
        if entry.frame in words:
            assistant.demonstrate(entry.audio, words[entry.frame])
    return words


def _wyoming(bench: Bench, server: RealHomeAssistant) -> Iterator[Row]:
    with Assistant(bench.scratch / "wyoming.profile", background=True) as assistant:
        home = homeassistant.set_up(assistant.profile, server.address, server.tokens["admin"])
        with Session(assistant, [home]) as session, running(session) as service:
            things = home.home.by_domain["light"][:CLIENTS]
            words = dict(zip(_teach(bench, assistant, [thing.key for thing in things]), things, strict=True))
            session.warm()
            _until_idle()
            satellites = session.satellites(homeassistant.NAME)
            understood = {}
            for entry in bench.entries(TASK, "test"):
                if entry.frame in words and (thing := words[entry.frame]) not in understood:
                    clip = read_audio(entry.audio)
                    if _accepted(satellites, satellites.hear(clip)) == Frame(
                        "ha_turn_on", {"target": thing.key}
                    ):
                        understood[thing] = clip
            clips = list(understood.values())
            sentences = [f"turn on {thing.name}" for thing in understood]

            with _timing(assistant) as spans:
                spoken = [_overhead(service, clip, spans, paced=True) for clip in clips * ROUNDS]
                sent = [_overhead(service, clip, spans, paced=False) for clip in clips * ROUNDS]
            yield Row("recognising a taught word", 1000 * median(end - start for start, end in spans), "ms")
            yield Row("Wyoming adds, to audio streamed as it is spoken", 1000 * median(spoken), "ms", 20)
            yield Row("Wyoming adds, to a 1 s clip sent all at once", 1000 * median(sent), "ms")
            yield Row("Wyoming's intent stage", median_ms(partial(understand, service), sentences), "ms", 20)

            with ThreadPoolExecutor(CLIENTS) as pool:
                start = time.perf_counter()
                texts = list(pool.map(lambda clip: transcribe(service, clip), clips))
                seconds = time.perf_counter() - start
            right = sum(text == sentence for text, sentence in zip(texts, sentences, strict=True))
            yield Row(f"right answers to {CLIENTS} Wyoming clients at once", right, at_least=CLIENTS)
            yield Row(f"answering all {CLIENTS}", 1000 * seconds, "ms")


def _overhead(service: Service, clip: Samples, spans: list[Span], paced: bool) -> float:
    """Seconds from the end of the audio to its transcript, less the recognition that gave the answer."""
    audio = pcm(clip)
    with Line(service) as line:
        line.stream(b"")
        for start in range(0, len(audio), CHUNK_BYTES):
            time.sleep(paced * CHUNK_BYTES / 2 / SAMPLE_RATE)
            line.send(AudioChunk(SAMPLE_RATE, 2, 1, audio[start : start + CHUNK_BYTES]))
        ended = time.perf_counter()
        line.ask(AudioStop())
        waited = time.perf_counter() - ended
    began, finished = spans[-1]
    return waited - max(finished - max(began, ended), 0)


@contextmanager
def _timing(assistant: Assistant) -> Iterator[list[Span]]:
    """When each recognition starts and ends."""
    spans, recognize = [], assistant.hypothesize

    def recognize_timed(*arguments, **options):
        start = time.perf_counter()
        result = recognize(*arguments, **options)
        spans.append((start, time.perf_counter()))
        return result

    with patch.object(assistant, "hypothesize", recognize_timed):
        yield spans


def _large_home(bench: Bench, server: RealHomeAssistant) -> Iterator[Row]:
    with (
        Assistant(bench.scratch / "large.profile", background=True) as assistant,
        Session(assistant, []) as session,
    ):
        session.warm()
        start = time.perf_counter()
        home = homeassistant.set_up(assistant.profile, server.address, server.tokens["admin"])
        session.add_device(home)
        session.warm()
        satellites = session.satellites(homeassistant.NAME)
        understood = _accepted(satellites, satellites.type(f"turn on {NAMES[-1]}"))
        seconds = time.perf_counter() - start
        if understood is None or len(home.home.entities) < len(NAMES):
            raise RuntimeError(f"the large home did not load: {home.message}")
        yield Row(
            f"{len(home.home.entities):,} entities, from connecting to a first command", seconds, "s", 5
        )
        yield Row(
            "a typed command there, carried out",
            median_ms(session.type, (f"turn on {n}" for n in NAMES[::200])),
            "ms",
        )
        targets = [entity.key for entity in home.home.by_domain["light"][:CLIENTS]]
        with (
            Assistant(bench.scratch / "none.profile", background=True) as bare,
            Session(bare, [_Lamps(targets)]) as homeless,
        ):
            large, none = _taught_word_ms(bench, [session, homeless], targets)
        yield Row("a taught word there", large, "ms")
        yield Row("the same word with no home", none, "ms")
        yield Row("how many times as long it takes there", large / none, at_most=1.5)


class _Lamps(Device):
    """Has the taught actions, and no written sentences."""

    def __init__(self, targets: list[str]) -> None:
        self.schema = Schema(
            homeassistant.NAME, {"target": tuple(targets)}, {"ha_turn_on": {"target": "target"}}
        )

    def perform(self, frame: Frame) -> Outcome:
        return Outcome("")


def _until_idle() -> None:
    """Learning goes on in the background after a lesson, as it does under `serve`."""
    while True:
        used = time.process_time()
        time.sleep(2)
        if time.process_time() - used < 0.1:
            return


def _taught_word_ms(bench: Bench, sessions: list[Session], targets: list[str]) -> list[float]:
    """From a clip to its decision, in each session. They take turns, so that other work slows all alike."""
    for session in sessions:
        words = _teach(bench, session.assistant, targets)
        session.warm()
    _until_idle()
    clips = [read_audio(entry.audio) for entry in bench.entries(TASK, "test") if entry.frame in words]
    hearers = [session.satellites(homeassistant.NAME) for session in sessions]
    seconds = [[timed(lambda s=s, clip=clip: _accepted(s, s.hear(clip))) for s in hearers] for clip in clips]
    return [1000 * median(each) for each in zip(*seconds, strict=True)]
