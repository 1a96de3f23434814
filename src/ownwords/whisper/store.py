"""Find a Whisper checkpoint, downloading it once, and keep the graphs prepared from it."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from ownwords.frames import OwnwordsError


class Release(NamedTuple):
    """A commit of `openai/whisper-SIZE`, and the SHA-256 of its weights."""

    revision: str
    digest: str


RELEASES = {
    "tiny": Release(
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
    ),
    "base": Release(
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    ),
    "small": Release(
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    ),
}
"""The room adapter and the confidence model were fitted to exactly these weights."""
SIZES = tuple(RELEASES)
WEIGHTS = "model.safetensors"
FILES = ("config.json", "generation_config.json", "tokenizer.json", WEIGHTS)


def models_folder() -> Path:
    return Path(os.environ.get("OWNWORDS_MODELS") or user_cache_path("ownwords", appauthor=False))


def download_folder(size: str) -> Path:
    return models_folder() / f"whisper-{size}"


def model_key(model: str) -> str:
    """A name that changes when the weights do."""
    if model in SIZES:
        return f"whisper-{model}-{RELEASES[model].digest[:16]}"
    return f"local-{_digest(checkpoint_folder(model) / WEIGHTS)[:16]}"


def checkpoint_folder(model: str) -> Path:
    """The folder of a size (downloaded if need be) or of a local checkpoint."""
    folder = download_folder(model) if model in SIZES else Path(model).expanduser()
    missing = [name for name in FILES if not (folder / name).is_file()]
    if missing and model in SIZES:
        _download(model, missing, folder)
    elif missing:
        cause = f"it lacks {', '.join(missing)}" if folder.is_dir() else "there is no such folder"
        raise OwnwordsError(f"the model must be {', '.join(SIZES)} or a Whisper folder; {model}: {cause}")
    if model in SIZES and _digest(folder / WEIGHTS) != RELEASES[model].digest:
        raise OwnwordsError(
            f"{folder / WEIGHTS} is damaged, or is not the published weights; delete it and run this again. "
            "To use weights of your own, give their folder as the model"
        )
    return folder


def _digest(path: Path) -> str:
    """A file's SHA-256. It takes seconds, so it is remembered for as long as the file is untouched."""
    status = path.stat()
    stamp = ascii((path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    note = models_folder() / "digests" / hashlib.sha256(stamp.encode()).hexdigest()
    with suppress(OSError):
        if len(known := note.read_bytes()) == hashlib.sha256().digest_size:
            return known.hex()
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").digest()
    with suppress(OwnwordsError):  # a full disk only makes the next start slower
        prepare(note, digest)
    return digest.hex()


def _download(size: str, names: list[str], folder: Path) -> None:
    from huggingface_hub import hf_hub_download  # slow to import, and needed once

    repository = f"openai/whisper-{size}"
    try:
        for name in names:
            hf_hub_download(repository, name, revision=RELEASES[size].revision, local_dir=folder)
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise OwnwordsError(
            f"could not download {repository} from huggingface.co ({str(error).strip().splitlines()[0]}). "
            f"Check the connection and the free space, then run this again. Without a connection, copy "
            f"{', '.join(FILES)} from another machine into {folder}"
        ) from error


def prepare(path: Path, content: bytes) -> None:
    with preparing(path.parent) as drafts:
        (drafts / path.name).write_bytes(content)


@contextmanager
def preparing(folder: Path) -> Iterator[Path]:
    """A folder for drafts. They move into `folder` when all are written, so nobody sees half of one."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as drafts:
            yield Path(drafts)
            for draft in sorted(Path(drafts).iterdir()):
                draft.replace(folder / draft.name)
    except OSError as error:
        raise OwnwordsError(f"could not prepare the model in {folder}: {error}") from error
