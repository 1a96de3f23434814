"""Everything that the page may ask for over its WebSocket. Audio travels beside these, as binary messages."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, SecretStr, TypeAdapter, ValidationError

from ownwords.frames import Frame, OwnwordsError
from ownwords.frames.errors import described

MAX_MESSAGE_BYTES = 64 * 1024
"""Room for the page's 40 ms blocks of audio at 384 kHz."""
MAX_TEXT = 2000

type Text = Annotated[str, Field(max_length=MAX_TEXT)]
type Id = Annotated[int, Field(ge=0, lt=2**53)]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    ref: Id | None = None
    """If given, it comes back in a `done` event, with the error if there was one."""


class Capturing(_Message):
    """The page has a microphone, which sends mono 32-bit floats at `rate`; or has none any more."""

    type: Literal["microphone"]
    rate: Annotated[int, Field(ge=8_000, le=384_000)] | None
    take_over: bool = False


class Playing(_Message):
    """The page is making a sound, in which there are no words but `text`, if that is given."""

    type: Literal["playing"]
    playing: bool
    text: Text | None = None


class Signal(_Message):
    """What must not wait behind any command."""

    type: Literal["ping", "press"]


class Simple(_Message):
    type: Literal["undo", "sleep", "wake", "skip_prompt", "stop_guide", "unpair"]


class Typed(_Message):
    type: Literal["type", "unlearn_word"]
    text: Text


class AboutAction(_Message):
    type: Literal["act", "teach"]
    frame: Text
    slots: dict[Text, Text] = {}
    device: Text | None = None

    @property
    def action(self) -> Frame:
        return Frame(self.frame, self.slots)


class Answer(_Message):
    type: Literal["answer"]
    id: Id
    choice: Id | None


class Unlearn(_Message):
    type: Literal["unlearn"]
    id: Id


class AboutDevice(_Message):
    type: Literal["guide", "focus"]
    device: Text | None = None


class Configure(_Message):
    type: Literal["configure"]
    language: Text | None = None
    sentences: Text | None = None
    caution: float | None = None
    pause: float | None = None
    hands_free: bool | None = None
    speak_replies: bool | None = None
    teach_by_doing: bool | None = None
    only_my_voice: bool | None = None


class SaveButton(_Message):
    """A new button, or a change to the one with `id`. A step `{"keep": ["stop", 0]}` is one that it has."""

    type: Literal["save_button"]
    id: Text | None = None
    name: Text
    steps: list[dict[Text, JsonValue]] = []
    alternate: list[dict[Text, JsonValue]] = []
    stop: list[dict[Text, JsonValue]] = []
    limit: float | None = None
    ask_first: bool = False
    urgent: bool = False
    restore: bool = False


class RemoveButton(_Message):
    type: Literal["remove_button"]
    id: Text


class ConnectHome(_Message):
    type: Literal["connect_home"]
    address: Text
    token: Annotated[SecretStr, Field(max_length=MAX_TEXT)]
    area: Text = ""


class ForgetHome(_Message):
    type: Literal["forget_home"]


class ConfigureHome(_Message):
    """The microphone's `area`, which "" clears, and which unfamiliar things are `trusted`, by id."""

    type: Literal["configure_home"]
    area: Text | None = None
    trusted: dict[Text, bool] = {}


SetUp = SaveButton | RemoveButton | ConnectHome | ForgetHome | ConfigureHome | Unlearn | Configure
"""What may wait for a device, the network or the disk."""
Command = Simple | Typed | AboutAction | Answer | AboutDevice | SetUp
Message = Capturing | Playing | Signal | Command

_READER: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def is_by_hand(message: Message) -> bool:
    """Whether someone pressed something to send it. The page sends the others by itself."""
    return message.type not in ("microphone", "playing", "ping", "focus")


def read_message(text: str) -> Message:
    try:
        return _READER.validate_json(text)
    except ValidationError as error:
        # pydantic's own text quotes the input, which may hold a token.
        fault = described(error.errors(include_input=False)[0])
        raise OwnwordsError(f"the page sent something unusable ({fault})") from None
