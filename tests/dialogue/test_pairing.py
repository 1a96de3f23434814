"""Which speech near a press is stored, asked about or dropped, with each doubt tried by itself."""

from dataclasses import replace

import pytest

from ownwords.dialogue import Action, DialogueState, Heard, Offer, effects, inputs, step
from ownwords.frames import Frame, Status

BELL = Action(Frame("bell"), "flat", "bell")
FAN = Action(Frame("fan"), "flat", "fan")
HELP = Action(Frame("help"), "buttons", "help", urgent=True)
MOVE = Action(Frame("move", {"card": "ace"}), "game", "move the ace", takes_turns=True)


def like(action, confidence):
    offers = (Offer(action, confidence),)
    status = Status.ACCEPTED if confidence > 0.9 else Status.CONFIRM
    return {"status": status, "clear": confidence > 0.9, "options": offers, "readings": offers}


class Dialogue:
    """Every action succeeds at once. By default, speech is the user's and means nothing."""

    def __init__(self):
        self.state, self.now, self.stored = DialogueState(), 0, []

    def send(self, event):
        self.state, caused = step(self.state, event)
        for effect in caused:
            if isinstance(effect, effects.Store):
                self.stored.append(effect.action.frame)
            elif isinstance(effect, effects.Perform):
                self.send(inputs.Finished(self.now, effect.job))
        return self

    def say(self, after=1, **sound):
        self.now += after + 1
        heard = Heard(self.now, self.now - 1, self.now, voice="user", own_words=True)
        return self.send(inputs.Said(self.now, replace(heard, **sound)))

    def press(self, action, after=1):
        self.now += after
        return self.send(inputs.Requested(self.now, action))

    @property
    def outcome(self):
        asks = self.state.question and self.state.question.kind == "teach"
        return "stored" if self.stored else "asked" if asks else "dropped"


@pytest.mark.parametrize(
    ("sound", "action", "outcome"),
    [
        ({}, BELL, "asked"),
        ({}, MOVE, "stored"),
        ({"addressed": True}, BELL, "stored"),
        (like(BELL, 0.6), BELL, "stored"),
    ],
)
def test_the_users_voice_alone_is_not_enough_for_a_new_word(sound, action, outcome):
    assert Dialogue().say(**sound).press(action).outcome == outcome


@pytest.mark.parametrize("addressed", [False, True])
@pytest.mark.parametrize(
    "doubt", [{"voice": "other"}, {"voice": "unknown"}, {"amid_talk": True}, like(FAN, 0.6)]
)
def test_any_doubt_about_the_words_makes_it_a_question(doubt, addressed):
    assert Dialogue().say(addressed=addressed, **doubt).press(MOVE).outcome == "asked"


@pytest.mark.parametrize(("after", "outcome"), [(11, "stored"), (15, "asked"), (60, "dropped")])
def test_a_slow_press_asks_and_a_late_one_teaches_nothing(after, outcome):
    assert Dialogue().say().press(MOVE, after).outcome == outcome


def test_two_remarks_before_a_press_ask():
    assert Dialogue().say().say().press(MOVE).outcome == "asked"


@pytest.mark.parametrize(
    ("action", "sound", "outcome"),
    [
        (BELL, {"addressed": True}, "asked"),
        (BELL, {"after": 15}, "dropped"),
        (BELL, {"voice": "other"}, "dropped"),
        (BELL, like(HELP, 0.2), "dropped"),
        (MOVE, {}, "dropped"),
    ],
)
def test_words_after_a_press_are_at_most_asked_about(action, sound, outcome):
    assert Dialogue().press(action).say(**sound).outcome == outcome


def test_another_voice_is_pointed_out_and_is_not_offered_for_an_action_that_has_its_word():
    asked = Dialogue().say(voice="other").press(BELL).state.question
    assert asked.warning == "That did not sound like your voice."
    assert Dialogue().say(voice="other").press(replace(BELL, taught=True)).outcome == "dropped"


def test_while_a_word_works_unlike_speech_before_its_press_is_asked_about_only_the_second_time():
    bell = replace(BELL, taught=True)
    dialogue = Dialogue().say(**like(bell, 0.99))
    assert [dialogue.say(after=100).press(bell).outcome for _ in range(2)] == ["dropped", "asked"]
