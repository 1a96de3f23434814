"""Where a session's events can go besides a page: the loudspeaker, and an MQTT broker."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import unquote

from ownwords.assistant.live.events import Event, Subscriber, log
from ownwords.audio.loudspeaker import speak
from ownwords.devices import mqtt
from ownwords.frames import OwnwordsError

PAGE_EVENTS = frozenset({"level", "state", "device", "settings", "undoable", "learning", "acting"})
"""They are many, and say nothing about commands."""
DEFAULT_TOPIC = "ownwords"


@contextmanager
def speaking(
    playing: Callable[[bool, str], None], report: Callable[[str | None], None]
) -> Iterator[Subscriber]:
    """Speaks each `say` event in turn. `playing` is told while it does, so that we do not hear ourselves.

    `report` is told why something could not be said, or None once it has been.
    """
    voice = ThreadPoolExecutor(1, "ownwords voice")

    def say(text: str) -> None:
        playing(True, text)
        try:
            speak(text)
        except OwnwordsError as error:
            report(str(error))
        else:
            report(None)
        finally:
            playing(False, text)

    def take(event: Event) -> None:
        if event["type"] == "say":
            voice.submit(say, event["text"])

    with voice:
        yield take


@contextmanager
def publishing(address: str) -> Iterator[Subscriber]:
    """Publishes each event to TOPIC/TYPE. While the broker is away they are dropped, and not sent late."""
    mqtt.check_topic(topic := unquote(mqtt.parse(address).path).strip("/") or DEFAULT_TOPIC)
    client = mqtt.client_for(address)
    try:
        mqtt.connect(client)
    except OwnwordsError as error:
        log.warning("Events cannot be published until the broker is back: %s.", error)
    client.on_disconnect = lambda *_: log.warning("The broker is away, so events are not published.")
    client.reconnect_delay_set(1, 5)
    client.loop_start()

    def take(event: Event) -> None:
        if event["type"] not in PAGE_EVENTS:
            client.publish(f"{topic}/{event['type']}", json.dumps(event))

    try:
        yield take
    finally:
        client.on_disconnect = None
        client.disconnect()
        client.loop_stop()
