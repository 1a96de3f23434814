"""One page's WebSocket: audio and commands in, the session's events out."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect

from ownwords.assistant.live import Event, Session
from ownwords.devices.computer.desktop import DESKTOP
from ownwords.frames import OwnwordsError
from ownwords.locale import msg, translate
from ownwords.web import messages as m
from ownwords.web.failures import explained
from ownwords.web.guard import is_remote
from ownwords.web.pages import MAX_PAGES, Page, Pages

MAX_WAITING_COMMANDS = 32
SAMPLE_BYTES = 4
TRY_AGAIN_LATER = 1013

log = logging.getLogger(__name__)


class Connection:
    """Commands are done in order by a task of their own, and setting up, which is slow, by another."""

    def __init__(
        self,
        socket: WebSocket,
        session: Session,
        pages: Pages,
        carry_out: Callable[[Page, m.Command], Awaitable[None]],
    ) -> None:
        self._socket = socket
        self._session = session
        self._pages = pages
        self._carry_out = carry_out
        self._page = Page(is_remote(socket))
        self._commands: asyncio.Queue[m.Command] = asyncio.Queue(MAX_WAITING_COMMANDS)
        self._set_up: asyncio.Queue[m.Command] = asyncio.Queue(MAX_WAITING_COMMANDS)
        self._begun: asyncio.Queue[m.Command] = asyncio.Queue()

    async def run(self) -> None:
        await self._socket.accept()
        if self._pages.full:
            reason = msg("ownwords is already open in {limit} windows.", limit=MAX_PAGES)
            await self._socket.close(TRY_AGAIN_LATER, translate(reason, self._session.language))
            return
        loop = asyncio.get_running_loop()

        def relay(event: Event) -> None:
            loop.call_soon_threadsafe(self._pages.relay, self._page, event)

        self._pages.join(self._page)
        try:
            unsubscribe = await asyncio.to_thread(self._session.subscribe, relay)
            try:
                devices = list(self._session.devices)
                self._page.send({"type": "hello", "remote": self._page.remote, "devices": devices})
                await self._serve()
            finally:
                unsubscribe()
        finally:
            self._pages.leave(self._page)

    async def _serve(self) -> None:
        jobs = (
            self._receive(),
            self._send(),
            self._work(self._commands),
            self._work(self._set_up),
            self._acknowledge(),
            self._page.dropped.wait(),
        )
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with suppress(WebSocketDisconnect):
                await asyncio.gather(*ended)
                if self._page.dropped.is_set():
                    await self._socket.close(TRY_AGAIN_LATER)
        finally:
            for task in tasks:
                task.cancel()

    async def _send(self) -> None:
        while True:
            # A device of someone's own may put anything in its view.
            event = await self._page.outbox.get()
            await self._socket.send_text(json.dumps(translate(event, self._session.language), default=str))

    async def _receive(self) -> None:
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            try:
                if (audio := received.get("bytes")) is None:
                    self._take(m.read_message(received["text"]))
                elif len(audio) % SAMPLE_BYTES:
                    raise OwnwordsError("the page sent audio that is not whole 32-bit samples")
                else:
                    self._pages.feed(self._page, audio)
            except OwnwordsError as error:
                self._page.send({"type": "error", "text": explained(error)})

    def _take(self, message: m.Message) -> None:
        match message:
            case _ if DESKTOP.may_have_pressed and not self._page.remote and m.is_by_hand(message):
                self._finish(message, msg("That may have been a key that ownwords sent, so it was ignored."))
                return
            case m.Capturing():
                self._pages.set_microphone(self._page, message.rate, message.take_over)
            case m.Playing():
                self._pages.set_playing(self._page, message.playing, message.text)
            case m.Signal():
                if message.type == "press":
                    self._pages.press()
            case _:
                try:
                    (self._set_up if isinstance(message, m.SetUp) else self._commands).put_nowait(message)
                except asyncio.QueueFull:
                    self._finish(message, msg("ownwords is still busy with earlier commands."))
                return
        self._finish(message)

    async def _work(self, commands: asyncio.Queue[m.Command]) -> None:
        while True:
            command = await commands.get()
            try:
                await self._carry_out(self._page, command)
            except (OwnwordsError, OSError) as error:
                self._finish(command, explained(error))
            except Exception:  # a fault in one command must not take the user's voice control away
                log.exception("The page's %r command failed", command.type)
                self._finish(
                    command, msg("Something went wrong inside ownwords. Its terminal has the details.")
                )
            else:
                self._begun.put_nowait(command)

    async def _acknowledge(self) -> None:
        """A command is done once a quick device has done it. The next one does not wait for that."""
        while True:
            begun = [await self._begun.get(), *(self._begun.get_nowait() for _ in range(self._begun.qsize()))]
            await asyncio.to_thread(self._session.settle)
            for command in begun:
                self._finish(command)

    def _finish(self, message: m.Message, error: str | None = None) -> None:
        if message.ref is not None:
            self._page.send({"type": "done", "ref": message.ref, "error": error})
        elif error:
            self._page.send({"type": "error", "text": error})
