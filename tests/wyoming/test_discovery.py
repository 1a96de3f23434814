"""Real zeroconf, inside a network namespace of its own so that nothing is announced to anyone."""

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


def test_a_network_address_is_announced_and_withdrawn():
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("zeroconf is tested in a network namespace, which needs Linux, unshare and ip")
    run = subprocess.run(
        [*ISOLATED, sys.executable, "-c", BROWSE], capture_output=True, text=True, timeout=180
    )
    assert run.stdout.split() == ["192.0.2.1", "10300", "withdrawn"], run.stderr
