"""Download and load the speech model in the background, telling the page how far along that is."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from ownwords.assistant.live import Event, Session
from ownwords.devices.threads import in_background
from ownwords.frames import OwnwordsError
from ownwords.whisper import store

DOWNLOAD_MEGABYTES = {"tiny": 154, "base": 293, "small": 970}
REPORT_SECONDS = 0.5
RETRY_SECONDS = 30

log = logging.getLogger(__name__)


async def load_model(session: Session, announce: Callable[[Event], None]) -> None:
    """Keeps trying, since the usual cause of a failure is a network that is not up yet."""
    while True:
        warming = asyncio.wrap_future(in_background("model", session.warm))
        try:
            while not warming.done():
                announce({"type": "model", "state": "loading"} | _download(session.assistant.whisper.model))
                await asyncio.wait([warming], timeout=REPORT_SECONDS)
            warming.result()
        except Exception as error:
            log.error(
                "The speech model is not ready: %s", error, exc_info=not isinstance(error, OwnwordsError)
            )
            announce({"type": "model", "state": "failed", "text": str(error)})
            await asyncio.sleep(RETRY_SECONDS)
        else:
            announce({"type": "model", "state": "ready"})
            return


def _download(model: str) -> Event:
    """How much has arrived, while the weights are still on their way."""
    if model not in DOWNLOAD_MEGABYTES:
        return {}
    folder = store.download_folder(model)
    if (folder / store.WEIGHTS).exists():
        return {}
    arrived = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # the download renames its files as it goes
            arrived += path.stat().st_size
    total = DOWNLOAD_MEGABYTES[model]
    return {"state": "downloading", "megabytes": min(total, arrived // 10**6), "total": total}
