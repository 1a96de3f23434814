"""Act, ask or stay quiet; and learn from what the user confirms, corrects or does by hand."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from threading import RLock

from ownwords.assistant import Assistant
from ownwords.assistant.live.events import Events
from ownwords.assistant.live.guide import Guide, Prompt
from ownwords.assistant.live.history import History
from ownwords.assistant.live.pairing import Deed, Match, Pairing
from ownwords.assistant.live.questions import SHOWN, Choice, OnNo, Questions
from ownwords.assistant.live.switchboard import Switchboard
from ownwords.assistant.live.teaching import How, Teacher
from ownwords.assistant.live.understanding import Heard
from ownwords.assistant.live.wording import NOT_UNDERSTOOD, unknown
from ownwords.devices.controls import CONTROLS, NO, SLEEP, UNDO, WAKE, YES
from ownwords.devices.device import Observed
from ownwords.frames import Frame, OwnwordsError, Status
from ownwords.listening import DEFAULT_PATIENCE, Situation


class Dialogue:
    """The audience of a session's listeners.

    What they ask while recognising only reads, and takes no lock. Everything else happens in a `turn`.
    """

    def __init__(
        self,
        assistant: Assistant,
        board: Switchboard,
        teacher: Teacher,
        events: Events,
        clock: Callable[[], float],
    ) -> None:
        self._assistant, self._board, self._teacher = assistant, board, teacher
        self._events, self._clock = events, clock
        self.least_patience = DEFAULT_PATIENCE
        self._lock = RLock()
        self._pairing = Pairing(self.situation)
        self._hand_moved = -float("inf")
        self.questions = Questions(board, events, clock)
        self.history = History(board, events, teacher, clock)
        self.guide = Guide(board, events, clock)
        self.teach_by_doing = True
        self.asleep = False
        events.state("asleep", asleep=False)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One thing happens at a time, and its failure is shown."""
        with self._lock, self._events.reporting():
            self._pairing.expire(now := self._clock())
            self.history.expire(now)
            yield

    # Listening

    def situation(self) -> Situation:
        pointless = set() if self.asleep else {WAKE}
        if self.questions.asked is None:
            pointless |= {YES, NO}
        if prompt := self.guide.prompt:
            pointless -= {prompt.action, NO}
        context = self._board.context(done=[deed.action for deed in self._pairing.near(self._clock() - 5)])
        return Situation(
            replace(context, pointless=frozenset(pointless)),
            self._assistant.caution,
            self.asleep,
            prompt.action if prompt else None,
            self._hand_moved,
            self.least_patience,
            self._teacher.habits,
        )

    def take(self, heard: Heard) -> None:
        with self.turn():
            if self.asleep and heard.utterance is not None:
                if heard.control == WAKE:
                    self.wake()
            elif not self._take_for_prompt(heard):
                self._take(heard)

    def _take(self, heard: Heard) -> None:
        if (match := self._pairing.for_speech(heard) or self._already_done(heard)) is not None:
            self._show(heard)
            self._settle(match)
        elif heard.control in (YES, NO) and self.questions.asked is not None:
            self._show(heard)
            self.questions.reply(heard.control == YES, heard)
        elif heard.obstacle is not None:
            self._show(heard)
            self._events.emit("notice", text=self._board.why_not(heard.obstacle))
        elif heard.status is Status.ACCEPTED and heard.best not in (YES, NO):
            self._show(heard)
            self._obey(heard, heard.options[0].action)
        else:
            self._show(heard, teachable=self.teach_by_doing and self._pairing.keep(heard, self._clock()))
            self._wonder(heard)

    def _show(self, heard: Heard, teachable: bool = False) -> None:
        """What was not meant for us is not written out either."""
        options = heard.options[:SHOWN] if heard.plausible else ()
        self._events.emit(
            "heard",
            source="voice" if heard.utterance else "typed",
            status=heard.status.value,
            text=heard.hearing.text if heard.plausible or heard.utterance is None else None,
            readings=[
                self._board.present(o.action) | {"confidence": round(o.confidence, 4)} for o in options
            ],
            teachable=teachable,
        )

    # Acting and asking

    def _obey(self, heard: Heard, action: Frame) -> None:
        if action in CONTROLS:
            self.control(action, spoken=True)
            return
        self.questions.close()
        if self._board.is_risky(action):
            self._pairing.clear()
            self._board.asking(heard.options[0].said)
            options = [(action, heard.confidence)]
            self.questions.ask("risky", options, partial(self._confirm, heard), partial(self._refuse, heard))
            return
        self._check(action)
        deed = self.history.perform(action, "voice" if heard.utterance else "typed")
        deed.heard = heard
        if heard.utterance is None:
            self._teacher.note_sentence(heard)
            if self._pairing.correcting:
                self._pair(deed)
        self._pairing.clear()

    def _wonder(self, heard: Heard) -> None:
        """Ask about an unclear command, unless a question has been put since it began."""
        words, asked = heard.unknown_words, self.questions.asked
        options = [o for o in heard.options if o.action not in (YES, NO, WAKE)] if heard.plausible else []
        overtaken = asked is not None and heard.utterance is not None and heard.utterance.start < asked
        if words:
            offer = "" if options else " Do the action by hand now, and I will learn it."
            told = unknown(words) + (offer if self.teach_by_doing else "")
            self._events.emit("unknown_words", words=list(words), text=told)
            if not options and heard.addressed:
                self._events.say(told)
        if overtaken:
            return
        if heard.plausible and heard.best in (YES, NO, WAKE):
            if asked is not None and heard.best != WAKE:
                self._events.emit(
                    "notice", text="I am not sure whether that was yes or no. Please say it again."
                )
        elif options:
            self._board.asking(options[0].said)
            self.questions.ask(
                "word" if words else "choose",
                [(option.action, option.confidence) for option in options],
                partial(self._confirm, heard),
                partial(self._refuse, heard),
                words,
            )
        elif heard.addressed and not words:
            self._events.emit("notice", text=NOT_UNDERSTOOD)

    def _confirm(self, heard: Heard, choice: Choice) -> None:
        action = choice.action
        self._pairing.clear()
        if action in CONTROLS:
            self.control(action, spoken=True)
            self._teacher.learn(heard, action, "confirmed")
        elif deed := self._perform_chosen(choice, partial(self._confirm, heard)):
            deed.heard = heard
            self.history.attach(deed, self._teacher.learn(heard, action, "confirmed", deed.candidates))
            if heard.source != "personal" and action == heard.best:
                self._teacher.note_sentence(heard)

    def _perform_chosen(self, choice: Choice, again: Callable[[Choice], None]) -> Deed | None:
        """The answer may come hours after the question, so it counts only for what was shown."""
        self._check(choice.action)
        if self._board.describe(choice.action) != choice.shown["label"]:
            raise OwnwordsError("Things have changed since I asked. Please say it again.")
        if self._board.is_risky(choice.action) and not choice.shown["risky"]:
            self.questions.ask("risky", [(choice.action, choice.shown["confidence"])], again)
            return None
        return self.history.perform(choice.action, "answer")

    def _check(self, action: Frame) -> None:
        with self._board.asked_about(action) as device:
            if not device.resolve(action):
                raise OwnwordsError(device.why_not(action))

    def _refuse(self, heard: Heard, refused: Sequence[Frame]) -> None:
        if heard.speech:
            self._assistant.refuse(heard.hypotheses, refused)
        self._pairing.refuse(heard, refused, self._clock(), regrettable=heard.clear)

    # Controls

    def control(self, action: Frame, spoken: bool = False) -> None:
        if action == UNDO and spoken and self.questions.asked is not None:
            self.questions.close()  # the question is the latest thing that we did
        elif action == UNDO:
            self._undo(spoken)
        elif action == SLEEP:
            self.guide.stop()
            self._pairing.clear()
            self._set_asleep(True)
        elif action == WAKE:
            self.wake()

    def wake(self) -> None:
        with self._lock:
            self._set_asleep(False)

    def _set_asleep(self, asleep: bool) -> None:
        if asleep != self.asleep:
            self.asleep = asleep
            self._events.state("asleep", asleep=asleep)
            self._events.say("Going to sleep." if asleep else "I am listening.")

    def _undo(self, spoken: bool) -> None:
        self.questions.close()
        if (deed := self.history.last(spoken)) is None:
            self._events.emit("notice", text="There is nothing to undo.")
        elif self.history.is_risky(deed):
            self.questions.ask("undo", [(deed.action, 1.0)], lambda _: self._take_back(deed))
        else:
            self._take_back(deed)

    def _take_back(self, deed: Deed) -> None:
        if deed not in (self.history.last(), self.history.last(spoken=True)):
            raise OwnwordsError("Things have changed since I asked. Please undo again.")
        self._pairing.clear()
        taught = deed.lesson is not None
        self.history.take_back(deed)
        if taught:
            self.guide.discount(deed.action)
        if deed.heard is not None:
            if deed.heard.speech:
                self._assistant.refuse(deed.heard.hypotheses, [deed.action])
            self._pairing.refuse(deed.heard, [deed.action], self._clock(), regrettable=True)

    # Teaching

    def by_hand(self, action: Frame, teach: bool) -> None:
        pressed = self._hand_moved = self._clock()

        def done(deed: Deed | None) -> None:
            if deed is not None and teach:
                deed.start = pressed
                self._pair(deed)

        def confirmed(choice: Choice) -> None:
            done(self._perform_chosen(choice, confirmed))

        self.questions.close()
        if action in CONTROLS:
            self.control(action)
        elif self._board.is_risky(action):
            self.questions.ask("risky", [(action, 1.0)], confirmed)
        else:
            done(self.history.perform(action, "hand"))

    def observe(self, observed: Observed, when: float) -> None:
        if observed.certain:
            self._hand_moved = when
        self._pair(Deed(observed.frame, when, when, certain=observed.certain))

    def start_guide(self, prompts: Iterable[Prompt]) -> None:
        self.questions.close()
        self._pairing.clear()
        self.wake()
        self.guide.start(prompts)

    def _pair(self, deed: Deed) -> None:
        wanted = self.teach_by_doing and not self.asleep and self.guide.prompt is None
        if wanted and self._board.fault(deed.action) is None and (match := self._pairing.for_deed(deed)):
            self._settle(match)

    def _already_done(self, heard: Heard) -> Match | None:
        """Clear words for an action that was just done, and cannot be done twice, are a demonstration."""
        if heard.utterance and heard.status is Status.ACCEPTED:
            for deed in self._pairing.near(heard.utterance.start):
                if deed.action == heard.best and not self._board.resolve(deed.action):
                    self._pairing.clear()
                    return Match(heard, (deed,), deed.certain)
        return None

    def _settle(self, match: Match, how: How = "doing", on_no: OnNo | None = None) -> None:
        deeds = {
            deed.action: deed for deed in match.deeds if self._teacher.can_learn(match.heard, deed.action)
        }

        def learn(action: Frame) -> None:
            deed = deeds[action]
            lesson = self._teacher.learn(
                match.heard, action, "corrected" if match.corrects else how, deed.candidates
            )
            self.history.attach(deed, lesson)
            self.guide.count(action)

        if deeds and match.sure:
            self.questions.close()
            learn(next(iter(deeds)))
        elif deeds:
            options = [(action, 1 / len(deeds)) for action in deeds]
            self.questions.ask("teach", options, lambda choice: learn(choice.action), on_no)

    def _take_for_prompt(self, heard: Heard) -> bool:
        """While the guide waits, speech is its answer and is never carried out. Controls still work."""
        if (prompt := self.guide.prompt) is None or heard.utterance is None:
            return False
        answers = heard.control in (YES, NO) and self.questions.asked is not None
        steers = heard.control is not None and prompt.action not in CONTROLS
        if answers or (steers and heard.control in (UNDO, SLEEP)):
            return False
        self._show(replace(heard, status=Status.REJECTED, obstacle=None))
        if heard.utterance.start < prompt.since:
            return True
        declines = steers and heard.control == NO
        if declines and heard.source != "grammar":  # the grammar may hear "no" in a new word
            self.guide.next()
        elif heard.supports(prompt.action) or self._pairing.may_be_words(heard):
            other = heard.clear and heard.best != prompt.action
            sure = not other and not heard.amid_talk and self._pairing.sounds_like(heard, prompt.action)
            now, skip = self._clock(), (lambda _: self.guide.next()) if declines else None
            self._settle(Match(heard, (Deed(prompt.action, now, now),), sure), "guide", skip)
        elif heard.amid_talk:
            self._events.emit("notice", text="Others are talking. Press the switch, and then say your words.")
        return True
