"""Which of a session's events are for other programs, and publishing them to an MQTT broker."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from ownwords.assistant.live.events import Event, Subscriber, log
from ownwords.devices import mqtt
from ownwords.frames import OwnwordsError

PAGE_EVENTS = frozenset({"level", "state", "device", "settings", "undoable", "learning", "acting", "steer"})
"""They are many, and say nothing about commands."""
DEFAULT_TOPIC = "ownwords"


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
