"""The service on a home network: a namespace of its own, so that nothing is announced to anyone."""

import shutil
import subprocess
import sys

import pytest

NETWORK = (
    "ip link set lo up && ip link add near type veth peer name far && ip address add 192.0.2.1/24 dev near"
    ' && ip link set near up && ip link set far up && ip route add default dev near && exec "$@"'
)
ISOLATED = ("unshare", "--map-root-user", "--net", "sh", "-c", NETWORK, "sh")
BROWSE = """
import asyncio
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf
from ownwords.wyoming.discovery import SERVICE_TYPE, announcing

async def main():
    changes = asyncio.Queue()
    async with AsyncZeroconf() as zeroconf, AsyncServiceBrowser(
        zeroconf.zeroconf, SERVICE_TYPE, [lambda **change: changes.put_nowait(change)]
    ):
        async with announcing("0.0.0.0", 10300):
            info = await zeroconf.async_get_service_info(SERVICE_TYPE, (await changes.get())["name"], 60_000)
            print(*info.parsed_addresses(), info.port)
        while (await changes.get())["state_change"].name != "Removed":
            pass
        print("withdrawn")

asyncio.run(main())
"""
DESCRIBE = """
import asyncio
from contextlib import suppress
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe
from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.wyoming import parse_network, serving

async def answer(*allowed):
    async with serving(session, "tcp://192.0.2.1:0", allowed) as service:
        with suppress(ConnectionError):
            async with AsyncTcpClient(service.host, service.port) as client:
                await client.write_event(Describe().event())
                return (event := await client.read_event()) and event.type

with Assistant(None) as assistant, Session(assistant) as session:
    print(asyncio.run(answer()), asyncio.run(answer(parse_network("192.0.2.0/24"))))
"""


def run_isolated(script):
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("a network namespace needs Linux, unshare and ip")
    command = [*ISOLATED, sys.executable, "-c", script]
    return subprocess.run(command, capture_output=True, text=True, timeout=180)


def test_a_network_address_is_announced_and_withdrawn():
    run = run_isolated(BROWSE)
    assert run.stdout.split() == ["192.0.2.1", "10300", "withdrawn"], run.stderr


def test_a_client_on_the_network_is_turned_away_until_it_is_allowed():
    run = run_isolated(DESCRIBE)
    assert run.stdout.split() == ["None", "info"], run.stderr
    assert "--wyoming-allow 192.0.2.1" in run.stderr
