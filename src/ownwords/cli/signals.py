"""Being told to end must not leave a bed moving or a mouse button held."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def handling(handler: signal._HANDLER) -> Iterator[None]:
    """A hang-up that is ignored, as under nohup, stays so."""
    with ExitStack() as stack:
        for number in ENDINGS:
            if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def ending_tidily() -> Iterator[None]:
    """Leave the block as on Ctrl+C, closing all that is open."""
    with handling(signal.default_int_handler), suppress(KeyboardInterrupt):
        yield
