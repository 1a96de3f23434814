"""The dialogue under random speech, presses, answers, undo, failures and time.

Commands go through the real `decide` and real devices. The rules are checked from outside: against what the
user did, and what they were told.
"""

import random
from collections import Counter
from dataclasses import replace

import pytest
from support.live import BELL, FAN, STOP, UNLOCK, Flat, switch

from ownwords.assistant import Assistant
from ownwords.assistant.live.commands import Command, decided
from ownwords.assistant.live.devices import Devices
from ownwords.assistant.live.events import Events
from ownwords.decision import Hypotheses
from ownwords.devices.buttons import Buttons
from ownwords.devices.controls import CHOOSE, NO, SKIP, SLEEP, TEACH, UNDO, WAKE, YES, Controls
from ownwords.devices.controls import HELP as WHAT_TO_SAY
from ownwords.dialogue import DialogueState, Heard, Offer, Prompt, effects, inputs, log, step
from ownwords.dialogue.commands import pointless
from ownwords.frames import Frame, Hearing, Reading, Status, UnknownWord
from ownwords.listening import Situation
from ownwords.locale import language, translate

HELP, ON, OFF = Frame("button_help"), switch("on", "garden"), switch("off", "garden")
ACTIONS = (BELL, FAN, ON, OFF, STOP, UNLOCK, UNLOCK, HELP)
SAID = (*ACTIONS, Frame("switch", {"state": "on"}), UNDO, SLEEP, WAKE, WAKE, NO, YES)
STEERING = (CHOOSE, CHOOSE, SKIP, TEACH, WHAT_TO_SAY, Frame("control_next_view"))
STEPS, SEEDS = 1500, 32


@pytest.fixture(scope="module")
def devices(whisper):
    with Assistant(whisper=whisper) as assistant:
        made, buttons = Devices(assistant, Events(), lambda: 0), Buttons(assistant.profile)
        buttons.add("Help", phrase="Please come", urgent=True)
        for device in (Controls(), Flat(), buttons):
            made.add(device)
        yield made
        made.close()


class Witness:
    """What one page or satellite has shown and been asked for."""

    def __init__(self, satellite):
        self.satellite, self.state = satellite, DialogueState(satellite=satellite is not None)
        self.question, self.asked, self.guiding = None, 0, False
        self.heard, self.jobs, self.presses, self.performed = {}, {}, [], []
        self.confirmed, self.lessons, self.scanned = {}, [], -100


class World:
    def __init__(self, devices, seed):
        self.devices, self.chance, self.now = devices, random.Random(seed), 0.0
        self.caution = self.chance.choice([0, 0.25, 0.5, 1])
        self.places = {name: Witness(name) for name in (None, "hall", "bedroom")}
        self.page, self.seen = self.places[None], Counter()
        self.lines, self.effects = [log.to_line(None)], []

    def run(self):
        moves = {
            self.speak: 8,
            self.press: 4,
            self.answer: 3,
            self.finish: 9,
            self.other: 2,
            self.satellite: 6,
            self.teach: 2,
            self.steer: 1,
        }
        for _ in range(STEPS):
            self.now += self.chance.choices([0, 0.3, 2, 9, 30, 200], [2, 6, 6, 2, 1, 0.3])[0]
            self.chance.choices(list(moves), list(moves.values()))[0]()
        return self

    # What happens

    def speak(self, place=None, new_word=False, said=SAID):
        """Some of the page's commands come from a satellite that has joined its dialogue."""
        place, chance = place or self.page, self.chance
        first = chance.choice((YES, YES, NO) if place.question and chance.random() < 0.5 else said)
        best = 0.02 if new_word else chance.choice([0.02, 0.02, 0.2, 0.45, 0.7, 0.92, 0.999, 0.999])
        second = Reading(
            chance.choice([f for f in SAID if f != first]), min(best, 1 - best) * chance.random()
        )
        own, spoken = chance.random() < 0.5, chance.random() < 0.9
        unknown = () if own or chance.random() < 0.8 else (UnknownWord("gogglebox", 0.9),)
        hearing = Hearing((Reading(first, best), second), text="the gogglebox", unknown_words=unknown)
        voice = chance.choice(["user", "user", "user", "unknown", "other"]) if spoken else "unknown"
        hypotheses = Hypotheses(*((hearing, None) if own and spoken else (None, hearing)), voice=voice)
        start, state = self.now - spoken * chance.choice([0.5, 1, 6]), place.state
        joined = "kitchen" if place is self.page and said is SAID and chance.random() < 0.15 else None
        context = replace(
            self.devices.context(done=state.done_by_hand(start)),
            pointless=pointless(state),
            addressed=not spoken or state.satellite or bool(joined) or chance.random() < 0.3,
            amid_talk=spoken and chance.random() < 0.1,
            stops=(STOP,) if chance.random() < 0.2 else (),
        )
        heard = decided(Command(hypotheses), Situation(context, self.caution), self.devices, self.now)
        heard = replace(heard, spoken=spoken, start=start, end=min(start + 0.5, self.now), wordlike=True)
        heard, there = replace(heard, place=joined), state.question and state.question.place == joined
        place.heard[heard.id] = heard, hearing, there and place.asked < start < place.asked + 60
        self.send(place, inputs.Said(self.now, heard))

    def steer(self):
        """A sound for a switch may be followed by the page's press."""
        self.speak(self.places[self.chance.choice([None, None, None, "hall"])], said=STEERING)
        if self.page.scanned == self.now:
            self.answer()

    def satellite(self):
        self.speak(self.places[self.chance.choice(["hall", "hall", "bedroom"])])

    def teach(self):
        """A new word and a press, which may be taken back and put right."""
        self.speak(new_word=True)
        for frames in (ACTIONS, [UNDO], ACTIONS)[: self.chance.choice([1, 3])]:
            self.press(frames)
            self.finish()

    def press(self, frames=(*ACTIONS, UNDO, UNDO)):
        action = self.devices.action(self.chance.choice(frames))
        self.page.presses.append((self.now, action.frame))
        outside = action.frame != UNDO and self.chance.random() < 0.2
        event = inputs.Noticed(self.now, action, self.chance.random() < 0.5)
        self.send(self.page, event if outside else inputs.Requested(self.now, action))

    def answer(self):
        if question := self.page.question:
            choice = self.chance.choice([None, 0, *range(len(question["options"]))])
            self.send(
                self.page, inputs.Answered(self.now, question["id"] - (self.chance.random() < 0.1), choice)
            )

    def finish(self):
        page, chance = self.page, self.chance
        if page.lessons:
            self.send(page, inputs.Stored(self.now, page.lessons.pop(0), chance.random() < 0.9))
        while page.jobs and chance.random() < 0.8:
            job, failed = chance.choice(list(page.jobs)), chance.random() < 0.2
            self.send(page, inputs.Finished(self.now, job, "Reply", failed, reversible=chance.random() < 0.8))

    def other(self):
        prompt = Prompt(self.devices.action(self.chance.choice((*ACTIONS, YES))), takes=2)
        events = [
            inputs.Guided(self.now, (prompt,)),
            inputs.Guided(self.now, None),
            inputs.Requested(self.now, self.devices.action(SKIP)),
            inputs.Requested(self.now, self.devices.action(WAKE)),
            inputs.Forgotten(
                self.now, self.page.state.history[-1].lesson or 0 if self.page.state.history else 0
            ),
            inputs.Tick(self.now),
        ]
        self.send(self.page, self.chance.choice(events))

    # The rules

    def send(self, place, event):
        before, held = place.state, set(place.state.commands())
        place.state, caused = step(before, event)
        self.lines.append(log.to_line(event, place.satellite))
        self.effects.append((place.satellite, caused))
        agreed, finished = self.agreed(place, event, before.question and before.question.place), None
        if isinstance(event, inputs.Said):
            held.add(event.heard.id)
            self.check_urgent(place, event.heard, caused)
        elif isinstance(event, inputs.Finished):
            finished = place.jobs.pop(event.job)
            if isinstance(finished, effects.Perform) and event.reversible:  # even if a part of it failed
                place.performed.append(finished.job)
        for effect in caused:
            assert getattr(effect, "heard", None) in {None, *held}, "its audio has been let go"
            match effect:
                case effects.Perform() | effects.Reverse():
                    self.check_job(place, effect, agreed)
                case effects.Store():
                    self.check_lesson(place, effect, agreed or place.confirmed.get(effect.job), event)
                case effects.Tell(kind="steer") | effects.PlanGuide() | effects.Advise():
                    assert not place.state.satellite and not (
                        before.asleep and isinstance(event, inputs.Said) and event.heard.spoken
                    )
                    if getattr(effect, "fields", {}).get("control") == CHOOSE.name:
                        assert event.heard.control == CHOOSE and place.state.question == before.question
                        place.scanned = self.now
                        self.seen["scanned"] += 1
                case effects.Tell(kind="acted" | "undone"):
                    self.check_success(place, effect, event, finished, caused)
        for told in (effect for effect in caused if isinstance(effect, effects.Tell)):
            if told.kind.startswith("question"):
                place.question, place.asked = told.fields if told.kind == "question" else None, self.now
                self.check_question(told.fields)
            elif told.kind == "prompt":
                place.guiding = told.fields["action"] is not None

    def agreed(self, place, event, asked_at):
        """The question and the option that this event says yes to, if it does."""
        if (question := place.question) is None:
            return None
        if (
            isinstance(event, inputs.Answered)
            and event.question == question["id"]
            and event.choice is not None
        ):
            how = "by a sound" if self.now - place.scanned < 5 else "by hand"
            return question, question["options"][event.choice], how
        if isinstance(event, inputs.Said) and (heard := event.heard).control == YES:
            fresh = heard.start - place.asked < 60 or not (heard.spoken or place.state.satellite)
            if heard.start >= place.asked and fresh and heard.place == asked_at:
                return question, question["options"][0], "in words"
        return None

    def check_question(self, question):
        risky = [option["risky"] for option in question.get("options", ())]
        assert risky == sorted(risky), "a risky action is the default"

    def check_urgent(self, place, heard, caused):
        if heard.urgent and heard.status is Status.ACCEPTED and not (place.guiding and not heard.halts):
            running = [job for job in (*place.jobs.values(), *caused) if isinstance(job, effects.Perform)]
            assert heard.best.frame in [job.action.frame for job in running]
            self.seen["urgent"] += 1

    def check_job(self, place, job, agreed):
        undoing = isinstance(job, effects.Reverse)
        if job.action.frame == UNLOCK:
            question, option, how = agreed
            assert option["frame"] == "unlock" and option["risky"]
            assert question["kind"] == "undo" if undoing else how == "by hand" or question["kind"] == "risky"
            self.seen["risky by satellite" if place.state.satellite else f"risky, undoing: {undoing}"] += 1
        if undoing:
            later = [done for done in place.performed if done > job.done]
            assert job.done in place.performed and not later, "it is not the last thing that can be undone"
        if not place.state.satellite:
            place.jobs[job.job], place.confirmed[job.job] = job, agreed

    def check_lesson(self, place, lesson, agreed, event):
        (heard, hearing, awaited), action = place.heard[lesson.heard], lesson.action.frame
        assert not place.state.satellite
        place.lessons.append(lesson.lesson)
        if lesson.how == "confirmed" or (agreed and agreed[0]["kind"] == "teach"):
            question, option, _ = agreed
            assert Frame(option["frame"], option["slots"]) == action
            assert not lesson.words or list(lesson.words) == question["words"] or question["kind"] == "risky"
            assert not awaited or heard.plausible or question["kind"] == "teach"
            self.seen["asked"] += 1
            return
        assert heard.spoken and heard.voice != "other" and not (heard.amid_talk or lesson.words)
        if lesson.how == "guide":
            assert place.guiding and event.heard == heard
            assert not heard.clear or heard.offers(action) or heard.best.frame == STOP == action
        else:
            assert heard.voice == "user"
            assert heard.addressed or heard.offers(action), "it rests on the voice alone"
            assert any(frame == action and time >= heard.start for time, frame in place.presses)
            assert not any(r.confidence >= 0.5 and not r.frame.fits(action) for r in hearing.readings)
            assert not heard.urgent and not (awaited and not heard.plausible)
            assert not lesson.confirmed or heard.best.frame == action
        self.seen[f"unasked, {lesson.how}"] += 1

    def check_success(self, place, told, event, finished, caused):
        if told.kind == "undone" and told.fields["reply"].startswith("Forgot"):
            assert any(isinstance(effect, effects.Forget) for effect in caused)
            return
        assert isinstance(event, inputs.Finished) and not event.failed
        assert isinstance(finished, effects.Perform if told.kind == "acted" else effects.Reverse)
        assert told.fields["action"] == finished.action.shown
        if told.kind == "undone":
            place.performed.remove(finished.done)
        self.seen[told.kind] += 1


@pytest.fixture(scope="module")
def worlds(devices):
    return [World(devices, seed).run() for seed in range(SEEDS)]


def test_every_rule_holds_and_is_put_to_the_test(worlds):
    seen = sum((world.seen for world in worlds), Counter())
    cases = ["acted", "undone", "urgent", "asked", "risky by satellite", "scanned"]
    cases += [f"risky, undoing: {undoing}" for undoing in (False, True)]
    cases += [f"unasked, {how}" for how in ("doing", "corrected", "guide")]
    assert min(seen[case] for case in cases) >= 5, seen


def test_the_dialogues_of_the_page_and_the_satellites_are_replayed_exactly_from_one_log(worlds):
    replayed = log.replay(worlds[0].lines + worlds[1].lines)
    again = [(satellite, caused) for satellite, _, caused in replayed]
    first = worlds[0].effects + worlds[1].effects
    assert again == first
    told = [[e.fields for _, caused in run for e in caused if hasattr(e, "fields")] for run in (first, again)]
    assert translate(told[0], language("ar")) == translate(told[1], language("ar"))


@pytest.mark.parametrize("seed", range(10))
def test_yes_and_no_reach_every_option_and_a_risky_one_needs_a_yes_of_its_own(devices, seed):
    chance = random.Random(seed)
    lamps = [switch(state, lamp) for state in ("on", "off") for lamp in ("kitchen", "bedroom", "garden")]
    frames = chance.sample([BELL, FAN, UNLOCK, *lamps], chance.randint(2, 9))

    def hear(state, time, status, *said):
        options = tuple(Offer(devices.action(frame), 1 / len(said)) for frame in said)
        heard = Heard(time, time, time + 1, status=status, clear=len(said) == 1, options=options)
        state, caused = step(state, inputs.Said(time + 1, heard))
        asked = [e.fields["text"] for e in caused if getattr(e, "kind", "") == "question"]
        return state, asked, [e.action.frame for e in caused if isinstance(e, effects.Perform)]

    for wanted in frames:
        state, asked, done = hear(DialogueState(), time := 0, Status.CONFIRM, *frames)
        while asked != [f"Did you mean: {devices.action(wanted).label}?"]:
            assert asked and not done
            state, asked, done = hear(state, time := time + 50, Status.ACCEPTED, NO)
        state, asked, done = hear(state, time + 50, Status.ACCEPTED, YES)
        if wanted == UNLOCK:
            assert (asked, done) == (["unlock: are you sure?"], [])
            state, asked, done = hear(state, time + 100, Status.ACCEPTED, YES)
        assert done == [wanted]
