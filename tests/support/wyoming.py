"""Run the Wyoming service beside a synchronous test, and talk to it as Home Assistant does."""

import asyncio
import socket
import threading
from contextlib import AsyncExitStack, contextmanager

import numpy as np
from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.event import read_event, write_event

from ownwords.wyoming import serving

CHUNK_BYTES = 3200


def pcm(samples):
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


@contextmanager
def running(session, uri="tcp://127.0.0.1:0"):
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield asyncio.run_coroutine_threadsafe(
            stack.enter_async_context(serving(session, uri)), loop
        ).result()
    finally:
        asyncio.run_coroutine_threadsafe(stack.aclose(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


class Line:
    """One connection to the service."""

    def __init__(self, service):
        self.socket = socket.create_connection(("127.0.0.1", service.port), timeout=120)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._in, self._out = self.socket.makefile("rb"), self.socket.makefile("wb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for each in (self._in, self._out, self.socket):
            each.close()

    def send(self, message):
        write_event(message.event() if hasattr(message, "event") else message, self._out)

    def receive(self):
        return read_event(self._in)

    def ask(self, message):
        self.send(message)
        return self.receive()

    def stream(self, audio, language="en", rate=16000, channels=1):
        self.send(Transcribe(language=language))
        self.send(AudioStart(rate, 2, channels))
        for start in range(0, len(audio), CHUNK_BYTES):
            self.send(AudioChunk(rate, 2, channels, audio[start : start + CHUNK_BYTES]))


def transcribe(service, samples, language="en"):
    with Line(service) as line:
        line.stream(pcm(samples), language)
        return line.ask(AudioStop()).data["text"]


def understand(service, text, **context):
    with Line(service) as line:
        return line.ask(Transcript(text, context=context or None))
