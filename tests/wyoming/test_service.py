"""The service over loopback, with synthetic speech."""

import io
import json
import logging
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import numpy as np
import pytest
from support.fuzz import mutations
from support.home_assistant import THINGS, furnish
from support.speech import noise, say, silence
from support.wyoming import Line, pcm, running, transcribe, understand
from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.event import Event, write_event
from wyoming.info import Describe, Info
from wyoming.wake import Detect

from ownwords.frames import OwnwordsError
from ownwords.wyoming import client, discovery, parse_address, server
from ownwords.wyoming.relay import TICKET

SENTENCES = {
    "zibble wock": "turn on Reading lamp",
    "moo fanta": "Bedroom light off",
    "crash ticky": "turn on Kettle",
}


def test_it_offers_recognition_in_many_languages_with_its_own_endpointing_and_intents(service):
    with Line(service) as line:
        info = Info.from_event(line.ask(Describe()))
    assert {"en", "ar", "zh-CN", "yo"} <= set(info.asr[0].models[0].languages)
    assert not info.asr[0].requires_external_vad
    assert info.intent[0].installed and info.satellite is None


def test_clients_at_once_each_get_their_own_sentence(service):
    spoken = [*SENTENCES] * 3
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda clip: transcribe(service, clip), [say(words) for words in spoken[:8]]))
    assert texts == [SENTENCES[words] for words in spoken[:8]]


def test_it_answers_at_its_own_endpoint_and_only_once(service):
    with Line(service) as line:
        line.stream(pcm(np.concatenate([silence(0.5), say("zibble wock"), silence(6)])))
        assert line.receive().data["text"] == "turn on Reading lamp"
        line.send(AudioStop())
        assert line.ask(Describe()).type == "info"


def test_any_rate_and_channels_are_taken(service):
    with Line(service) as line:
        line.stream(pcm(np.repeat(say("zibble wock"), 6)), rate=48000, channels=2)
        assert line.ask(AudioStop()).data["text"] == "turn on Reading lamp"


@pytest.mark.parametrize(
    "samples", [silence(0), silence(1), noise(1, 0.1)], ids=["nothing", "silence", "noise"]
)
def test_no_speech_is_no_text(service, samples):
    assert transcribe(service, samples) == ""


def test_a_lock_is_never_a_sentence_and_takes_the_users_own_yes(service):
    ticket = transcribe(service, say("hola sesamo"))
    assert TICKET.fullmatch(ticket)
    assert understand(service, ticket, device_id="hall").data["continue_conversation"]
    assert (
        understand(service, transcribe(service, say("yabba dee")), device_id="attic").type == "not-recognized"
    )
    done = understand(service, transcribe(service, say("yabba dee")), device_id="hall")
    assert {"name": "name", "value": "lock.front"} in done.data["entities"]


def test_the_word_for_a_removed_entity_says_so_and_works_again_when_it_returns(service, session):
    home = session.devices["homeassistant"]
    furnish(home, [each for each in THINGS if each[0] != "switch.kettle"])
    session.wait()
    reply = understand(service, transcribe(service, say("crash ticky")), device_id="hall")
    furnish(home, THINGS)
    session.wait()
    assert reply.data["text"].startswith("Kettle is no longer in Home Assistant")
    assert transcribe(service, say("crash ticky")) == "turn on Kettle"


def test_a_spoken_unknown_word_is_named_in_the_reply(service):
    ticket = transcribe(service, say("turn on the computer", speed=140))
    reply = understand(service, ticket, device_id="hall")
    assert reply.type != "intent"
    assert "computer" in reply.data["text"]


def test_it_changes_nothing_in_the_profile_and_shows_nothing_on_the_page(service, session):
    def contents():
        with closing(sqlite3.connect(session.assistant.profile.path)) as database:
            return list(database.iterdump())

    session.wait()
    events = []
    unsubscribe = session.subscribe(events.append)
    before, _ = contents(), events.clear()
    for text in (
        transcribe(service, say("zibble wock")),
        "turn on the jacuzzi",
        "yes",
        "turn on ceiling",
        "yes",
        "undo",
    ):
        understand(service, text, device_id="hall")
    unsubscribe()
    assert contents() == before
    assert events == []


@pytest.mark.parametrize(
    ("header", "complaint"),
    [
        ({"type": "audio-chunk", "payload_length": 2**40}, "limit of 4 MiB"),
        ({"type": "describe", "data_length": 2**40}, "limit of 4 MiB"),
        ({"type": "transcript", "data": {"text": "on " * 200}}, "at most 500 characters"),
        ({"type": "audio-start", "data": {"rate": 1, "width": 2, "channels": 1}}, "rate"),
        ({"type": "audio-start", "data": {"rate": 16000, "width": 7, "channels": 1}}, "width"),
        ({"data": {}}, "not a Wyoming event"),
        ([], "not a Wyoming event"),
    ],
)
def test_bad_input_is_refused_with_its_cause_before_any_payload_is_read(service, header, complaint):
    with Line(service) as line:
        line.socket.sendall(json.dumps(header).encode() + b"\n")
        assert complaint in line.receive().data["text"]
        assert line.receive() is None


def test_audio_past_the_limit_is_refused(service):
    with Line(service) as line:
        assert "limit of 120 s" in line.ask(AudioChunk(8000, 1, 1, bytes(8000 * 121))).data["text"]


def test_a_wake_stream_has_no_limit_and_is_told_if_it_ends_with_no_wake_word(service, monkeypatch):
    monkeypatch.setattr(client, "MAX_CLIP_SECONDS", 1)
    with Line(service) as line:
        line.send(Detect())
        line.send(AudioChunk(16000, 2, 1, pcm(np.concatenate([say("zibble wock"), silence(2)]))))
        assert line.ask(AudioStop()).type == "not-detected"


def test_until_a_sound_is_taught_the_wake_word_is_wake_up(service):
    with Line(service) as line:
        line.send(Detect())
        line.send(
            AudioChunk(16000, 2, 1, pcm(np.concatenate([silence(1), say("wake up", speed=140), silence(2)])))
        )
        assert line.ask(AudioStop()).type == "detection"


def test_an_idle_client_is_dropped(service, monkeypatch):
    monkeypatch.setattr(client, "IDLE_TIMEOUT", 0.05)
    with Line(service) as line:
        assert line.receive() is None


def test_clients_past_the_limit_are_turned_away_and_stopping_drops_the_rest(session, monkeypatch):
    monkeypatch.setattr(server, "MAX_CLIENTS", 2)
    with ExitStack() as lines:
        with running(session) as service:
            first, second, third = (lines.enter_context(Line(service)) for _ in range(3))
            assert third.receive() is None
            second.stream(pcm(silence(0.1)))
            assert first.ask(Describe()).type == "info"
        with suppress(ConnectionResetError):
            assert first.receive() is None


def test_damaged_streams_never_unlock_break_or_log_and_leave_it_serving(service, caplog):
    streams = []
    for messages in (
        [Transcribe(language="en"), AudioStart(16000, 2, 1), AudioChunk(16000, 2, 1, bytes(64)), AudioStop()],
        [Transcript("unlock the front door", context={"device_id": "fuzz"}), Describe()],
    ):
        write = io.BytesIO()
        for message in messages:
            write_event(message.event(), write)
        streams += mutations(write.getvalue(), 120)
    for value in (None, [], {}, -1, 1e400, True, "x", "\ud800", [[["x"]]], {"device_id": []}):
        for kind in ("transcribe", "audio-start", "audio-chunk", "transcript", value):
            data = dict.fromkeys(("text", "language", "rate", "width", "channels", "context"), value)
            for header in (
                {"data": value},
                {"data": data},
                {"data_length": value},
                {"payload_length": value},
            ):
                streams.append(json.dumps({"type": kind, **header}).encode() + b"\n")
    streams += [b"[" * 60_000 + b"\n", b"x" * 70_000]
    answers = set()
    for stream in streams:
        with Line(service) as line, suppress(ConnectionResetError):
            line.socket.sendall(stream)
            with suppress(OSError):  # it may have hung up already
                line.socket.shutdown(socket.SHUT_WR)
            answers |= {event.type for event in iter(line.receive, None)}
    assert answers == {"error", "handled", "info", "transcript"}
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
    assert understand(service, "turn on the kettle").type == "intent"


def test_unknown_events_are_ignored(service):
    with Line(service) as line:
        line.send(Event("export-profile", {}))
        assert line.ask(Event("ping")).type == "pong"


@pytest.mark.parametrize(
    "uri", ["10300", "tcp://:10300", "tcp://localhost", "udp://a:1", "tcp://a:99999", "tcp://["]
)
def test_the_address_has_no_defaults(uri):
    with pytest.raises(OwnwordsError, match="must look like"):
        parse_address(uri)


def test_a_busy_address_is_explained(session, service):
    with pytest.raises(OwnwordsError, match="already in use"), running(session, service.uri):
        pass


def test_a_loopback_address_is_not_announced(session, monkeypatch):
    opened = []
    monkeypatch.setattr(discovery, "AsyncZeroconf", lambda **options: opened.append(options))
    with running(session):
        assert opened == []
