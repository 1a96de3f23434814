"""The computer's own microphone and loudspeaker. They stand in line with the pages, so only one listens."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from ownwords.assistant.live import Event, Session
from ownwords.assistant.live.loudspeaker import speaking
from ownwords.audio.microphone import Microphone, keep_open
from ownwords.web.pages import Page, Pages


@asynccontextmanager
async def own_audio(session: Session, pages: Pages, microphone: str | None) -> AsyncIterator[None]:
    """While the microphone is missing, a page that has one takes over."""
    loop, page, closing = asyncio.get_running_loop(), Page(remote=False, has_screen=False), threading.Event()

    def soon(work: Callable[..., None], *arguments: object) -> None:
        def unless_closing() -> None:
            if not closing.is_set():
                work(*arguments)

        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(unless_closing)

    def use(opened: Microphone) -> None:
        soon(pages.set_microphone, page, opened.rate)
        try:
            for block in opened.blocks:
                soon(pages.feed, page, block)
        finally:
            soon(pages.set_microphone, page, None)

    async def voice(say: Callable[[Event], None]) -> None:
        while True:
            say(await page.outbox.get())

    pages.join(page)
    with speaking(
        session.assistant.profile, partial(soon, pages.set_playing, page), session.report_loudspeaker
    ) as say:
        unsubscribe = session.subscribe(partial(soon, pages.relay, page))
        talking = asyncio.create_task(voice(say))
        arguments = (microphone, use, session.report_microphone, closing)
        recording = threading.Thread(target=keep_open, args=arguments, name="microphone", daemon=True)
        recording.start()
        try:
            yield
        finally:
            closing.set()
            unsubscribe()
            talking.cancel()
            pages.leave(page)
            await asyncio.to_thread(recording.join, 3)
