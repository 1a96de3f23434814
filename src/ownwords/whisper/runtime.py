"""Open graphs in ONNX Runtime, from copies that are kept on disk."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from ownwords.whisper import store
from ownwords.whisper.cores import runtime_threads

if TYPE_CHECKING:
    from pathlib import Path

    from onnx import ModelProto
    from onnxruntime import InferenceSession

ARENA_BYTES = 2**29
"""Only what is used of it takes memory. In one piece, its free parts can always be joined."""


def open_prepared(name: str, build: Callable[[], ModelProto]) -> InferenceSession:
    """Open the graph called `name`, which `build` makes if there is no sound copy."""
    path = store.models_folder() / "prepared" / f"{name}.onnx"
    try:
        return _open(path)
    except Exception:  # missing or damaged: ONNX Runtime's errors have no narrower base
        import onnx

        model = build()
        # Weights in a file of their own are mapped, and not held twice while the graph opens.
        with store.preparing(path.parent) as drafts:
            onnx.save(model, drafts / path.name, save_as_external_data=True, location=f"{name}.data")
        return _open(path)


def _open(path: Path) -> InferenceSession:
    import onnxruntime

    _set_up()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = runtime_threads()
    # Every clip has its own length, so a planned memory layout would never be used twice.
    options.enable_mem_pattern = options.enable_mem_reuse = False
    options.add_session_config_entry("session.use_env_allocators", "1")
    # Each graph has its own workers, which would otherwise spin on while the next stage needs the cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


@cache
def _set_up() -> None:
    """All graphs share one arena, so that it grows only to the most that any one of them needs.

    Without an arena, glibc does not reuse the aligned blocks, and a long clip takes three times as much.
    """
    import onnxruntime as ort

    ort.disable_telemetry_events()
    memory = ort.OrtMemoryInfo("Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT)
    ort.create_and_register_allocator(memory, ort.OrtArenaCfg({"initial_chunk_size_bytes": ARENA_BYTES}))
