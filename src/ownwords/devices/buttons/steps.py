"""What a button is made of. The profile, the page and the buttons file all hold this one form."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ownwords.devices import mqtt
from ownwords.devices.buttons import webhook
from ownwords.devices.computer.keys import parse_chords
from ownwords.devices.motion import TIME_LIMIT
from ownwords.devices.names import spoken
from ownwords.frames import Frame, OwnwordsError, Seconds
from ownwords.locale import msg

NAME = "my-buttons"
KINDS = ("say", "webhook", "keys", "type", "click", "mqtt", "run", "wait", "do", "toggle")
LISTS = ("steps", "alternate", "stop")
MAX_STEPS, MAX_TEXT, MAX_PHRASE_LENGTH = 50, 2000, 500
LONGEST_WAIT: Seconds = 3600
LONGEST_URGENT_WAIT: Seconds = 30
SHORTEST_MOTION: Seconds = 0.1
LONGEST_MOTION: Seconds = 600
RESERVED = frozenset({"yes", "no", "undo"})
"""These answer questions and take actions back, which a button must not get in the way of."""
HIDDEN = "***"


def name_words(name: str) -> str:
    """Two buttons have the same name if these are the same."""
    try:
        return spoken(name.strip()).lower()
    except ValueError as error:
        raise OwnwordsError(msg("{text:capital}.", text=error.args[0])) from None


def without_secrets(address: str) -> str:
    """A login, a path or a query may each be the password."""
    parts = urlsplit(address)
    host = parts.netloc.rpartition("@")[2]
    secret = host != parts.netloc or parts.path.strip("/") or parts.query or parts.fragment
    return f"{parts.scheme}://{host}/{HIDDEN}" if secret else address


def _passing(check: Callable[[str], object]) -> AfterValidator:
    def validate(text: str) -> str:
        try:
            check(text := text.strip())
        except OwnwordsError as error:
            raise ValueError(str(error)) from None
        return text

    return AfterValidator(validate)


def _seconds(least: Seconds, most: Seconds) -> BeforeValidator:
    def read(written: object) -> Seconds:
        with suppress(ValueError):  # the comma of 1,500 may be no decimal mark
            if least <= (seconds := float(re.sub(r",(?=\d\d?\s*$)", ".", str(written)))) <= most:
                return seconds
        raise ValueError(msg("Give a number of seconds from {least} to {most}.", least=least, most=most))

    return BeforeValidator(read)


def _check_name(name: str) -> None:
    if name_words(name) in RESERVED:
        raise OwnwordsError(
            msg(
                "“{name}” is already a command. Try a longer name, such as “say {word}”.",
                name=name,
                word=name.lower(),
            )
        )


def _check_phrase(phrase: str) -> None:
    if not 0 < len(phrase) <= MAX_PHRASE_LENGTH:
        raise OwnwordsError(
            msg(
                "A phrase needs some words, and can have at most {limit} characters.", limit=MAX_PHRASE_LENGTH
            )
        )


def _check_method(method: str) -> None:
    if method.upper() not in webhook.METHODS:
        raise OwnwordsError(f"A webhook's method must be {' or '.join(webhook.METHODS)}.")


type Text = Annotated[str, Field(max_length=MAX_TEXT, pattern=r"^[^\x00]*$")]
type WebhookAddress = Annotated[str, _passing(webhook.check)]


class _Form(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class DeviceAction(_Form):
    """An action of a device, and the sentence that it was `written` as, if it was."""

    device: Text
    frame: Text
    slots: dict[Text, Text] = {}
    written: Text | None = None

    @property
    def action(self) -> Frame:
        return Frame(self.frame, self.slots)


class Publication(_Form):
    broker: Annotated[Text, _passing(mqtt.parse), Field(repr=False)]
    topic: Annotated[Text, _passing(mqtt.check_topic)]
    payload: Text | None = None
    retain: bool = False


class Step(_Form):
    """It has one of KINDS. A sentence in `do` or `toggle` has no device until the step is stored."""

    say: Annotated[str, _passing(_check_phrase)] | None = None
    webhook: WebhookAddress | None = Field(None, repr=False)
    method: Annotated[str, _passing(_check_method), AfterValidator(str.upper)] = "POST"
    keys: Annotated[Text, _passing(parse_chords)] | None = None
    type: Annotated[Text, Field(min_length=1)] | None = None
    click: Literal["left", "double", "right", "middle"] | None = None
    mqtt: Publication | None = None
    run: Annotated[tuple[Text, ...], Field(min_length=1)] | None = Field(None, repr=False)
    wait: Annotated[float, _seconds(0, LONGEST_WAIT)] | None = None
    do: DeviceAction | None = None
    toggle: DeviceAction | None = None

    @model_validator(mode="before")
    @classmethod
    def _has_one_kind(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError("A step looks like {keys: right}.")
        if unknown := [key for key in data if key not in cls.model_fields]:
            raise ValueError(f"There is no step “{unknown[0]}”. The steps are {', '.join(KINDS)}.")
        if sum(data.get(kind) is not None for kind in KINDS) != 1:
            raise ValueError(f"A step needs exactly one of {', '.join(KINDS)}.")
        if "method" in data and "webhook" not in data:
            raise ValueError("Only a webhook has a method.")
        if isinstance(data.get("run"), str):
            raise ValueError("No shell is used, so write a list: [program, argument].")
        sentences = {kind: data[kind] for kind in ("do", "toggle") if isinstance(data.get(kind), str)}
        return data | {kind: {"device": "", "frame": "", "written": text} for kind, text in sentences.items()}

    @property
    def kind(self) -> str:
        return next(kind for kind in KINDS if getattr(self, kind) is not None)

    @property
    def target(self) -> DeviceAction | None:
        return self.do or self.toggle

    @property
    def address(self) -> str | None:
        return self.mqtt.broker if self.mqtt else self.webhook

    def at(self, address: str) -> Self:
        if self.mqtt:
            return self.model_copy(update={"mqtt": self.mqtt.model_copy(update={"broker": address})})
        return self.model_copy(update={"webhook": address})


type Steps = Annotated[tuple[Step, ...], Field(max_length=MAX_STEPS)]


class Definition(_Form):
    """Every second press takes the `alternate` steps, if there are any.

    With `stop` steps it is a movement, which lasts until a stop or for `limit` seconds.
    """

    name: Annotated[str, AfterValidator(lambda name: " ".join(name.split())), _passing(_check_name)]
    ask_first: bool = False
    urgent: bool = False
    steps: Steps = ()
    alternate: Steps = ()
    stop: Steps = ()
    limit: Annotated[float, _seconds(SHORTEST_MOTION, LONGEST_MOTION)] = TIME_LIMIT

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.steps:
            raise ValueError(msg("A button needs a phrase to speak, or some other step."))
        if self.urgent and self.stop:
            raise ValueError(msg("A movement cannot be urgent: its stop has to be able to overtake it."))
        if self.urgent and sum(step.wait or 0 for *_, step in self.placed_steps()) > LONGEST_URGENT_WAIT:
            raise ValueError(
                msg(
                    "Nothing interrupts an urgent button, so it can wait {seconds} s at most.",
                    seconds=LONGEST_URGENT_WAIT,
                )
            )
        return self

    def placed_steps(self) -> Iterator[tuple[str, int, Step]]:
        """Each step, with its list and its index there."""
        return ((key, index, step) for key in LISTS for index, step in enumerate(getattr(self, key)))

    def with_steps(self, change: Callable[[str, int, Step], Step]) -> Self:
        """With each step replaced by what `change` makes of it and its place."""
        lists: dict[str, list[Step]] = {key: [] for key in LISTS}
        for key, index, step in self.placed_steps():
            lists[key].append(change(key, index, step))
        return self.model_copy(update={key: tuple(steps) for key, steps in lists.items()})


class Button(Definition):
    """`id` is the frame's name. It outlasts renames, so demonstrations follow it."""

    id: str

    @property
    def frame(self) -> Frame:
        return Frame(self.id)
