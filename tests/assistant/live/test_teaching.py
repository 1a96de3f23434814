"""Teaching by doing: which speech is stored for which action, and how far it is trusted."""

import numpy as np
import pytest
from support.live import BELL, FAN, STOP, UNLOCK, house, switch, television
from support.speech import noise, say, takes

from ownwords.decision import PAIRED
from ownwords.devices.controls import YES
from ownwords.devices.device import Observed
from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.frames import Frame
from ownwords.profile import Profile


def test_saying_and_then_doing_teaches_visibly_and_undoably(room):
    room.knows_voice()
    room.say("zabbo")
    assert room.of("heard")[-1]["teachable"]
    room.session.act(BELL)
    room.choose(BELL)
    (taught,) = room.of("taught")
    assert (room.taught, taught["action"]["frame"], taught["how"]) == ([BELL], "bell", "doing")
    room.session.wait()
    assert [event["busy"] for event in room.of("learning")][-2:] == [True, False]
    room.session.unlearn(taught["id"])
    assert (room.taught, room.flat.done) == ([], [BELL])


@pytest.mark.parametrize(("pressed", "learnt"), [(switch("on", "garden"), 1), (BELL, 0)])
def test_an_untaught_no_before_the_right_press_does_not_take_the_commands_place(room, pressed, learnt):
    room.say("turn on the light")
    room.say("zob")
    room.session.act(pressed)
    if room.question:
        room.choose(pressed)
    assert [each.seconds > 1 for each in room.assistant.demonstrations()] == [True] * learnt


def test_doing_and_then_saying_teaches_after_one_yes(room):
    room.session.act(BELL)
    room.say("zabbo")
    assert (room.taught, room.question["kind"]) == ([], "teach")
    room.say("yes", then=1.5)
    assert (room.taught, room.flat.done) == ([BELL], [BELL])


def test_the_click_of_the_mouse_is_not_part_of_the_demonstration(room):
    room.knows_voice()
    room.say("zabbo", then=3)
    room.play(noise(0.03, 0.1))
    room.session.act(BELL)
    room.wait(2)
    room.choose(BELL)
    assert room.taught == [BELL]
    assert room.assistant.demonstrations()[-1].seconds < 1.5


def test_an_action_with_no_speech_or_only_a_click_teaches_nothing(room):
    room.session.act(BELL)
    room.say(noise(0.03, 0.1))
    room.session.act(FAN)
    assert (room.taught, room.question) == ([], None)


def test_a_command_for_something_else_teaches_nothing_before_or_after(room):
    room.say("stop", then=1)
    room.session.act(BELL)
    room.say("stop", then=1.5)
    assert (room.taught, room.question, room.flat.done) == ([], None, [STOP, BELL, STOP])


def test_background_talk_teaches_nothing(room):
    room.knows_voice()
    room.say(television(), then=0.5)
    room.session.act(BELL)
    room.wait(7)
    assert room.taught == []


def test_speech_between_two_actions_asks_which_it_was_for(room):
    room.knows_voice()
    room.session.act(FAN)
    room.say("zabbo", then=0.4)
    room.session.act(BELL)
    room.wait(2)
    assert (room.taught, room.offered) == ([], [BELL, FAN])
    room.choose(BELL)
    assert (room.taught, room.flat.done) == ([BELL], [FAN, BELL])


@pytest.mark.parametrize("certain", [True, False])
def test_an_observed_action_teaches_only_if_a_person_certainly_did_it(room, certain):
    room.knows_voice()
    room.press_and_say("zabbo")
    room.flat.on_observed(Observed(BELL, certain))
    room.session.wait()
    if not certain:
        assert room.taught == []
        room.choose(BELL)
    assert (room.taught, room.flat.done) == ([BELL], [])
    room.session.undo()
    assert room.taught == []


def test_a_risky_action_by_hand_teaches_once_it_is_confirmed(room):
    room.knows_voice()
    room.say("zabbo", then=0.5)
    room.session.act(UNLOCK)
    room.wait(2)
    room.now += 100
    assert room.taught == []
    room.say("yes", then=1.5)  # too late to count: the question is put again
    room.session.act(UNLOCK)
    room.choose(UNLOCK)
    assert (room.taught, room.flat.done) == ([], [UNLOCK])
    room.now += 60
    room.say("zabbo", then=0.5)
    room.session.act(UNLOCK)
    room.wait(2)
    room.say("yes", then=1.5)
    room.choose(UNLOCK)
    assert (room.taught, room.flat.done) == ([UNLOCK], [UNLOCK] * 2)


def test_it_never_learns_from_its_own_guesses(room):
    room.knows("zabbo", BELL)
    room.say(say("zabbo", speed=150), then=2)
    room.say("stop", then=2)
    room.say("turn on the light")  # asked, and never answered
    assert (room.flat.done, room.taught) == ([BELL, STOP], [BELL] * 3)


def test_a_confirmed_command_becomes_a_demonstration(room):
    room.say("unlock the door", then=1)
    room.choose(UNLOCK)
    assert (room.taught, room.of("taught")[0]["how"]) == ([UNLOCK], "confirmed")


def test_teaching_by_doing_can_be_turned_off(room):
    room.knows_voice()
    room.session.configure(teach_by_doing=False)
    room.say("zabbo")
    room.session.act(BELL)
    assert (room.taught, room.question) == ([], None)


def test_the_users_own_yes_answers_a_question(room):
    room.knows("mellow tika", YES)
    room.session.type("unlock the door")
    room.say(say("mellow tika", speed=150), then=1.5)
    assert room.flat.done == [UNLOCK]


def test_a_card_move_is_stored_with_the_moves_that_were_possible_before_it(rooms):
    patience = Patience(Profile(None), seed=3)
    room = rooms([patience]).knows_voice()
    before = patience.candidates().actions
    move = next(action for action in before if action.name == "movecard")
    room.say(np.concatenate([say("zabbo"), say("limu kana")]), then=0.3)
    room.session.act(move)
    room.wait(2)
    stored = room.assistant.demonstrations()[-1]
    assert (stored.frame, set(stored.candidates)) == (move, set(before))


def test_thanks_after_a_press_are_not_learnt_as_the_command(rooms):
    room = rooms([House(Profile(None))]).knows_voice()
    room.session.act(house("on", "bathroom", "washing machine"))
    room.say("thank you")
    assert room.taught == []


def test_a_word_from_one_pairing_asks_on_first_use_and_then_acts(room):
    room.knows("mellow tika", FAN)
    first, second, third = takes("zabbo", 3)
    room.press_and_say(first)
    room.session.act(BELL)
    room.session.wait()
    assert room.assistant.demonstrations()[-1].source == PAIRED
    room.session.configure(caution=0)
    room.say(second)
    assert (room.flat.done, room.offered[0]) == ([BELL], BELL)
    assert room.assistant.recognize(room.recorded(second)).status == "confirm"
    room.choose(BELL)
    room.session.wait()
    room.say(third)
    assert (room.flat.done, room.question) == ([BELL] * 3, None)


def test_a_pairing_is_still_unconfirmed_after_an_export_and_an_import(room, tmp_path):
    room.assistant.demonstrate(room.recorded(say("zabbo")), BELL, source=PAIRED)
    manifest = room.assistant.export(tmp_path / "out")
    room.assistant.delete(room.assistant.demonstrations()[0].id)
    room.assistant.import_manifest(manifest)
    assert [stored.source for stored in room.assistant.demonstrations()] == [PAIRED]


def test_a_pairing_never_outvotes_deliberate_recordings(room):
    room.knows("zabbo", FAN)
    clip = room.recorded(say("zabbo", speed=150))
    room.assistant.demonstrate(clip, BELL, source=PAIRED)
    room.session.wait()
    room.session.configure(caution=0)
    room.session.hear(clip)
    assert BELL not in room.flat.done


def test_in_patience_a_misheard_move_after_a_deal_by_hand_is_learnt_as_the_move_with_no_question(rooms):
    patience = Patience(Profile(None), seed=3)
    room = rooms([patience]).knows_voice()
    room.session.act(Frame("dealcard"))
    room.say(np.concatenate([say("zabbo"), say("limu kana")]))
    assert room.taught == []
    move = next(action for action in patience.candidates().actions if action.name == "movecard")
    room.session.act(move)
    assert room.taught == [move]
    assert "teach" not in [question["kind"] for question in room.of("question")]


@pytest.mark.parametrize("then", [0.3, 7])
def test_words_for_on_are_not_learnt_from_a_press_that_switches_off(rooms, then):
    room = rooms([House(Profile(None))]).knows_voice()
    room.session.act(house("on", "living room", "tv"), teach=False)
    room.say("turn on the gogglebox", then=then)
    room.session.act(house("off", "living room", "tv"))
    room.wait(7)
    assert (room.taught, room.assistant.words()) == ([], [])


@pytest.mark.parametrize("then", [0.3, 7])
def test_an_untaught_yes_is_not_learnt_as_the_action_that_it_confirmed(room, then):
    room.session.act(UNLOCK)
    room.say("zabbo", then=then)
    room.choose(UNLOCK)
    room.wait(7)
    assert (room.flat.done, room.taught, room.question) == ([UNLOCK], [], None)
