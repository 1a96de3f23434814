"""Publishing to an MQTT broker. Its address may hold a password, so no message ever repeats it."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, unquote, urlsplit

from ownwords.devices.threads import in_background
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg

if TYPE_CHECKING:
    from paho.mqtt.client import Client

TIME_LIMIT: Seconds = 5
PORTS = {"mqtt": 1883, "mqtts": 8883}
_POLL: Seconds = 0.05


def parse(broker: str) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(broker)
        if parts.scheme in PORTS and (parts.hostname or "").encode("idna") and parts.port != 0:
            return parts
    raise OwnwordsError(
        msg("A broker's address must look like mqtt://192.168.1.5:1883, or start with mqtts://.")
    )


def check_topic(topic: str) -> None:
    if not topic or not topic.isprintable() or {"+", "#"} & set(topic):
        raise OwnwordsError(msg("A topic must be one line of text, without + or #."))


def client_for(broker: str, time_limit: Seconds = TIME_LIMIT) -> Client:
    """A client that connects on `connect`, or when its loop is started."""
    from paho.mqtt.client import Client
    from paho.mqtt.enums import CallbackAPIVersion

    parts, client = parse(broker), Client(CallbackAPIVersion.VERSION2)
    client.connect_timeout = time_limit
    if parts.username is not None:
        client.username_pw_set(unquote(parts.username), parts.password and unquote(parts.password))
    if parts.scheme == "mqtts":
        client.tls_set()
    # The keep-alive time also limits the TLS handshake.
    client.connect_async(parts.hostname or "", parts.port or PORTS[parts.scheme], math.ceil(time_limit))
    return client


def connect(client: Client) -> None:
    """Raise OwnwordsError unless the broker accepts us within the client's time limit."""
    refusals: list[str] = []
    client.on_connect = lambda _c, _u, _f, reason, _p: refusals.extend([str(reason)] * reason.is_failure)
    deadline = time.monotonic() + client.connect_timeout
    try:
        # A socket's timeout does not cover looking up the broker's name.
        in_background("broker", client.reconnect).result(client.connect_timeout)
        _run_until(client.is_connected, client, deadline)
    except TimeoutError:
        raise _late(client) from None
    except OSError:
        raise OwnwordsError(msg("it could not be reached")) from None
    except OwnwordsError as error:
        raise OwnwordsError(
            msg("it refused us ({cause})", cause=refusals[0].lower()) if refusals else error
        ) from None
    finally:
        client.on_connect = None


def publish(broker: str, topic: str, payload: str, retain: bool, time_limit: Seconds = TIME_LIMIT) -> None:
    """Send one message, and raise OwnwordsError unless the broker acknowledges it within the time limit."""
    client, deadline = client_for(broker, time_limit), time.monotonic() + time_limit
    acknowledged: list[object] = []
    client.on_publish = lambda *told: acknowledged.append(told)
    try:
        connect(client)
        client.publish(topic, payload, qos=1, retain=retain)
        _run_until(lambda: bool(acknowledged), client, deadline)
    finally:
        client.disconnect()


def _late(client: Client) -> OwnwordsError:
    return OwnwordsError(msg("it did not answer within {seconds} seconds", seconds=client.connect_timeout))


def _run_until(done: Callable[[], bool], client: Client, deadline: float) -> None:
    while not done():
        failed = client.loop(_POLL)
        if time.monotonic() >= deadline:
            raise _late(client)
        if failed:
            raise OwnwordsError(msg("it hung up"))
