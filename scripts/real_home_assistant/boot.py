"""Run Home Assistant with its `demo` home, until standard input closes. This runs in Home Assistant's Python.

    boot.py FOLDER

It refuses to run anywhere but in a network namespace with only loopback, because some integrations call out
as they start. Its API is offered at FOLDER/api.sock, and its port 10300 leads to FOLDER/wyoming.sock. Once it
is running it prints one line of JSON, with tokens for an administrator, a helper and a guest.
"""

import asyncio
import json
import os
import socket
import sys
from datetime import timedelta
from pathlib import Path

from homeassistant import bootstrap
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_USER
from homeassistant.auth.models import TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN
from homeassistant.runner import RuntimeConfig
from tunnel import forwarding_to

API_PORT = 8123
WYOMING_PORT = 10300
USERS = {"admin": GROUP_ID_ADMIN, "helper": GROUP_ID_ADMIN, "guest": GROUP_ID_USER}


async def tokens(hass, path):
    """Made on the first run, so that they outlive a restart."""
    if not await asyncio.to_thread(path.exists):
        made = {}
        for name, group in USERS.items():
            user = await hass.auth.async_create_user(name, group_ids=[group])
            refresh = await hass.auth.async_create_refresh_token(
                user,
                client_name=name,
                token_type=TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN,
                access_token_expiration=timedelta(days=1),
            )
            made[name] = hass.auth.async_create_access_token(refresh)
        await asyncio.to_thread(path.write_text, json.dumps(made))
    return json.loads(await asyncio.to_thread(path.read_text))


async def main(folder):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("run this in a network namespace that has only loopback")
    report = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    hass = await bootstrap.async_setup_hass(RuntimeConfig(config_dir=str(folder), skip_pip=True))
    if hass is None or hass.config.recovery_mode:
        sys.exit("Home Assistant did not start")
    inward = forwarding_to(lambda: asyncio.open_connection("127.0.0.1", API_PORT))
    outward = forwarding_to(lambda: asyncio.open_unix_connection(folder / "wyoming.sock"))
    await asyncio.start_unix_server(inward, folder / "api.sock")
    await asyncio.start_server(outward, "127.0.0.1", WYOMING_PORT)
    await hass.async_start()
    print(json.dumps(await tokens(hass, folder / "tokens.json")), file=report, flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await hass.async_stop()
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
