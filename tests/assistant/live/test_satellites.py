import numpy as np
from support.live import BELL, STOP, UNLOCK, switch
from support.speech import say, silence

from ownwords.assistant.live import AudioFormat


def test_a_satellite_is_given_the_action_and_nothing_happens_or_is_stored(room):
    room.knows("zabbo", BELL)
    room.session.type("stop")
    room.session.type("unlock the door")
    room.listener.wait()
    room.session.wait()
    satellites, seen = room.session.satellites("flat"), len(room.events)
    assert satellites.reply(satellites.hear(room.recorded(say("zabbo", speed=150))), "hall").action == BELL
    texts = ("turn on the office light", "yes", "undo", "go to sleep")
    replies = [satellites.reply(satellites.type(text), "hall") for text in texts]
    assert "“office”" in replies[0].text
    assert [reply.action for reply in replies] == [None, switch("on", "kitchen"), None, None]
    room.session.wait()
    assert (room.flat.done, room.taught, room.assistant.words()) == ([STOP], [BELL] * 3, [])
    assert {event["type"] for event in room.events[seen:]} <= {"learning"}


def test_a_risky_or_ambiguous_command_is_a_question_whose_yes_is_checked_against_the_device(room):
    satellites = room.session.satellites("flat")
    risky = satellites.reply(satellites.type("unlock the door"), "hall")
    ambiguous = satellites.reply(satellites.type("turn on the light"), "hall")
    assert (risky.action, risky.asking, ambiguous.action) == (None, UNLOCK, None)
    room.flat.missing.add(ambiguous.asking.slots["lamp"])
    late = satellites.reply(satellites.type("yes"), "hall")
    assert (late.action, late.text) == (None, "That cannot be done now.")


def test_a_satellites_stream_gets_one_answer_at_its_own_endpoint(room):
    given = []
    listener = room.session.satellites("flat").listen(AudioFormat(encoding="f32"), given.append)
    for _ in range(2):
        listener.feed(room.recorded(np.concatenate([say("stop"), silence(1)])).tobytes())
        listener.wait()
        assert [heard.best.frame for heard in given] == [STOP]
    listener.flush()
    listener.close()
    assert len(given) == 1


def test_a_silent_stream_is_answered_too(room):
    given = []
    listener = room.session.satellites("flat").listen(AudioFormat(encoding="f32"), given.append)
    listener.feed(room.recorded(silence(11)).tobytes())
    listener.wait()
    listener.close()
    assert given == [None]
