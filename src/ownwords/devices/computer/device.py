"""The keyboard and pointer as a device."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from threading import RLock
from typing import Any

from ownwords.devices.computer.desktop import DESKTOP, Desktop
from ownwords.devices.computer.wording import KEY_NAMES, LABELS
from ownwords.devices.device import Device, Outcome
from ownwords.devices.motion import TIME_LIMIT, Motion
from ownwords.devices.recent import Clock
from ownwords.frames import Frame, OwnwordsError, Schema, Seconds
from ownwords.locale import msg

DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
KEYS = {
    **{key: key for key in ("enter", "space", "tab", "escape", "backspace", "delete", "home", "end")},
    **{f"{direction} arrow": direction for direction in DIRECTIONS},
    **{key: key.replace(" ", "_") for key in ("page up", "page down", "volume up", "volume down")},
    "shift tab": "shift+tab",
    "play": "play_pause",
}
KEY = "press_key"
DRAG, DROP, STOP = Frame("start_dragging"), Frame("drop"), Frame("stop_pointer")

SLOW, FAST, GATHERING = 30.0, 240.0, 100.0
"""Pixels a second, and their gain each second. A slow glide goes 30 px while its user says a word."""
SLOW_FOR: Seconds = 3.0
NUDGE_PIXELS = 15
NOTCHES_A_SECOND = 2.0
LONGEST_DRAG: Seconds = 120.0
"""Time for several glides."""

_SENTENCES = {
    **{f"pointer_{way}": f"[move [the]] (mouse|pointer) {way}" for way in DIRECTIONS},
    STOP.name: "stop [the] (mouse|pointer|scrolling)",
    "left_click": "[left] click",
    "double_click": "double click",
    "right_click": "right click",
    **{f"{verb}_{way}": f"{verb} {way}" for verb in ("scroll", "nudge") for way in DIRECTIONS},
    DRAG.name: "start dragging",
    DROP.name: "drop [it]",
    KEY: "press [the] {computer_key:key} [key]",
}
"""Only keys have a slot. A lone sound taught for "pointer right" must not be learnt as the word "right"."""


def glided(seconds: Seconds) -> float:
    """Pixels. It starts slowly, so that a short glide is exact, and then gathers speed."""
    since = max(0.0, seconds - SLOW_FOR)
    gathering = min(since, (FAST - SLOW) / GATHERING)
    return SLOW * seconds + GATHERING * gathering**2 / 2 + (FAST - SLOW) * (since - gathering)


def scrolled(seconds: Seconds) -> float:
    """Notches of the wheel, the first at once."""
    return 1 + NOTCHES_A_SECOND * seconds


@dataclass
class _Travel:
    """A glide or scroll, of which `sent` units have been passed to `send`."""

    send: Callable[[int, int], None]
    distance: Callable[[Seconds], float]
    direction: tuple[int, int]
    motion: Motion
    sent: int = 0

    def catch_up(self) -> None:
        if owed := int(self.distance(self.motion.elapsed)) - self.sent:
            self.sent += owed
            self.send(self.direction[0] * owed, self.direction[1] * owed)


class Computer(Device):
    """Its replies are empty: the user sees what happens, and a spoken reply would drown their "stop"."""

    schema = Schema(
        "computer", {"key": tuple(KEYS)}, {name: {} for name in _SENTENCES} | {KEY: {"key": "key"}}
    )
    takes_turns = True

    def __init__(self, desktop: Desktop = DESKTOP, clock: Clock = time.monotonic) -> None:
        self._desktop, self._clock, self._lock = desktop, clock, RLock()
        self._travel: _Travel | None = None
        self._drag: Motion | None = None

    def perform(self, frame: Frame) -> Outcome:
        """Anything ends a glide. A stop ends a drag only once the pointer is at rest."""
        with self._lock:
            travelled, dragging = self._travel is not None, self._drag is not None
            self._rest()
            first, _, second = frame.name.partition("_")
            if first in ("pointer", "scroll"):
                self._set_off(DIRECTIONS[second], glides=first == "pointer")
            elif first == "nudge":
                right, down = DIRECTIONS[second]
                self._desktop.move(right * NUDGE_PIXELS, down * NUDGE_PIXELS)
            elif frame.name == KEY:
                self._desktop.press(KEYS[frame.slots["key"]])
            elif second == "click" and not dragging:
                self._desktop.click(first)
            elif frame == DRAG and not dragging:
                self._desktop.hold(True)
                self._drag = Motion(LONGEST_DRAG, self._expire, clock=self._clock)
            elif not (frame == STOP and travelled):
                self._drop()
        return Outcome("")

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        if frame in (STOP, DROP):
            return (frame,) if (self.moving() if frame == STOP else self._drag) else ()
        whole = [Frame(KEY, {"key": key}) for key in KEYS] if frame.name == KEY else [Frame(frame.name)]
        return tuple(action for action in whole if frame.fits(action))

    def why_not(self, frame: Frame) -> str:
        reasons = {STOP: msg("The pointer is not moving."), DROP: msg("Nothing is being dragged.")}
        return reasons.get(frame) or super().why_not(frame)

    def describe(self, frame: Frame) -> str:
        key = frame.slots.get("key")
        return msg("Press {key}", key=self.name_of("key", key)) if key else LABELS[frame.name]

    def name_of(self, kind: str, value: str) -> str:
        return KEY_NAMES.get(value, value)

    def name_of_frame(self, name: str) -> str:
        return LABELS[name]

    def name_of_slot(self, slot: str) -> str:
        return msg("key")

    def moving(self) -> tuple[Frame, ...]:
        return (STOP,) if self._travel or self._drag else ()

    def adjusted(self, frame: Frame, up: bool) -> None:
        """Up is a direction here, and not an amount."""

    def grammar(self) -> Mapping[str, Any]:
        intents = {name: {"data": [{"sentences": [said]}]} for name, said in _SENTENCES.items()}
        return {"language": "en", "intents": intents, "lists": {"computer_key": {"values": list(KEYS)}}}

    def halt(self) -> None:
        with self._lock:
            try:
                self._rest()
            finally:
                self._drop()

    def _set_off(self, direction: tuple[int, int], glides: bool) -> None:
        self._desktop.connect()
        way = (self._desktop.move, glided) if glides else (self._desktop.scroll, scrolled)
        motion = Motion(TIME_LIMIT, self._expire, self._advance, self._clock)
        self._travel = _Travel(*way, direction, motion)

    def _advance(self, motion: Motion) -> None:
        with self._lock:
            if self._travel and self._travel.motion is motion:
                try:
                    self._travel.catch_up()
                except OwnwordsError as error:
                    self._travel = None
                    motion.cancel()
                    self.failed(error)

    def _expire(self, motion: Motion) -> None:
        with self._lock:
            try:
                if motion is self._drag:
                    self._drop()
                elif self._travel and self._travel.motion is motion:
                    self._rest()
            except OwnwordsError as error:
                self.failed(error)

    def _rest(self) -> None:
        if travel := self._travel:
            travel.motion.cancel()
            try:
                travel.catch_up()
            finally:
                self._travel = None

    def _drop(self) -> None:
        drag, self._drag = self._drag, None
        if drag:
            drag.cancel()
            self._desktop.hold(False)
