"""Tell Home Assistant where the service is, by zeroconf."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from ipaddress import ip_address

from zeroconf import Error as ZeroconfError
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

SERVICE_TYPE = "_wyoming._tcp.local."
MDNS = ("224.0.0.251", 5353)

log = logging.getLogger(__name__)


@asynccontextmanager
async def announcing(host: str, port: int) -> AsyncIterator[None]:
    """Announce on the network that `host` is on, and on no other. A loopback address is not announced."""
    async with AsyncExitStack() as stack:
        if not ip_address(host).is_loopback:
            try:
                address = _own_address() if ip_address(host).is_unspecified else host
                zeroconf = await stack.enter_async_context(AsyncZeroconf(interfaces=[address]))
                name = f"ownwords-{address.replace('.', '-').replace(':', '-')}-{port}"
                info = AsyncServiceInfo(
                    SERVICE_TYPE,
                    f"{name}.{SERVICE_TYPE}",
                    port,
                    server=f"{name}.local.",
                    parsed_addresses=[address],
                )
                announcements = asyncio.ensure_future(await zeroconf.async_register_service(info))
                stack.callback(announcements.cancel)
            except (OSError, ZeroconfError) as error:
                log.warning("Wyoming cannot be announced (%r); add it in Home Assistant by address", error)
        yield


def _own_address() -> str:
    """Where this machine's announcements would come from. Connecting a datagram socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(MDNS)
        return str(probe.getsockname()[0])
