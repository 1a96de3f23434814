"""Find a Whisper checkpoint, downloading it once, and keep the graphs prepared from it."""

import hashlib
import os
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from ownwords.frames import OwnwordsError

SIZES = ("tiny", "base", "small")
WEIGHTS = "model.safetensors"
FILES = ("config.json", "generation_config.json", "tokenizer.json", WEIGHTS)


def models_folder() -> Path:
    return Path(os.environ.get("OWNWORDS_MODELS") or user_cache_path("ownwords", appauthor=False))


def download_folder(size: str) -> Path:
    return models_folder() / f"whisper-{size}"


def model_key(model: str) -> str:
    """A name that changes when the weights do."""
    if model in SIZES:
        return f"whisper-{model}"
    weights = (checkpoint_folder(model) / WEIGHTS).resolve()
    stamp = f"{weights} {weights.stat().st_size} {weights.stat().st_mtime_ns}"
    return f"local-{hashlib.sha256(stamp.encode()).hexdigest()[:16]}"


def checkpoint_folder(model: str) -> Path:
    """The folder of a size (downloaded if need be) or of a local checkpoint."""
    folder = download_folder(model) if model in SIZES else Path(model).expanduser()
    missing = [name for name in FILES if not (folder / name).is_file()]
    if missing and model in SIZES:
        _download(f"openai/whisper-{model}", missing, folder)
    elif missing:
        cause = f"it lacks {', '.join(missing)}" if folder.is_dir() else "there is no such folder"
        raise OwnwordsError(f"the model must be {', '.join(SIZES)} or a Whisper folder; {model}: {cause}")
    return folder


def _download(repository: str, names: list[str], folder: Path) -> None:
    from huggingface_hub import hf_hub_download  # slow to import, and needed once

    try:
        for name in names:
            hf_hub_download(repository, name, local_dir=folder)
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise OwnwordsError(
            f"could not download {repository} from huggingface.co ({str(error).strip().splitlines()[0]}). "
            f"Check the connection and the free space, then run this again. Without a connection, copy "
            f"{', '.join(FILES)} from another machine into {folder}"
        ) from error


def prepare(path: Path, content: bytes) -> None:
    """Write a prepared file so that no reader, and no later run, ever sees half of it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            (draft := Path(scratch) / path.name).write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise OwnwordsError(f"could not prepare the model in {path.parent}: {error}") from error
