import pytest
from support.home_assistant import action, small_home
from support.live import BELL, UNLOCK

from ownwords.devices.controls import AGAIN
from ownwords.devices.house import House
from ownwords.profile import Profile


def test_again_repeats_but_asks_when_risky_or_long_ago(room):
    room.session.act(BELL)
    room.session.act(AGAIN)
    assert room.flat.done == [BELL, BELL]
    room.now += 600
    room.session.act(AGAIN)
    assert room.offered == [BELL] and len(room.flat.done) == 2
    room.session.act(UNLOCK)
    room.choose(UNLOCK)
    room.session.act(AGAIN)
    assert room.question["kind"] == "risky" and room.flat.done.count(UNLOCK) == 1


def test_again_after_undo_repeats_nothing(room):
    room.session.act(BELL)
    room.session.undo()
    room.session.act(AGAIN)
    assert room.flat.done == [] and "nothing to repeat" in room.of("notice")[-1]["text"]


def test_an_own_word_for_again_is_not_learnt_as_what_it_repeats(room):
    room.knows("zibble wock", AGAIN)
    room.session.act(UNLOCK, teach=False)
    room.choose(UNLOCK)
    room.say("zibble wock", then=3)
    if room.offered == [AGAIN]:
        room.choose(AGAIN)
    room.choose(UNLOCK)
    assert room.flat.done == [UNLOCK, UNLOCK]
    assert set(room.taught) == {AGAIN}


def test_more_and_less_step_the_last_light(rooms):
    room = rooms([House(Profile(None))])
    room.session.warm()
    for text in ("set the kitchen light to 50%", "less", "more", "more", "turn on the radio", "more"):
        room.session.type(text)
    assert [event["reply"][-4:] for event in room.of("acted")[1:4]] == ["25%.", "50%.", "75%."]
    assert "no more or less" in room.of("notice")[-1]["text"]


@pytest.mark.parametrize(
    ("last", "up", "then"),
    [
        (
            action("play", "media_player.tv"),
            False,
            action("volume_step", "media_player.tv", volume_step="down"),
        ),
        (action("open", "cover.left"), True, action("position", "cover.left", position="95")),
        (
            action("turn_on", "climate.heating"),
            True,
            action("temperature", "climate.heating", temperature="20"),
        ),
        (action("turn_on", "light.lamp"), False, None),
        (action("turn_on", "switch.kettle"), True, None),
    ],
)
def test_more_and_less_in_a_real_home_start_from_its_state(last, up, then):
    assert small_home(Profile(None)).adjusted(last, up) == then


def test_a_real_home_knows_which_way_to_toggle():
    home = small_home(Profile(None))
    on = [action("turn_on", "light.bed_ceiling"), action("lock", "lock.front"), action("open", "cover.left")]
    assert [home.is_in_effect(frame) for frame in on] == [True] * 3
    assert [home.is_in_effect(home.opposite(frame)) for frame in on] == [False] * 3
