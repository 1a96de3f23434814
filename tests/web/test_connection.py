"""The WebSocket, with a client standing in for the page."""

import io
import json
import random
import re
import socket
import threading
import zipfile
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from support.fuzz import mutations
from support.speech import noise, say, takes
from support.web import PATIENCE_SECONDS, client, served
from websockets.exceptions import ConnectionClosed

from ownwords.assistant.live import Session
from ownwords.audio import read_audio
from ownwords.frames import Frame
from ownwords.web.messages import MAX_MESSAGE_BYTES

SECRET = "not-a-real-token-5f3a"


def get(server, path):
    with build_opener(ProxyHandler({})).open(server.origin + path + server.query) as response:
        return response.read()


def stream(page, words):
    samples = np.pad(say(words), (16_000, 5 * 16_000))
    audio = (samples + noise(len(samples) / 16_000, 0.0005)).astype("<f4").tobytes()
    for start in range(0, len(audio), 2560):
        page.socket.send(audio[start : start + 2560])


def test_only_one_page_listens_and_the_next_takes_over(server):
    with client(server.url) as second:
        with client(server.url) as first:
            first.ready()
            first.ask("microphone", rate=16_000)
            second.ask("microphone", rate=16_000)
            assert [page.of("microphone")[-1]["where"] for page in (first, second)] == ["here", "elsewhere"]
            stream(second, "turn on the hall light")
            second.ask("ping")
            stream(first, "turn on the kitchen light")
            assert second.until("heard")["readings"][0]["slots"]["room"] == "kitchen"
        second.until("microphone", where="here")
        stream(second, "turn on the garden light")
        assert second.until("heard")["readings"][0]["slots"]["room"] == "garden"


def test_what_is_said_while_the_model_downloads_is_not_acted_on_later(tmp_path, whisper, monkeypatch):
    downloaded = threading.Event()
    monkeypatch.setattr(Session, "warm", lambda _: downloaded.wait(PATIENCE_SECONDS))
    with served(tmp_path / "user.profile", whisper) as server, client(server.url) as page:
        page.ask("microphone", rate=16_000)
        stream(page, "turn on the kitchen light")
        page.ask("ping")
        downloaded.set()
        page.ready()
        stream(page, "turn on the garden light")
        assert page.until("heard")["readings"][0]["slots"]["room"] == "garden"


def test_a_phrase_is_spoken_by_one_page_only(server):
    with client(server.url) as watching, client(server.url) as listening:
        listening.ask("microphone", rate=48_000)
        assert watching.ask("save_button", name="Help", steps=[{"say": "Please come"}]) is None
        watching.ask("act", frame=server.view("my-buttons")["buttons"][0]["id"])
        assert listening.until("say")["text"] == "Please come"
        watching.ask("ping")
        assert not watching.of("say")


def test_a_home_assistant_token_never_comes_back(server, caplog):
    with socket.socket() as unused, client(server.url) as page:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert page.ask("connect_home", address=address, token=SECRET)
        page.socket.send(json.dumps({"type": "connect_home", "token": SECRET}))
        assert "address" in page.until("error")["text"]
    assert SECRET not in json.dumps(page.events) + caplog.text


def test_my_words_lists_plays_exports_and_deletes(server):
    assistant = server.session.assistant
    for take in takes("bazooka", 2):
        last = assistant.demonstrate(np.pad(take, 4000), Frame("dealcard"))
    assistant.wait()
    learnt = json.loads(get(server, "/api/words"))
    assert [(c["action"]["frame"], c["demonstrations"]) for c in learnt["commands"]] == [("dealcard", 2)]
    assert learnt["words"][0]["takes"][0]["id"] == last.id
    assert np.array_equal(read_audio(get(server, f"/api/recordings/{last.id}")), assistant.audio(last.id))
    assert any(
        name.endswith(".jsonl") for name in zipfile.ZipFile(io.BytesIO(get(server, "/api/export"))).namelist()
    )
    with client(server.url) as page:
        assert page.ask("unlearn", id=last.id) is None
    learnt = json.loads(get(server, "/api/words"))
    assert len(learnt["recordings"]) == 1
    assert last.id not in [take["id"] for word in learnt["words"] for take in word["takes"]]


def test_a_message_past_the_limit_closes_only_that_connection(server):
    with client(server.url) as other, client(server.url) as page:
        page.socket.send(bytes(MAX_MESSAGE_BYTES + 4))
        with pytest.raises(ConnectionClosed) as closed:
            page.until("nothing more")
        assert closed.value.rcvd.code == 1009
        assert other.ask("act", frame="dealcard") is None


VALID = [
    {"type": "microphone", "rate": 44_100, "take_over": True},
    {"type": "playing", "playing": False},
    {"type": "type", "text": "turn on the hall light"},
    {"type": "act", "frame": "house_do", "slots": {"action": "on", "room": "hall", "device": "light"}},
    {"type": "act", "frame": "movecard", "slots": {"from_suit": "h", "from_value": "3", "to_column": "2"}},
    {"type": "teach", "frame": "dealcard", "slots": {}},
    {"type": "answer", "id": 1, "choice": 0},
    {"type": "unlearn", "id": 1},
    {"type": "unlearn_word", "text": "word"},
    {"type": "focus", "device": "house"},
    {"type": "configure", "caution": 0.5, "pause": 4},
    {"type": "save_button", "id": None, "name": "Help", "steps": [{"say": "Please come"}]},
    {"type": "remove_button", "id": "button_help"},
    *({"type": kind} for kind in ("press", "undo", "sleep", "wake", "skip_prompt", "stop_guide", "unpair")),
]
ODD = [
    None,
    True,
    -1,
    0,
    7,
    2**70,
    1e308,
    float("nan"),
    "",
    " ",
    "{x} <y> [",
    "\0",
    "\ud800",
    "é" * 3000,
    [],
    {},
]


def odd_messages(rng):
    for valid in VALID:
        yield json.dumps(valid)
        for damaged in mutations(json.dumps(valid).encode(), 4, seed=rng.random()):
            yield damaged.decode(errors="replace")
        for name in valid:
            yield from (json.dumps(valid | {name: value}) for value in rng.sample(ODD, 5))
        for slot in valid.get("slots", ()):
            yield json.dumps(valid | {"slots": valid["slots"] | {slot: "nothing"}})
            yield json.dumps(valid | {"slots": {slot: valid["slots"][slot], "nothing": ""}})
        yield rng.randbytes(rng.choice([0, 3, 4000]))
        yield np.full(640, rng.choice([np.nan, np.inf, 3e38]), "<f4").tobytes()
    yield "[" * 20_000


def test_no_refusal_is_left_in_english(server):
    server.session.configure(language="ar")
    with client(server.url) as page:
        page.socket.send("{")
        refusals = [
            page.until("error")["text"],
            page.ask("act", frame="no_such_frame"),
            page.ask("teach", frame="house_do", slots={"room": "moon"}),
            page.ask("unlearn", id=7),
            page.ask("save_button", name="؟؟", steps=[{"wait": "؟"}]),
        ]
    assert all(refusals) and not re.search("[A-Za-z]", "".join(refusals).replace("ownwords", "")), refusals


def test_odd_messages_get_plain_errors_and_the_page_goes_on_working(server, caplog):
    with client(server.url) as page:
        page.ready()
        for message in odd_messages(random.Random(0)):
            page.socket.send(message)
            assert page.ask("focus") is None
        assert len(page.of("error")) > 100
        assert [record.getMessage() for record in caplog.records if record.exc_info] == []
        page.ask("stop_guide")
        page.ask("type", text="turn on the garden light")
        server.session.wait()
        page.ask("ping")
        assert page.of("acted")[-1]["action"]["slots"]["room"] == "garden"
