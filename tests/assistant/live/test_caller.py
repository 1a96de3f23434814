import numpy as np
from support.live import BELL, STOP, UNLOCK, switch
from support.speech import say, silence

from ownwords.assistant.live import AudioFormat
from ownwords.frames import Status


def test_a_caller_is_given_the_action_and_nothing_happens_or_is_stored(room):
    room.knows("zabbo", BELL)
    room.session.type("stop")
    room.session.type("unlock the door")
    room.listener.wait()
    room.session.wait()
    caller, seen = room.session.caller("flat"), len(room.events)
    assert caller.hear(room.recorded(say("zabbo", speed=150))).frame == BELL
    assert caller.type("turn on the office light").unknown_words == ("office",)
    assert caller.type("yes").answer is True
    assert {caller.type(text).status for text in ("undo", "go to sleep")} == {Status.REJECTED}
    room.session.act(STOP, teach=False)
    assert (room.flat.done, room.taught, room.assistant.words()) == ([STOP, STOP], [BELL] * 3, [])
    assert {event["type"] for event in room.events[seen:]} <= {"question_closed", "device", "acted"}


def test_a_risky_or_ambiguous_command_is_never_given_as_accepted(room):
    caller = room.session.caller("flat")
    risky, ambiguous = caller.type("unlock the door"), caller.type("turn on the light")
    assert (risky.status, risky.frame, risky.options) == (Status.CONFIRM, None, (UNLOCK,))
    assert (ambiguous.status, ambiguous.frame, len(ambiguous.options)) == (Status.CONFIRM, None, 3)
    room.flat.missing.add("garden")
    assert caller.check(switch("on", "kitchen")) and not caller.check(switch("on", "garden"))


def test_a_callers_stream_gets_one_answer_at_its_own_endpoint(room):
    given = []
    listener = room.session.caller("flat").listen(AudioFormat(encoding="f32"), given.append)
    for _ in range(2):
        listener.feed(room.recorded(np.concatenate([say("stop"), silence(1)])).tobytes())
        listener.wait()
        assert [advice.frame for advice in given] == [STOP]
    listener.flush()
    listener.close()
    assert len(given) == 1


def test_a_silent_stream_is_answered_too(room):
    given = []
    listener = room.session.caller("flat").listen(AudioFormat(encoding="f32"), given.append)
    listener.feed(room.recorded(silence(11)).tobytes())
    listener.wait()
    listener.close()
    assert [advice.status for advice in given] == [Status.REJECTED]
