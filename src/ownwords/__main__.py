"""The `ownwords` command as a process, which `python -m ownwords` also starts."""

import ctypes
import os
import platform
import sys
import threading

from ownwords.cli import main

M_ARENA_MAX = -8


def run() -> None:
    if platform.libc_ver()[0] == "glibc":
        # With a heap for each thread, what learning has freed is of no use to listening: 30 MB.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    try:
        main()
    except SystemExit as ending:
        if not _is_loading() or not isinstance(ending.code, int):
            raise
        # The profile is closed, but a model may still be loading. Python would stop that thread inside ONNX
        # Runtime, which aborts the process.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(ending.code)


def _is_loading() -> bool:
    return any(thread.name.startswith("ownwords") for thread in threading.enumerate())


if __name__ == "__main__":
    run()
