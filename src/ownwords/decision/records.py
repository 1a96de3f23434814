"""The circumstances of a command, and what is decided about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from ownwords.decision.confidence import Resolve, Source
from ownwords.decision.unconfirmed import Unconfirmed
from ownwords.devices.controls import CONTROLS
from ownwords.devices.device import Device
from ownwords.frames import Candidates, Frame, Hearing, Status


@dataclass(frozen=True)
class Context:
    """How things stand. The default is a cut clip that is meant for us, with nothing to control."""

    candidates: Candidates | None = None
    resolve: Resolve | None = None
    devices: Mapping[str, Device] | None = None
    """The device of each frame name. With them, the options are whole actions that can be done now."""
    done: tuple[Frame, ...] = ()
    """Actions just done by hand, which may be meant though they are no longer possible."""
    pointless: frozenset[Frame] = frozenset()
    """Controls that nobody would say now, such as yes when there is no question."""
    stops: tuple[Frame, ...] = ()
    """The actions that would stop whatever is moving."""
    unconfirmed: Unconfirmed = field(default_factory=Unconfirmed)
    only_my_voice: bool = False
    addressed: bool = True
    """It was certainly meant for us: typed, or said after a press of the switch."""
    amid_talk: bool = False

    @property
    def grammar_candidates(self) -> Candidates | None:
        """A device that resolves commands itself understands slots, such as "red", that no action has."""
        if self.candidates is None or self.resolve is None:
            return self.candidates
        return Candidates(open=_names(self.candidates).union(self.devices or ()))

    @property
    def unavailable(self) -> frozenset[str]:
        """The frames of which nothing can be done now. They are heard so that their device can say why."""
        return frozenset(self.devices or ()) - _names(self.candidates) if self.candidates else frozenset()


def _names(candidates: Candidates) -> frozenset[str]:
    return candidates.open | {action.name for action in candidates.actions}


class Veto(StrEnum):
    """A reason to ask first, however sure the recognisers are and whatever the caution."""

    RISKY = "risky"
    UNKNOWN_WORDS = "unknown words"
    REPAIRED = "repaired"
    """The words are a command only with some of them, such as "never", left out."""
    SLEEP = "sleep"
    """Falling asleep by mistake leaves whoever cannot wake us with no voice, so it takes near certainty."""
    OTHER_VOICE = "other voice"
    UNCONFIRMED = "unconfirmed"
    """It rests on a word that the user has never confirmed."""


@dataclass(frozen=True)
class Option:
    """A whole action that the user may have meant, and the part of it that they `said`."""

    action: Frame
    confidence: float
    said: Frame


@dataclass(frozen=True)
class Decision:
    """Act on all the options (only a stop has several), ask about them, or refuse, with none.

    `clear` says that there is no doubt about what was said, even if it is risky or cannot be done. In the
    last case it is the `obstacle`. `whole` says that it names one action and leaves nothing open, and
    `urgent` that it is to be done without waiting for more. `unknown_words` are those worth naming.
    """

    status: Status = Status.REJECTED
    options: tuple[Option, ...] = ()
    hearing: Hearing = field(default_factory=Hearing)
    source: Source | None = None
    vetoes: frozenset[Veto] = frozenset()
    clear: bool = False
    whole: bool = False
    urgent: bool = False
    obstacle: Frame | None = None
    unknown_words: tuple[str, ...] = ()

    @property
    def best(self) -> Frame | None:
        return self.options[0].action if self.options else None

    @property
    def confidence(self) -> float:
        return self.options[0].confidence if self.options else 0.0

    @property
    def plausible(self) -> bool:
        return self.status is not Status.REJECTED or self.obstacle is not None

    @property
    def control(self) -> Frame | None:
        return self.best if self.status is Status.ACCEPTED and self.best in CONTROLS else None
