"""Work that cannot be interrupted, such as looking up a host's name, and so may have to be left behind."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread


def in_background[T](name: str, work: Callable[[], T]) -> Future[T]:
    """A daemon thread, unlike a pool's, does not keep the program from ending."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, name=f"ownwords {name}", daemon=True).start()
    return future
