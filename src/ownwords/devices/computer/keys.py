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
_KEYSYMS = {
    **{"shift": 0xFFE1, "ctrl": 0xFFE3, "caps_lock": 0xFFE5, "alt": 0xFFE9, "cmd": 0xFFEB, "alt_gr": 0xFE03},
    **{"space": 0x20, "backspace": 0xFF08, "tab": 0xFF09, "enter": 0xFF0D, "esc": 0xFF1B, "delete": 0xFFFF},
    **{"home": 0xFF50, "left": 0xFF51, "up": 0xFF52, "right": 0xFF53, "down": 0xFF54, "end": 0xFF57},
    **{"page_up": 0xFF55, "page_down": 0xFF56, "print_screen": 0xFF61, "insert": 0xFF63, "menu": 0xFF67},
    **{"media_volume_down": 0x1008FF11, "media_volume_mute": 0x1008FF12, "media_volume_up": 0x1008FF13},
    **{"media_play_pause": 0x1008FF14, "media_previous": 0x1008FF16, "media_next": 0x1008FF17},
    **{f"f{number}": 0xFFBD + number for number in range(1, 21)},
}
_UNICODE_KEYSYMS = 0x1000000


def parse_chords(text: str) -> list[list[str]]:
    """`ctrl+a delete` is two chords, pressed in turn. Each key is a character or a name of pynput's."""
    chords = [chord.split("+") for chord in re.sub(r"\s*\+\s*", "+", text.lower()).split()]
    if not chords:
        raise OwnwordsError(msg("Name a key, such as right or ctrl+s."))
    return [[_key(name) for name in chord] for chord in chords]


def keysym(name: str) -> int:
    """The number by which X11 and Wayland know a key."""
    if len(name) > 1:
        return _KEYSYMS[name]
    return ord(name) if ord(name) < 0x100 else _UNICODE_KEYSYMS + ord(name)


def _key(name: str) -> str:
    if len(name) == 1 and name.isprintable():
        return name
    if (known := NAMED.get(name.replace("-", "_"))) is not None:
        return known
    like = difflib.get_close_matches(name or "plus", NAMED, n=1)
    guesses = (msg("Did you mean {name}?", name=each) for each in like)
    raise OwnwordsError(sentences(msg("There is no key “{name}”.", name=name), *guesses))
