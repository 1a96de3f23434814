"""What an export holds beside the demonstrations. Only what is named here leaves, so no key does."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ownwords.assistant import voices
from ownwords.assistant.live.settings import SETTINGS_KEY, LiveSettings
from ownwords.audio.files import MAX_AUDIO_BYTES, audio_suffix
from ownwords.devices.buttons.editing import STATE_KEY as BUTTONS_KEY
from ownwords.devices.buttons.store import ButtonSet
from ownwords.frames import Frame, OwnwordsError
from ownwords.frames.errors import described
from ownwords.frames.naming import plain
from ownwords.frames.text import read_bytes, read_text
from ownwords.grammar import Addition
from ownwords.locale import Text
from ownwords.profile import Profile
from ownwords.profile.store import TextKind

FILE = "profile.json"


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class _Word(_Record):
    """`device` has its frame, if it means one. `source` is the digest of the recording that it came from."""

    meaning: dict[str, Any]
    confirmed: bool = True
    device: str | None = None
    source: str | None = None


class _StoredText(_Record):
    kind: TextKind
    text: str
    source: str | None = None


class _Voice(_Record):
    text: Text
    audio: Annotated[str, Field(pattern=r"^audio/voice-\d+\.\w+$")]


class Extras(_Record):
    words: list[_Word] = []
    texts: list[_StoredText] = []
    buttons: dict[str, Any] = {}
    voices: list[_Voice] = []
    settings: LiveSettings | None = None
    caution: Annotated[float, Field(ge=0, le=1)] | None = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json(read_text(folder / FILE)) if (folder / FILE).exists() else cls()
        except ValidationError as error:
            raise OwnwordsError(f"{FILE}: {described(error.errors()[0])}") from None
        except LookupError, TypeError:
            raise OwnwordsError(f"{FILE}: the text of a helper's recording is damaged") from None

    def store(self, profile: Profile, folder: Path, named: Callable[[str, Frame], Frame]) -> tuple[str, ...]:
        """What the profile already has stays as it is. Gives the names of the buttons that it still lacks."""
        ids: dict[str | None, int] = {each.digest: each.id for each in profile.demonstrations()}
        for word in self.words:
            meaning = Addition.from_json(word.meaning).to_json()
            if word.device and "frame" in meaning:
                meaning["frame"] = named(word.device, Frame(meaning["frame"])).name
            profile.add_word(meaning["phrase"], meaning, ids.get(word.source), word.confirmed)
        known = {(kind, text) for kind, text, _ in profile.sourced_texts()}
        for each in (each for each in self.texts if (each.kind, each.text) not in known):
            profile.add_texts(each.kind, [each.text], ids.get(each.source))
        for voice in (each for each in self.voices if voices.key_of(each.text) not in profile.voices()):
            voices.record(profile, voice.text, read_bytes(folder / voice.audio, MAX_AUDIO_BYTES))
        if self.settings:
            own = {name: value for name, value in profile.get(SETTINGS_KEY, {}).items() if value is not None}
            profile.set(SETTINGS_KEY, _changed(self.settings) | own)
        if self.caution is not None and profile.get("caution") is None:
            profile.set("caution", self.caution)
        return self._store_buttons(profile) if self.buttons else ()

    def _store_buttons(self, profile: Profile) -> tuple[str, ...]:
        try:
            given = ButtonSet.from_data(self.buttons).shareable()
            joined = ButtonSet.from_data(profile.get(BUTTONS_KEY, {})).joined(given)
        except AttributeError, LookupError, TypeError, ValueError:
            raise OwnwordsError(f"{FILE}: the buttons are damaged") from None
        profile.set(BUTTONS_KEY, joined.to_data())
        return tuple(name for name in given.removed.values() if not joined.named(name))


def files(profile: Profile) -> Iterator[tuple[str, bytes]]:
    """Each file's name and contents."""
    digests: dict[int | None, str] = {each.id: each.digest for each in profile.demonstrations()}
    kept = Extras(caution=profile.get("caution"))
    for word in profile.words():
        frame = word.meaning.get("frame")
        meaning = {**word.meaning, **({"frame": plain(frame)} if frame else {})}
        device, source = frame and profile.device_of(Frame(frame)), digests.get(word.demonstration)
        kept.words.append(_Word(meaning=meaning, confirmed=word.confirmed, device=device, source=source))
    for kind, text, demonstration in profile.sourced_texts():
        kept.texts.append(_StoredText(kind=kind, text=text, source=digests.get(demonstration)))
    for number, (key, text) in enumerate(profile.voices().items(), 1):
        audio = profile.voice(key)
        yield (name := f"audio/voice-{number}{audio_suffix(audio)}"), audio
        kept.voices.append(_Voice(text=text, audio=name))
    if (buttons := ButtonSet.from_data(profile.get(BUTTONS_KEY, {}))).buttons:
        kept.buttons = ButtonSet(buttons.buttons, buttons.used_ids, {}).shareable().to_data()
    if settings := profile.get(SETTINGS_KEY):
        kept.settings = LiveSettings().but(settings)
    if kept != Extras():
        yield FILE, kept.model_dump_json(indent=1, exclude_defaults=True).encode()


def _changed(settings: LiveSettings) -> dict[str, Any]:
    usual = asdict(LiveSettings())
    return {name: value for name, value in asdict(settings).items() if value != usual[name]}
