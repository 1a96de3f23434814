"""What the recognisers made of one command, before anything is weighed or decided."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from ownwords.frames import Hearing
from ownwords.whisper import Speech

Voice: TypeAlias = Literal["user", "other", "unknown"]


@dataclass(frozen=True)
class Hypotheses:
    """Each recogniser's n-best list, or None if it did not run. `speech` is None for typed text.

    The fields after `voice` are evidence that only `weigh` reads.
    """

    personal: Hearing | None = None
    grammar: Hearing | None = None
    speech: Speech | None = None
    voice: Voice = "unknown"
    overruled: bool = False
    """The grammar has taken these words for the same thing before, and the user said otherwise."""
    out_of_its_depth: bool = False
    """The personal recogniser has only picked the nearest sentence that it was taught."""
    doubt: float = 1.0
    """How many times likelier than the recognisers suppose it is that this was no command."""
    amid_talk: bool = False
    replays: tuple[bool, ...] = ()
    """Whether the same was heard at each of a few other speeds."""
    ending: "Hypotheses | None" = None
    """The last words alone, if they clearly mean something else."""
