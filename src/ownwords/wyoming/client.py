"""One Wyoming connection. The other end is not trusted, so everything that it sends is bounded."""

import asyncio
import logging
from contextlib import suppress
from typing import Annotated, Literal, cast

from pydantic import BaseModel, Field, ValidationError
from wyoming.asr import Transcript
from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.ping import Pong
from wyoming.wake import Detection, NotDetected

from ownwords.assistant.live import AudioFormat, Listener
from ownwords.assistant.live.commands import Command
from ownwords.audio import MAX_CLIP_SECONDS
from ownwords.frames import OwnwordsError, Seconds
from ownwords.wyoming.info import WAKE_WORD, description
from ownwords.wyoming.relay import Relay, Request

MAX_EVENT_BYTES = 4 * 2**20
"""Holds the longest clip at 16 kHz in one chunk. An event's header line is held to 64 KiB by asyncio."""
MAX_TEXT_LENGTH = 500
IDLE_TIMEOUT: Seconds = 30
ENCODINGS = {1: "u8", 2: "s16", 4: "s32"}

log = logging.getLogger(__name__)

Name = Annotated[str, Field(max_length=255)]


class _Format(BaseModel):
    rate: int = Field(ge=8000, le=192_000)
    width: Literal[1, 2, 4]
    channels: int = Field(ge=1, le=8)


class _Language(BaseModel):
    language: Name | None = None


class _Context(BaseModel):
    satellite_id: Name | None = None
    device_id: Name | None = None
    conversation_id: Name | None = None


class _Text(_Language):
    text: str = Field(max_length=MAX_TEXT_LENGTH)
    context: _Context | None = None


class _BoundedReader:
    """The wyoming library reads as many bytes as a header says; this refuses before they are buffered."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader
        self.readline = reader.readline

    async def readexactly(self, size: int) -> bytes:
        if size > MAX_EVENT_BYTES:
            raise OwnwordsError(f"an event is larger than the limit of {MAX_EVENT_BYTES // 2**20} MiB")
        return await self._reader.readexactly(size)


class Client:
    def __init__(self, relay: Relay, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._relay, self._reader, self._writer = relay, _BoundedReader(reader), writer
        self._language: str | None = None
        self._listener: Listener | None = None
        self._bytes_left = 0
        self._answered = False
        self._waking = False  # the stream is for the wake word, and so may go on for ever

    async def serve(self) -> None:
        try:
            while event := await self._read():
                await self._handle(event)
        except OSError, EOFError:
            pass  # it hung up, or fell silent
        except OwnwordsError as error:
            await self._complain(str(error))
        except ValidationError as error:
            fault = error.errors()[0]
            await self._complain(f"{'.'.join(map(str, fault['loc'])) or 'data'}: {fault['msg']}")
        except Exception:
            log.exception("a Wyoming request failed")
            await self._complain("the request failed")
        finally:
            await self._stop_listening()
            self._writer.close()

    async def _read(self) -> Event | None:
        try:
            async with asyncio.timeout(IDLE_TIMEOUT):
                return await async_read_event(cast(asyncio.StreamReader, self._reader))
        except AttributeError, LookupError, TypeError, RecursionError:
            raise OwnwordsError("that is not a Wyoming event") from None

    async def _handle(self, event: Event) -> None:
        """Events of other types are dropped, as the protocol asks."""
        match event.type:
            case "describe":
                await self._write(description())
            case "ping":
                await self._write(Pong().event())
            case "transcribe" | "detect":
                self._language = _Language.model_validate(event.data).language
                self._waking = event.type == "detect"
                await self._stop_listening()
            case "audio-start":
                await self._listen(_Format.model_validate(event.data))
            case "audio-chunk":
                listener = self._listener or await self._listen(_Format.model_validate(event.data))
                self._feed(listener, event.payload or b"")
            case "audio-stop":
                await self._finish()
            case "transcript" | "recognize":
                await self._write(await asyncio.to_thread(self._understand, _Text.model_validate(event.data)))

    def _understand(self, sent: _Text) -> Event:
        peer, context = self._writer.get_extra_info("peername")[0], sent.context or _Context()
        ids = (context.satellite_id, context.device_id, context.conversation_id)
        try:
            return self._relay.intent(Request(sent.text, peer, sent.language, *ids))
        except OwnwordsError as error:
            # The cause may name files on this machine, which are none of a client's business.
            log.warning("a Wyoming command could not be understood: %s", error)
            return Error("recognition failed").event()

    async def _listen(self, audio: _Format) -> Listener:
        await self._stop_listening()
        loop, language = asyncio.get_running_loop(), self._language

        def answer(event: Event) -> None:
            """On the listener's thread, which waits until it has been sent."""
            self._answered = True
            with suppress(OSError):
                asyncio.run_coroutine_threadsafe(self._write(event), loop).result()

        def transcribe(command: Command | None) -> None:
            answer(Transcript(self._relay.transcript(command, language)).event())

        def wake(at: Seconds) -> None:
            answer(Detection(WAKE_WORD, timestamp=round(1000 * at)).event())

        pcm, satellites = (
            AudioFormat(audio.rate, audio.channels, ENCODINGS[audio.width]),
            self._relay.satellites,
        )
        self._bytes_left, self._answered = int(MAX_CLIP_SECONDS * pcm.bytes_a_second), False
        if self._waking:
            self._listener = await asyncio.to_thread(satellites.listen_for_wake, pcm, wake)
        else:
            self._listener = await asyncio.to_thread(satellites.listen, pcm, transcribe)
        return self._listener

    def _feed(self, listener: Listener, pcm: bytes) -> None:
        if not self._waking:
            self._bytes_left -= len(pcm)
        if self._bytes_left < 0:
            raise OwnwordsError(f"the audio is longer than the limit of {MAX_CLIP_SECONDS} s")
        if self._waking or not self._answered:
            listener.feed(pcm)

    async def _finish(self) -> None:
        """The stream has ended, and is owed an answer if it has had none."""
        if (listener := self._listener) and not self._answered:
            await asyncio.to_thread(listener.flush)
        await self._stop_listening()
        if not (listener and self._answered):
            await self._write((NotDetected() if self._waking else Transcript("")).event())

    async def _stop_listening(self) -> None:
        listener, self._listener = self._listener, None
        if listener:
            await asyncio.to_thread(listener.close)

    async def _write(self, event: Event) -> None:
        async with asyncio.timeout(IDLE_TIMEOUT):
            await async_write_event(event, self._writer)

    async def _complain(self, text: str) -> None:
        with suppress(OSError):
            await self._write(Error(text).event())
