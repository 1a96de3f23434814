"""Two programs on one profile."""

import pytest
from support.live import house

from ownwords.devices.buttons import Buttons
from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.frames import Frame
from ownwords.profile import Profile


@pytest.fixture
def both(tmp_path, rooms):
    """Each has its own connection to the file."""
    profiles = [Profile(tmp_path / "p") for _ in range(2)]
    return [rooms([Buttons(p), House(p), Patience(p, seed=1)], profile=p) for p in profiles]


def test_a_button_added_in_each_is_kept(both, tmp_path):
    for room, name in zip(both, ("Tea", "Water"), strict=True):
        with room.session.device("my-buttons") as buttons:
            buttons.add(name, phrase=name)
    with Profile(tmp_path / "p") as profile:
        assert [button["name"] for button in Buttons(profile).view()["buttons"]] == ["Tea", "Water"]
        assert {"button_tea", "button_water"} <= {frame for d in profile.devices() for frame in d.frames}


def test_ask_first_set_in_one_holds_at_once_in_the_other(both):
    first, second = both
    with second.session.device("my-buttons") as buttons:
        door = buttons.add("Door", phrase="Opening")
    with first.session.device("my-buttons") as buttons:
        buttons.edit(door.id, ask_first=True)
    second.session.type("door")
    assert (second.of("acted"), second.question["kind"]) == ([], "risky")
    second.choose(door.frame)
    assert len(second.of("acted")) == 1


def test_settings_the_house_and_the_game_keep_the_changes_of_both(both, tmp_path):
    first, second = both
    first.session.configure(speak_replies=True)
    second.session.configure(pause=9)
    for room, place in zip(both, ("kitchen", "hall"), strict=True):
        room.session.act(house("on", place, "light"))
        room.session.act(Frame("dealcard"))
    with Profile(tmp_path / "p") as profile:
        assert profile.get("live") == {"language": None, "speak_replies": True, "pause": 9}
        assert set(profile.get("house.states")) == {"kitchen/light", "hall/light"}
        assert Patience(profile).view()["stock"] == 22


def test_only_my_voice_and_the_caution_set_in_one_soon_hold_in_the_other(both):
    first, second = both
    first.session.configure(only_my_voice=True, caution=0.9)
    second.session.wait()
    assert second.of("settings")[-1]["only_my_voice"] and second.assistant.caution == 0.9


def test_undo_in_one_does_not_take_back_the_others_moves(both):
    for room in both:
        room.session.act(Frame("dealcard"))
    both[0].session.undo()
    assert both[0].of("error")[-1]["text"] == "“Deal a card” cannot be taken back."
    assert both[0].session.devices["patience"].view()["stock"] == 22
