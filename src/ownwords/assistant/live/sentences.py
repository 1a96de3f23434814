"""A device's written sentences, as the user's language and settings leave them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ownwords.assistant.live.settings import LiveSettings
from ownwords.devices.device import Device
from ownwords.locale import ENGLISH, PSEUDO


@dataclass(frozen=True)
class Sentences:
    """Its `usual` ones can always be typed, even if only the `translated` ones are listened for."""

    usual: Mapping[str, Any] | None = None
    usual_heard: bool = True
    translated: Mapping[str, Any] | None = None
    translated_examples: tuple[str, ...] = ()

    @classmethod
    def of(cls, device: Device, settings: LiveSettings) -> Self:
        usual, spoken = device.grammar(), settings.spoken
        translated = {} if spoken.code in (ENGLISH, PSEUDO) else dict(device.grammar_in(spoken) or {})
        examples = translated.pop("examples", ())
        heard = settings.hears(str((usual or {}).get("language", spoken.code)))
        return cls(usual, heard, translated or None, tuple(examples) if settings.hears(spoken.code) else ())

    def examples(self, usual: Sequence[str]) -> Sequence[str]:
        """Only what would be heard is worth suggesting."""
        return list(self.translated_examples) or (usual if self.usual_heard else [])
