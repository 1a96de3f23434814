import re

import pytest
from support.talk import Talk

from ownwords.devices.house import BUILT_IN_HOUSE, House
from ownwords.devices.house.file import read_house
from ownwords.frames import Frame, OwnwordsError
from ownwords.profile import Profile

FLAT = """\
rooms:
  Anna's Room:
    also: den, snug
    devices:
      light: {kind: Light, color: on}
      fan (old): appliance
  cellar:
    devices:
      light: light
      oven: appliance
      pump: {kind: appliance, risky: yes}
  attic:
"""


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "house.yaml").write_bytes(text.encode())
        return tmp_path / "house.yaml"

    return write


@pytest.fixture
def flat(write):
    return Talk(House(Profile.in_memory(), write(FLAT)))


def test_names_are_shown_as_written_and_any_that_sounds_hot_asks_first(write):
    names = ["PM2.5 sensor", "R&D lamp", "heaters", "heater 2", "Herd"]
    devices = "".join(f"      {name}: appliance\n" for name in names)
    layout = read_house(write(f"rooms:\n  B&B:\n    devices:\n{devices}      garage light: light\n"))
    assert [thing.label for thing in layout.things] == [*names, "garage light"]
    assert [thing.label for thing in layout.things if thing.risky] == names[2:]
    assert layout.room_label(layout.things[0].room) == "B&B"


def test_the_grammar_follows_the_file(flat):
    assert flat.do("make the snug light red").reply == "The Anna's Room light is on, red."
    assert flat.do("turn on the fan old").reply == "The fan (old) is on."
    assert flat.refusal("what is in the attic") == "There is nothing in the attic."
    assert not flat.frames("turn on the radio")
    assert not flat.frames("brew some coffee")


def test_without_a_room_for_here_the_lights_is_a_question(flat):
    assert flat.options("lights on") == [
        "Turn on all the lights",
        "Turn on the Anna's Room light",
        "Turn on the cellar light",
    ]
    assert len(flat.options("what is in this room")) == 2


def test_an_oven_asks_first_whatever_kind_the_file_gives_it(flat):
    risky = [flat.device.is_risky(flat.frame(f"turn on the {name}")) for name in ("oven", "pump", "fan old")]
    assert risky == [True, True, False]


def test_a_file_saved_on_windows_reads_the_same(write):
    saved = "\ufeff" + BUILT_IN_HOUSE.read_text("utf-8").replace("\n", "\r\n")
    assert read_house(write(saved)) == read_house(BUILT_IN_HOUSE)


def test_trying_another_house_loses_no_state(write):
    profile = Profile.in_memory()
    Talk(House(profile)).do("turn on the radio")
    Talk(House(profile, write(FLAT))).do("turn on the pump")
    assert Talk(House(profile)).do("is the radio on").reply == "The radio is on."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("oven: appliance", "oven: stove", "line 10: rooms.cellar.devices.oven.kind: 'stove' is not a kind"),
        ("oven: appliance", "oven:", "line 10: rooms.cellar.devices.oven.kind: missing (use light, "),
        ("oven: appliance", "oven: {kind: cooker, risky: no}", "a cooker always asks first"),
        ("oven: appliance", "oven: {kind: cooker, dim: yes}", "only a light can have"),
        ("oven: appliance", "Light: light", "line 10: the cellar has two devices called 'Light'"),
        ("oven: appliance", "everything: light", "line 10: 'everything' already means something"),
        ("oven: appliance", "'()': light", "line 10: a name needs at least one word"),
        ("risky: yes", "riskey: yes", "line 11: rooms.cellar.devices.pump: 'riskey' is not known here"),
        ("risky: yes", "risky: maybe", "line 11: rooms.cellar.devices.pump.risky"),
        ("attic:", "Snug:", "line 12: two rooms are called 'Snug'"),
        ("rooms:", "here: loft\nrooms:", "line 1: here: there is no room 'loft'"),
        (FLAT, "", "the house has no devices"),
        (FLAT, "- kitchen", "expected entries such as"),
        (
            "oven: appliance",
            "\n      ".join(f"fan {n}: appliance" for n in range(200)),
            "limit of 200 devices",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_line(write, old, new, message):
    with pytest.raises(OwnwordsError, match=f"house.yaml.*{re.escape(message)}"):
        read_house(write(FLAT.replace(old, new)))


def test_one_thing_with_a_plural_name_is_spoken_of_as_several(tmp_path):
    (path := tmp_path / "house.yaml").write_text(
        "rooms: {den: {devices: {fans: appliance, glass: appliance}}}"
    )
    house = House(Profile.in_memory(), path)
    frames = (
        Frame("house_do", {"action": "on", "room": "den", "device": name}) for name in ("fans", "glass")
    )
    assert [house.perform(frame).reply for frame in frames] == ["The fans are on.", "The glass is on."]
