"""What came of one command."""

from dataclasses import dataclass
from typing import Any

from ownwords.decision.confidence import Source
from ownwords.frames import Frame, Hearing, Status
from ownwords.frames.documents import frame_to_data
from ownwords.frames.naming import plain_frame
from ownwords.personal.tagging import iob_tags
from ownwords.whisper import Speech


@dataclass(frozen=True)
class Result:
    """The joint `hearing` and what to do about it, with what each recogniser that ran heard by itself.

    `speech` can be handed to `Assistant.demonstrate`, which then need not encode the clip again.
    `device` is the one that has the best guess's frame, if the profile has any.
    """

    hearing: Hearing
    status: Status
    source: Source | None = None
    personal: Hearing | None = None
    grammar: Hearing | None = None
    speech: Speech | None = None
    device: str | None = None

    @property
    def frame(self) -> Frame | None:
        """The best guess, whatever the status."""
        return self.hearing.readings[0].frame if self.hearing.readings else None

    @property
    def confidence(self) -> float:
        return self.hearing.readings[0].confidence if self.hearing.readings else 0.0

    def to_json(self) -> dict[str, Any]:
        hearing = self.hearing
        return {
            "status": self.status.value,
            **(frame_to_data(plain_frame(self.frame)) if self.frame else {"frame": None, "slots": {}}),
            "confidence": _rounded(self.confidence),
            "alternatives": [
                frame_to_data(plain_frame(other.frame)) | {"confidence": _rounded(other.confidence)}
                for other in hearing.readings[1:]
            ],
            "words": [
                {
                    "start": _rounded(w.start),
                    "end": _rounded(w.end),
                    "slot": w.slot,
                    "value": w.value,
                    "tag": tag,
                }
                for w, tag in zip(hearing.words, iob_tags(hearing.words), strict=True)
            ],
            "text": hearing.text,
            "unknown_words": [
                {"text": w.text, "confidence": _rounded(w.confidence)} for w in hearing.unknown_words
            ],
            "source": self.source,
            "device": self.device,
        }


def _rounded(number: float) -> float:
    return round(float(number), 4)
