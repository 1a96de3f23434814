"""The names of keys, which can be checked with no screen attached."""

import difflib
import re

from ownwords.frames import OwnwordsError
from ownwords.locale import msg, sentences

_SAME = "ctrl shift alt enter space tab backspace delete insert home end up down left right menu"
NAMED = (
    {name: name for name in [*_SAME.split(), *(f"f{number}" for number in range(1, 21))]}
    | {name: name for name in ("page_up", "page_down", "caps_lock", "print_screen", "alt_gr", "esc", "cmd")}
    | {"escape": "esc", "return": "enter", "control": "ctrl", "del": "delete", "super": "cmd", "win": "cmd"}
    | {"pageup": "page_up", "pagedown": "page_down", "plus": "+", "mute": "media_volume_mute"}
    | {name: f"media_{name}" for name in ("volume_up", "volume_down", "play_pause", "next", "previous")}
)
"""Each name that may be written, and pynput's."""


def parse_chords(text: str) -> list[list[str]]:
    """`ctrl+a delete` is two chords, pressed in turn. Each key is a character or a name of pynput's."""
    chords = [chord.split("+") for chord in re.sub(r"\s*\+\s*", "+", text.lower()).split()]
    if not chords:
        raise OwnwordsError(msg("Name a key, such as right or ctrl+s."))
    return [[_key(name) for name in chord] for chord in chords]


def _key(name: str) -> str:
    if len(name) == 1 and name.isprintable():
        return name
    if (known := NAMED.get(name.replace("-", "_"))) is not None:
        return known
    like = difflib.get_close_matches(name or "plus", NAMED, n=1)
    guesses = (msg("Did you mean {name}?", name=each) for each in like)
    raise OwnwordsError(sentences(msg("There is no key “{name}”.", name=name), *guesses))
