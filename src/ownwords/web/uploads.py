"""Files that the page sends, which are too large for its WebSocket."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import Request

from ownwords.frames import OwnwordsError
from ownwords.locale import msg


@asynccontextmanager
async def received(request: Request, megabytes: int) -> AsyncIterator[Path]:
    """The request's body, in a private file that lasts until the block ends."""
    limit = megabytes * 10**6
    refusal = msg("That file is too large. The limit is {limit} MB.", limit=megabytes)
    if int(request.headers.get("content-length", 0)) > limit:
        raise OwnwordsError(refusal)
    with TemporaryDirectory(prefix="ownwords-") as folder:
        with (path := Path(folder, "upload")).open("wb") as file:
            async for block in request.stream():
                if file.tell() + len(block) > limit:
                    raise OwnwordsError(refusal)
                file.write(block)
        yield path
