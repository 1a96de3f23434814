import json
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from support.speech import noise, say, silence, takes, write_wav

from ownwords.assistant import Assistant
from ownwords.frames import Frame, Schema

GRAMMAR = "language: en\nintents:\n  halt:\n    data:\n      - sentences: [stop the music]\n"


def stream(*clips):
    samples = np.concatenate([part for clip in clips for part in (silence(1), clip, silence(1.5))])
    return samples + noise(len(samples) / 16_000, 0.0005)


def acted(output):
    events = map(json.loads, output.splitlines())
    return [event["action"] for event in events if event["type"] == "acted"]


def test_piped_audio_is_answered_while_the_pipe_is_still_open(tmp_path):
    (grammar := tmp_path / "music.yaml").write_text(GRAMMAR)
    wav = write_wav(tmp_path / "a.wav", stream(say("stop the music"), silence(10))).read_bytes()
    command = [sys.executable, "-m", "ownwords", "listen", "-", "--grammar", grammar]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        (watchdog := threading.Timer(90, process.kill)).start()
        process.stdin.write(wav[: 5 * 32_000])
        process.stdin.flush()
        (action,) = next(filter(None, map(acted, process.stdout)))
        watchdog.cancel()
        process.stdin.close()
    assert (action["frame"], process.returncode) == ("halt", 0)


def test_commands_that_were_learnt_for_a_device_file_are_reported(cli, tmp_path, whisper):
    with Assistant(tmp_path / "p", whisper=whisper) as assistant:
        assistant.add_device(Schema("toy", {}, {"jump": {}, "spin": {}}))
        for words, frame in ("zabbo", "jump"), ("mellow tika", "spin"):
            for take in takes(words, 3):
                assistant.demonstrate(stream(take), Frame(frame))
    (raw := tmp_path / "a.raw").write_bytes(stream(say("mellow tika"), say("zabbo")).astype("<f4").tobytes())
    ran = cli("listen", raw, "--rate", 16_000, "--encoding", "f32", "--profile", tmp_path / "p")
    assert [action["frame"] for action in acted(ran.out)] == ["spin", "jump"]


def test_with_no_set_up_it_runs_the_house(cli, tmp_path):
    ran = cli("listen", write_wav(tmp_path / "a.wav", stream(say("turn on the kitchen light"))))
    assert [action["label"] for action in acted(ran.out)] == ["Turn on the kitchen light"]


def test_every_event_says_where_in_the_stream_it_happened(cli, tmp_path):
    command = say("turn on the kitchen light")
    ran = cli("listen", write_wav(tmp_path / "a.wav", stream(silence(20), command, silence(9))), "--all")
    events = [json.loads(line) for line in ran.out.splitlines()]
    assert [event["at"] for event in events] == sorted(event["at"] for event in events)
    (at,) = (event["at"] for event in events if event["type"] == "acted")
    assert at == pytest.approx(23.5 + len(command) / 16_000, abs=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--microphone", "no such microphone"], "microphone"),
        (["missing.wav"], "missing.wav"),
        (["-", "--encoding", "f32"], "--rate"),
        ([__file__], "not audio"),
    ],
)
def test_what_cannot_be_listened_to_is_named(cli, arguments, cause):
    ran = cli("listen", *arguments)
    assert (ran.code, ran.out) == (1, "")
    assert cause in ran.err


def test_a_logged_dialogue_is_replayed_with_the_same_events(cli, tmp_path):
    said = [say(words) for words in ("turn on the kitchen light", "unlock the front door", "no")]
    ran = cli("listen", write_wav(tmp_path / "a.wav", stream(*said)), "--log", (log := tmp_path / "log"))

    def dialogue(output):
        events = (event for event in map(json.loads, output.splitlines()))
        kinds = ("heard", "question", "question_closed", "acted", "undone")
        return [event | {"at": None, "time": None} for event in events if event["type"] in kinds]

    assert acted(ran.out) and '"question"' in ran.out and log.stat().st_mode & 0o077 == 0
    assert dialogue(cli("replay", log).out) == dialogue(ran.out)
    log.write_text(f"{log.read_text().splitlines()[0]}\nnonsense\n")
    assert "line 2" in cli("replay", log).err


def test_the_end_of_the_input_is_told(cli, tmp_path):
    ran = cli("listen", clip := write_wav(tmp_path / "a.wav", silence(1)))
    assert (ran.code, ran.err.splitlines()[-1]) == (
        0,
        f"The end of {clip} has been reached, so listening stops.",
    )


@pytest.mark.parametrize(("seconds", "advised"), [(1, False), (3, True)])
def test_arecords_limit_is_named_only_when_a_pipe_may_have_reached_it(
    cli, tmp_path, monkeypatch, seconds, advised
):
    monkeypatch.setattr("ownwords.cli.listen.SHORTEST_TO_FILL", 2)
    wav = write_wav(tmp_path / "a.wav", silence(seconds)).read_bytes()
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[wav], daemon=True).start()
    ran = cli("listen", pipe)
    assert (ran.code, "2 GiB" in ran.err) == (0, advised)
