"""Carry out what the page asks for. No call waits for an action to end: its outcome comes as an event."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import cast

from ownwords.assistant.live import Session
from ownwords.devices import homeassistant
from ownwords.devices.buttons import Buttons
from ownwords.devices.buttons.steps import LISTS, NAME
from ownwords.devices.buttons.store import definition_from
from ownwords.devices.house import House
from ownwords.devices.loading import is_name_taken
from ownwords.frames import OwnwordsError
from ownwords.locale import msg
from ownwords.web import messages as m

HOUSE = "house"


def carry_out(session: Session, command: m.Command, keep_house: bool) -> None:
    """A real home takes the place of the pretend house, which has the same sentences, unless `keep_house`."""
    match command:
        case m.Simple(type="undo"):
            session.undo(wait=False)
        case m.Simple(type="sleep"):
            session.sleep()
        case m.Simple(type="wake"):
            session.wake()
        case m.Simple(type="skip_prompt"):
            session.skip_prompt()
        case m.Simple(type="stop_guide"):
            session.stop_guide()
        case m.Typed(type="type"):
            session.type(command.text, wait=False)
        case m.Typed(type="unlearn_word"):
            session.unlearn_word(command.text)
        case m.AboutAction(type="act"):
            session.act(command.action, device=command.device, wait=False)
        case m.AboutAction(type="teach"):
            session.teach(command.action, device=command.device)
        case m.Answer():
            session.answer(command.id, command.choice, wait=False)
        case m.Unlearn():
            session.unlearn(command.id)
        case m.AboutDevice(type="guide"):
            session.guide(command.device)
        case m.AboutDevice(type="focus"):
            session.focus(command.device)
        case m.Configure():
            session.configure(**command.model_dump(exclude={"type", "ref"}, exclude_none=True))
        case m.SaveButton():
            _save_button(session, command)
        case m.RemoveButton():
            with _buttons(session) as buttons:
                buttons.remove(command.id)
        case m.ConfigureHome():
            with session.device(homeassistant.NAME) as home:
                cast(homeassistant.HomeAssistant, home).configure(command.area, command.trusted)
        case m.ConnectHome():
            _connect_home(session, command)
            if not keep_house and isinstance(session.devices.get(HOUSE), House):
                _drop(session, HOUSE)
        case m.ForgetHome():
            _forget_home(session)


@contextmanager
def _buttons(session: Session) -> Iterator[Buttons]:
    with session.device(NAME) as device:
        yield cast(Buttons, device)


def _save_button(session: Session, form: m.SaveButton) -> None:
    with _buttons(session) as buttons:
        kept = list(buttons.button(form.id).placed_steps()) if form.id else []

        def step(sent: Mapping[str, object]) -> Mapping[str, object]:
            if "run" in sent:
                raise OwnwordsError(
                    msg("A step that runs a program can be added only with `ownwords buttons import`.")
                )
            old = (each for key, index, each in kept if sent == {"keep": [key, index]})
            return next((each.model_dump(exclude_defaults=True) for each in old), sent)

        fields = form.model_dump(include={"name", "limit", "ask_first", "urgent"}, exclude_none=True)
        lists = {key: [*map(step, getattr(form, key))] for key in LISTS}
        buttons.save(definition_from(fields | lists), form.id, form.restore)


def _connect_home(session: Session, form: m.ConnectHome) -> None:
    profile, token = session.assistant.profile, form.token.get_secret_value()
    device = homeassistant.set_up(profile, form.address, token, area=form.area or None)
    _drop(session, homeassistant.NAME)
    session.add_device(device)


def _forget_home(session: Session) -> None:
    profile = session.assistant.profile
    _drop(session, homeassistant.NAME)
    homeassistant.forget(profile)
    if HOUSE not in session.devices and not is_name_taken(profile, house := House(profile)):
        session.add_device(house)


def _drop(session: Session, device: str) -> None:
    if device in session.devices:
        session.remove_device(device)
