"""What the recognisers made of one command, before anything is weighed or decided."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import log1p
from typing import Literal

from ownwords.frames import Frame, Hearing, Seconds
from ownwords.whisper import Speech

type Voice = Literal["user", "other", "unknown"]
type Recognizer = Literal["personal", "grammar"]

CLEAR_DB = 25.0
"""Sound this far below a command says nothing about it."""
SALIENT_DB, PROMINENT_DB = 6.0, 12.0
TALK: Seconds = 2.5
"""More unexplained voice than a cough or a failed command leaves: someone, or something, is talking."""


@dataclass(frozen=True)
class Surroundings:
    """How a stretch of a stream stands out. The default is a clip with nothing around it.

    In dB, up to CLEAR_DB: its `salience` over the room's louder moments, and its lead over the voice just
    `before` and `after` it. `talk` is the voice, about as loud, that was no command in the last 20 s.
    """

    salience: float = CLEAR_DB
    before: float = CLEAR_DB
    after: float = CLEAR_DB
    talk: Seconds = 0.0

    @property
    def salient(self) -> bool:
        return self.salience >= SALIENT_DB

    @property
    def prominent(self) -> bool:
        """Whether it is unlike anything that the room has lately been doing."""
        return self.salience >= PROMINENT_DB and not self.amid_talk

    @property
    def amid_talk(self) -> bool:
        return self.talk > TALK

    @property
    def evidence(self) -> dict[str, float]:
        """Each is 0 with nothing around. A neighbour `runs_on` as far as it is more than the room's usual
        sound."""
        apart = min(self.before, self.after, CLEAR_DB)
        return {
            "busy_room": (1 - self.salience / CLEAR_DB) ** 2,
            "neighbours": 1 - apart / CLEAR_DB,
            "runs_on": log1p(max(0.0, self.salience - apart)),
            "talk": log1p(self.talk),
        }


@dataclass(frozen=True)
class Hypotheses:
    """Each recogniser's n-best list, or None if it did not run. `speech` is None for typed text.

    `trusted` is the recogniser that this user's demonstrations show to be right when the two differ in this
    way. `refusals` are the log odds at which each frame has been offered and refused.
    """

    personal: Hearing | None = None
    grammar: Hearing | None = None
    speech: Speech | None = None
    voice: Voice = "unknown"
    surroundings: Surroundings = field(default_factory=Surroundings)
    trusted: Recognizer | None = None
    refusals: Mapping[Frame, tuple[float, ...]] = field(default_factory=dict)
