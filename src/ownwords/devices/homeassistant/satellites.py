"""What Home Assistant can tell of, and say through, its voice satellites."""

from ownwords.devices.homeassistant.connection import RefusedError
from ownwords.devices.homeassistant.link import Link

ANNOUNCES, CONVERSES = 1, 2
"""Bits of a satellite's `supported_features`."""


def vouches_for(link: Link, conversation: str, text: str) -> bool:
    """Whether Home Assistant is waiting at this moment for the reply to `text`, in this conversation.

    Wyoming has no authentication, so this is how a request is known to be Home Assistant's: nobody else has a
    conversation's id. Only an administrator may ask, and older versions cannot say.
    """
    if not link.admin:
        return False
    try:
        log = link.ready().first_event("conversation/chat_log/subscribe", conversation_id=conversation)
    except RefusedError:
        return False
    last = log["data"]["content"][-1] if log else {}
    return (last.get("role"), last.get("content")) == ("user", text)


def say(link: Link, satellite: str, text: str, listen: bool) -> None:
    """Have a satellite speak, and perhaps `listen` for the answer, as far as it is able."""
    connection = link.ready()  # first, so that we have been told if its last turn has just ended
    state = link.states.get(satellite)
    if state is None or state["state"] in ("listening", "processing"):  # it would cut the user off
        return
    features = state["attributes"].get("supported_features", 0)
    if listen and features & CONVERSES:
        service, field = "start_conversation", "start_message"
    elif features & ANNOUNCES:
        service, field = "announce", "message"
    else:
        return
    data = {"entity_id": satellite, field: text, "preannounce": False}
    connection.ask("call_service", domain="assist_satellite", service=service, service_data=data)
