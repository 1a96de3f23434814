"""The example that docs/devices.md shows, run as `serve --device` runs it."""

import re
from pathlib import Path

import pytest

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.devices.house import House
from ownwords.devices.loading import load_device
from ownwords.frames import Frame
from ownwords.frames.documents import read_schema
from ownwords.profile import Profile

ROOT = Path(__file__).parents[2]
FAN = ROOT / "examples" / "fan.py"


def shown(language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / "devices.md").read_text("utf-8"), re.S)


@pytest.fixture
def session(whisper):
    with Assistant(whisper=whisper) as assistant:
        fan = load_device(f"{FAN}:Fan", assistant.profile)
        with Session(assistant, [fan]) as session:
            yield session


def test_the_docs_show_the_example_as_it_is():
    assert shown("python") == [FAN.read_text("utf-8")]


def test_the_fan_obeys_untrained_and_can_be_undone(session):
    session.type("turn the fan fast")
    assert session.devices["fan"].speed == "fast"
    session.undo()
    assert session.devices["fan"].speed == "off"


def test_a_command_with_no_speed_is_a_question(session):
    assert [action.slots["speed"] for action in session.devices["fan"].resolve(Frame("fan"))] == [
        "off",
        "slow",
        "fast",
    ]


def test_the_files_that_the_docs_show_can_be_read(tmp_path):
    house, bed = tmp_path / "house.yaml", tmp_path / "bed.yaml"
    for path, text in zip((house, bed), shown("yaml"), strict=True):
        path.write_text(text, "utf-8")
    assert [room["name"] for room in House(Profile.in_memory(), house).view()["rooms"]] == ["snug", "cellar"]
    assert read_schema(bed).fault(Frame("move", {"part": "head", "direction": "up"})) is None
