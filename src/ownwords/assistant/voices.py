"""Prompts and phrases that a helper has recorded, to be played in place of the synthetic voice.

A recording goes with a message's id and arguments, so it may be in a language that we do not have.
"""

import hashlib
import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ownwords.assistant.transfer import check_sound
from ownwords.audio.files import decode_audio, encode_audio
from ownwords.audio.trim import trim
from ownwords.frames import Seconds
from ownwords.locale import Message, to_data
from ownwords.profile import Profile

LONGEST: Seconds = 25.0
"""Less than the listener will ignore its microphone for."""
BLANK = "…"
"""Stands for the action in a prompt that is recorded once for all of them."""
_JOINED = "{first} {second}"
"""The id of what `sentences` makes."""


class Part(NamedTuple):
    text: str
    recording: str | None


def key_of(text: str) -> str:
    return hashlib.sha256(json.dumps(to_data(text), sort_keys=True).encode()).hexdigest()[:16]


def record(profile: Profile, text: str, audio: bytes) -> None:
    """`audio` is a file in any format. Its silence is cut, since the user is not heard while it plays."""
    check_sound(samples := decode_audio(audio, "the recording", LONGEST))
    profile.set_voice(key_of(text), to_data(text), encode_audio(trim(samples).samples))


def parts(text: str, recorded: Collection[str]) -> Iterator[Part]:
    """A sentence whole, or else its prompt and its action in turn, if either has been recorded."""
    if (key := key_of(text)) in recorded:
        yield Part(text, key)
        return
    pieces = [part for piece in _pieces(text) for part in parts(piece, recorded)]
    yield from pieces if any(part.recording for part in pieces) else [Part(text, None)]


def _pieces(text: str) -> list[str]:
    if not isinstance(text, Message):
        return []
    if text.id == _JOINED:
        return [each for each in text.arguments.values() if isinstance(each, str)]
    if not isinstance(label := text.arguments.get("label"), str) or label == BLANK:
        return []
    prompt = Message(text.id, text.plural, {**text.arguments, "label": BLANK})
    return [label, prompt] if text.id.lstrip("“").startswith("{label}") else [prompt, label]
