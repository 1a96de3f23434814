"""Share the processor between ONNX Runtime and NumPy."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


def runtime_threads() -> int:
    """Products as small as Whisper's gain nothing from more than four threads."""
    return int(os.environ.get("OWNWORDS_THREADS") or min(4, os.process_cpu_count() or 1))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For small products between runs of the model: BLAS's idle workers spin on the cores that it needs."""
    with _controller().limit(limits=1, user_api="blas"):
        yield


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
