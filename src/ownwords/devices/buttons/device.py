"""The user's own buttons as a device."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, count
from typing import Any

from ownwords.devices.buttons import webhook
from ownwords.devices.device import Device, Outcome
from ownwords.devices.templates import spoken
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.profile import Profile

STATE_KEY = "my-buttons.buttons"
MAX_BUTTONS = 200
MAX_PHRASE_LENGTH = 500
RESERVED = frozenset({"yes", "no", "undo"})
"""These answer questions and take actions back, which a button must not get in the way of."""


@dataclass(frozen=True)
class Button:
    """`id` is the frame's name. It outlasts renames and is never used again, so demonstrations follow it."""

    id: str
    name: str
    phrase: str | None = None
    url: str | None = field(default=None, repr=False)
    method: str = "POST"
    ask_first: bool = False
    urgent: bool = False

    @property
    def frame(self) -> Frame:
        return Frame(self.id)


class Buttons(Device):
    """Buttons that are added, changed and removed while the app runs, and kept in the profile."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._show({})
        self.refresh()

    def refresh(self) -> None:
        with self._profile.transaction(writing=False):
            saved = self._profile.get(STATE_KEY, {})
            self._used_ids: set[str] = set(saved.get("used_ids", ()))
            buttons = {entry["id"]: Button(**entry) for entry in saved.get("buttons", ())}
            if buttons == self._buttons:
                return
            self._show(buttons)
        self.changed()

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """An edit starts from what the profile holds, which another program may have changed."""
        with self._profile.transaction():
            self.refresh()
            yield
        self.changed()

    def add(
        self,
        name: str,
        phrase: str | None = None,
        url: str | None = None,
        method: str = "POST",
        ask_first: bool = False,
        urgent: bool = False,
    ) -> Button:
        """Make a button that speaks `phrase`, calls `url`, or does both."""
        with self._editing():
            if len(self._buttons) >= MAX_BUTTONS:
                raise OwnwordsError(f"There can be at most {MAX_BUTTONS} buttons.")
            stem = "button_" + re.sub(r"[\s'-]+", "_", _words(name))
            ids = chain([stem], (f"{stem}_{number}" for number in count(2)))
            unused = next(id for id in ids if id not in self._used_ids)
            return self._put(Button(unused, name, phrase, url, method, ask_first, urgent))

    def edit(
        self,
        id: str,
        name: str | None = None,
        phrase: str | None = None,
        url: str | None = None,
        method: str | None = None,
        ask_first: bool | None = None,
        urgent: bool | None = None,
    ) -> Button:
        """Change what is given. An empty `phrase` or `url` removes it."""
        given = {
            "name": name,
            "phrase": phrase,
            "url": url,
            "method": method,
            "ask_first": ask_first,
            "urgent": urgent,
        }
        changes: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        with self._editing():
            return self._put(replace(self._button(id), **changes))

    def remove(self, id: str) -> None:
        with self._editing():
            gone = self._button(id)
            self._save({key: button for key, button in self._buttons.items() if button is not gone})

    def perform(self, frame: Frame) -> Outcome:
        button = self._button(frame.name)
        if not button.url:
            return Outcome(button.phrase or "", speak=True)
        if button.phrase and self.on_say:
            self.on_say(button.phrase)  # a call for help does not wait for the network
        try:
            webhook.call(button.url, button.method, button.name)
        except OwnwordsError as error:
            failure = f"The webhook for “{button.name}” failed: {error}."
            if not button.phrase:
                raise OwnwordsError(failure) from None
            return Outcome(f"{button.phrase.rstrip('.')}. {failure}", speak=True, failed=True)
        if button.phrase:
            return Outcome(button.phrase, speak=self.on_say is None)
        return Outcome(f"Sent “{button.name}”.")

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        return (frame,) if frame.name in self._buttons else ()

    def why_not(self, frame: Frame) -> str:
        return "That button has been removed."

    def describe(self, frame: Frame) -> str:
        return button.name if (button := self._buttons.get(frame.name)) else super().describe(frame)

    def is_risky(self, frame: Frame) -> bool:
        return (button := self._buttons.get(frame.name)) is not None and button.ask_first

    def is_urgent(self, frame: Frame) -> bool:
        return (button := self._buttons.get(frame.name)) is not None and button.urgent

    def grammar(self) -> Mapping[str, Any] | None:
        return self._grammar

    def view(self) -> Mapping[str, Any]:
        return {
            "buttons": [
                {
                    "id": button.id,
                    "name": button.name,
                    "phrase": button.phrase,
                    "webhook": webhook.parse(button.url).hostname if button.url else None,
                    "method": button.method,
                    "ask_first": button.ask_first,
                    "urgent": button.urgent,
                    "action": self.offer(button.frame),
                }
                for button in self._buttons.values()
            ]
        }

    def _button(self, id: str) -> Button:
        if (button := self._buttons.get(id)) is None:
            raise OwnwordsError("There is no such button. It may have been removed.")
        return button

    def _put(self, button: Button) -> Button:
        button = _checked(button)
        for other in self._buttons.values():
            if other.id != button.id and _words(other.name) == _words(button.name):
                raise OwnwordsError(f"There is already a button called “{other.name}”.")
        self._save(self._buttons | {button.id: button})
        return button

    def _save(self, buttons: dict[str, Button]) -> None:
        used = self._used_ids | buttons.keys()
        self._profile.set(STATE_KEY, {"buttons": [*map(asdict, buttons.values())], "used_ids": sorted(used)})
        self._used_ids = used
        self._show(buttons)

    def _show(self, buttons: dict[str, Button]) -> None:
        self._buttons = buttons
        self.schema = Schema("my-buttons", {}, {id: {} for id in buttons})
        intents = {
            id: {"data": [{"sentences": [f"[please] {spoken(button.name)} [please]"]}]}
            for id, button in buttons.items()
        }
        self._grammar = {"language": "en", "intents": intents} if intents else None


def _words(name: str) -> str:
    try:
        return spoken(name.strip()).lower()
    except ValueError as error:
        raise OwnwordsError(f"{str(error).capitalize()}.") from None


def _checked(button: Button) -> Button:
    """The button with its text tidied, or an OwnwordsError that says what to change."""
    name, phrase = (" ".join(text.split()) for text in (button.name, button.phrase or ""))
    url, method = (button.url or "").strip(), button.method.upper()
    if _words(name) in RESERVED:
        raise OwnwordsError(
            f"“{name}” is already a command. Try a longer name, such as “say {name.lower()}”."
        )
    if not phrase and not url:
        raise OwnwordsError("A button needs a phrase to speak or a webhook to call.")
    if len(phrase) > MAX_PHRASE_LENGTH:
        raise OwnwordsError(f"A phrase can have at most {MAX_PHRASE_LENGTH} characters.")
    if method not in webhook.METHODS:
        raise OwnwordsError(f"A webhook's method must be {' or '.join(webhook.METHODS)}.")
    if url:
        webhook.parse(url)
    return replace(button, name=name, phrase=phrase or None, url=url or None, method=method)
