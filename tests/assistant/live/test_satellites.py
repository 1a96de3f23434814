import io

import numpy as np
from support.live import BELL, STOP, UNLOCK, switch
from support.speech import say, silence

from ownwords.assistant.live import AudioFormat
from ownwords.devices.house import House
from ownwords.dialogue import effects, log


def anywhere(frame):
    return frame


def test_a_satellite_is_given_the_action_and_nothing_happens_or_is_stored(room):
    room.knows("zabbo", BELL)
    room.session.type("stop")
    room.session.type("unlock the door")
    room.listener.wait()
    room.session.wait()
    satellites, seen = room.session.satellites("flat"), len(room.events)
    assert (
        satellites.advise(satellites.hear(room.recorded(say("zabbo", speed=150))), "hall", anywhere).action
        == BELL
    )
    texts = ("turn on the office light", "yes", "undo", "go to sleep")
    replies = [satellites.advise(satellites.type(text), "hall", anywhere) for text in texts]
    assert "“office”" in replies[0].text
    assert [reply.action for reply in replies] == [None, switch("on", "kitchen"), None, None]
    room.session.wait()
    assert (room.flat.done, room.taught, room.assistant.words()) == ([STOP], [BELL] * 3, [])
    assert {event["type"] for event in room.events[seen:]} <= {"learning"}


def test_a_risky_or_ambiguous_command_is_a_question_whose_yes_is_checked_against_the_device(room):
    satellites = room.session.satellites("flat")
    risky = satellites.advise(satellites.type("unlock the door"), "hall", anywhere)
    ambiguous = satellites.advise(satellites.type("turn on the light"), "hall", anywhere)
    assert (risky.action, risky.asking, ambiguous.action) == (None, UNLOCK, None)
    room.flat.missing.add(ambiguous.asking.slots["lamp"])
    late = satellites.advise(satellites.type("yes"), "hall", anywhere)
    assert (late.action, late.text) == (None, "That cannot be done now.")


def test_a_satellites_stream_gets_one_answer_at_its_own_endpoint(room):
    given = []
    satellites = room.session.satellites("flat")
    listener = satellites.listen(AudioFormat(encoding="f32"), given.append)
    for _ in range(2):
        listener.feed(room.recorded(np.concatenate([say("stop"), silence(1)])).tobytes())
        listener.wait()
        assert [satellites.decide(command, anywhere).best.frame for command in given] == [STOP]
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


def converse(satellites, text, place="hall"):
    return satellites.converse(satellites.type(text), place, anywhere)


def test_a_question_is_answered_only_where_it_was_put_and_only_while_it_is_fresh(room):
    room.session.configure(speak_replies=True)
    satellites = room.session.satellites("flat")
    assert converse(satellites, "unlock the door").listens
    room.session.type("yes")
    assert not converse(satellites, "yes", "attic").listens
    room.now += 100
    assert converse(satellites, "yes").listens and room.flat.done == []
    done = converse(satellites, "yes")
    assert (done.text, done.listens, room.flat.done) == ("Done: unlock", False, [UNLOCK])
    assert [event["text"] for event in room.of("say")] == ["There is nothing to confirm."]


def test_a_satellite_works_while_the_computer_sleeps_and_leaves_it_asleep(room):
    room.session.sleep()
    satellites = room.session.satellites("flat")
    satellites.converse(satellites.hear(room.recorded(say("turn on the kitchen light"))), "hall", anywhere)
    assert room.flat.done == [switch("on", "kitchen")] and room.of("asleep")[-1]["asleep"]


def test_a_satellite_undoes_and_repeats_only_what_its_own_device_did(room):
    room.session.add_device(House(room.assistant.profile))
    satellites = room.session.satellites("house")
    room.session.act(BELL)
    for text in ("again", "undo"):
        converse(satellites, text)
    assert room.flat.done == [BELL]
    converse(satellites, "turn on the hall light")
    assert converse(satellites, "undo").text.startswith("Undone")


def test_both_kinds_of_satellite_are_logged_and_replayed(rooms):
    room = rooms(log=(journal := io.StringIO()))
    satellites = room.session.satellites("flat")
    for text in ("unlock the door", "yes"):
        satellites.advise(satellites.type(text), "stranger", anywhere)
        converse(satellites, text)
    room.session.wait()
    replayed = log.replay(journal.getvalue().splitlines())
    performed = [who for who, _, caused in replayed for each in caused if isinstance(each, effects.Perform)]
    assert performed == ["stranger", None]
